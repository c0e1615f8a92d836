"""Documents, their file formats, and the corpora that corefloop knows."""
