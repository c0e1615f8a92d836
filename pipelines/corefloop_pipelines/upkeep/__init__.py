"""Looking after a workspace: checking it, backing it up, and moving it to a team's servers."""
