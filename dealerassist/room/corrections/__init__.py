"""Ruling a closed round again, and finding who is then over or short."""
