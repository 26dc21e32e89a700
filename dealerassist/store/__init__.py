"""The databases: their tables, their locks, the append path and the projections."""
