# All preceding mentions, after either verdict.
defaults: paper
protocol:
  follow_up: true
  forward: false
  label_all: true
  edit: false
  error_rate: 0
selector: entropy
recipe: corrected
