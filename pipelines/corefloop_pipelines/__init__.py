"""Workspaces, and the steps of a session with the tools that check, version and track them."""
