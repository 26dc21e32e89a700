"""Dealer assistance and a tamper-evident audit log for cardroom table games."""
