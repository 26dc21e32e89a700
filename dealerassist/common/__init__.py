"""What every layer uses: money, refusals, and reading fields from outside."""
