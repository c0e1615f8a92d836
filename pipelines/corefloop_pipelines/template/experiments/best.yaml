# Whole passages, where the model expects the most corrections for each mention paid for.
query: passage
passage:
  tokens: 1500
  exempt_above: 0.97
  order: corrections
recipe: weighted
self_training:
  epochs: 6
