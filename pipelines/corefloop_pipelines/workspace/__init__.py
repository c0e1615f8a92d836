"""The folder: opening and upgrading it, adding documents, its locks and its cache."""
