"""The `fast` and `accurate` back end: a transformer under a span-ranking network."""
