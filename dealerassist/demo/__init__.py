"""The sample room, and a seeded player that drives real commands."""
