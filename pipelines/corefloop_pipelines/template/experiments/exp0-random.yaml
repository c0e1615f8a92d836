# As exp0, asking about spans at random.
defaults: paper
protocol:
  follow_up: true
  forward: false
  label_all: false
  edit: false
  error_rate: 0
selector: random
recipe: corrected
