# As exp0, after correcting a proform with wrong boundaries.
defaults: paper
protocol:
  follow_up: true
  forward: false
  label_all: false
  edit: true
  error_rate: 0
selector: entropy
recipe: corrected
