"""Importing spreadsheets: all of a file, or none of it."""
