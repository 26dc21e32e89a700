"""The sample room, and seeded players that drive real commands. Only here is anything shuffled or rolled."""
