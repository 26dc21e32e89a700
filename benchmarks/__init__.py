"""Speed, as ratios taken in one run. `make bench` runs them all; `make bench ONLY=name` runs one module."""
