# As exp0; if nothing precedes the proform, the nearest mention that follows it.
defaults: paper
protocol:
  follow_up: true
  forward: true
  label_all: false
  edit: false
  error_rate: 0
selector: entropy
recipe: corrected
