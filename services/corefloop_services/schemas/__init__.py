"""Requests and replies, and their translation to and from the library's types."""
