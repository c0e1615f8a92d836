"""Choosing what to ask next."""
