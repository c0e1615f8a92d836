"""The servers that commands start, none of which outlives its command."""
