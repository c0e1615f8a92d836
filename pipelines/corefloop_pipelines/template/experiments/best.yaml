# Short visits to many documents, each beginning with its opening.
defaults: paper
query: passage
passage:
  tokens: 250
  order: random
  visit: 4
  context: 100
recipe: weighted
self_training:  # Only for a model that begins untrained.
  epochs: 6
