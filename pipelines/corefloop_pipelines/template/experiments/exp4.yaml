# All mentions of the entity, before and after.
defaults: paper
protocol:
  follow_up: true
  forward: true
  label_all: true
  edit: false
  error_rate: 0
selector: entropy
recipe: corrected
