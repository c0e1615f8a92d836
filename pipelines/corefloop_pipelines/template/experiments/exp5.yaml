# As exp4, with one mention in ten replaced by a random span.
defaults: paper
protocol:
  follow_up: true
  forward: true
  label_all: true
  edit: false
  error_rate: 0.1
selector: entropy
recipe: corrected
