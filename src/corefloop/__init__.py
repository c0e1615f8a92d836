"""Active learning for coreference annotation."""
