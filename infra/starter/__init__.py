"""Rebuilds the starter: `make starter`. docs/starter.md describes the method and the data."""
