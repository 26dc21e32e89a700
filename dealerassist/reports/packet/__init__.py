"""A regulator's packet: choosing what goes in it, and checking one. `regulator_request.py` puts it together."""
