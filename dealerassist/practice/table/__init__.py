"""The practice table. A round is wholly decided by its rules, level and seed, so nothing about it is ever stored."""
