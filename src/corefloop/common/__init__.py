"""What every part needs: errors, atomic writes, progress and the base of all settings."""
