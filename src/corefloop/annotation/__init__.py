"""Answers, what they imply, and the protocols that ask for them."""
