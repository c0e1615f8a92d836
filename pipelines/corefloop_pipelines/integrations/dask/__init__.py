"""Dask: checking a team's cluster."""
