"""The `allennlp` back end: the paper's own model, in a process of its own."""
