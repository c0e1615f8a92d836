"""Label Studio's ML back end: predictions go out, and submitted annotations come in as reviews."""
