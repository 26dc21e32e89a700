"""The languages on offer, and their catalogs of translated texts. The catalogs themselves are in `locale/`."""
