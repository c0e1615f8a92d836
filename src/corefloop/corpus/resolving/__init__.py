"""Resolved text: which words are replaced, by which name, and in what grammatical form."""
