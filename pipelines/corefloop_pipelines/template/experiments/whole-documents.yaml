# The control: label documents completely, in random order, until the time is spent.
defaults: paper
query: passage
passage:
  tokens: null
  exempt_above: 1
  order: random
recipe: weighted
