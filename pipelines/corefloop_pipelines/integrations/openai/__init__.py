"""Endpoints that speak OpenAI's protocol, through its official client."""
