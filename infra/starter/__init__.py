"""Rebuilds the starter: `make starter`. docs/models.md describes the method and the data."""
