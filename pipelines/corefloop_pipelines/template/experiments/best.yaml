# Short passages, where the model expects the most corrections for each mention paid for.
defaults: paper
query: passage
passage:
  tokens: 250
  exempt_above: 0.97
  order: corrections
  context: 100
recipe: weighted
self_training:  # Only for a model that begins untrained.
  epochs: 6
