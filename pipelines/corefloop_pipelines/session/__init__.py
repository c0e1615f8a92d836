"""A session, step by step: annotate, validate, snapshot, train, evaluate, register."""
