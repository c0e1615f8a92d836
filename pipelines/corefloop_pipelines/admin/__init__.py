"""Looking after a workspace: making, checking, backing up, moving and exporting it."""
