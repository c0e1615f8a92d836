"""Rebuilds the starters: `make starter`. docs/models.md describes the method and the data."""
