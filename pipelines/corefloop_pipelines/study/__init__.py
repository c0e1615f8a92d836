"""Grids of simulated runs, as `params.yaml` lists them, and their published results."""
