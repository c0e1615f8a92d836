"""A language model as an annotator: what it is asked, what it replied, and what people check."""
