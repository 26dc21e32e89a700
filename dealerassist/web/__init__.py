"""The pages and the REST API. Both call the same service."""
