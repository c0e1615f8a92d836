"""Resolvers. Torch is imported in this package and nowhere else."""
