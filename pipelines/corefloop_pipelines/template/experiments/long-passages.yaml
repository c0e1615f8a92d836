# Passages of 1,500 tokens with the most expected mistakes, and training on the guesses around them.
defaults: paper
query: passage
passage:
  tokens: 1500
  exempt_above: 0.97
  order: corrections
recipe: weighted
self_training:
  epochs: 6
