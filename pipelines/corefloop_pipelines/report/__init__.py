"""One self-contained HTML page of a workspace's tables and curves."""
