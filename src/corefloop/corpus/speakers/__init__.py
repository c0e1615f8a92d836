"""Reading who speaks from raw text."""
