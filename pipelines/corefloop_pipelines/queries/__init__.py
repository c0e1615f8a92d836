"""The kinds of query, and how each is ranked, leased and simulated."""
