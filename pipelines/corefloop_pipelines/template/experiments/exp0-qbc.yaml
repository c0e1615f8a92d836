# As exp0, asking where three models disagree: the paper's baseline.
defaults: paper
protocol:
  follow_up: true
  forward: false
  label_all: false
  edit: false
  error_rate: 0
selector: qbc
recipe: corrected
