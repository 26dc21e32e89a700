"""The use cases. Each is one transaction: authorise, lock, decide, append, project."""
