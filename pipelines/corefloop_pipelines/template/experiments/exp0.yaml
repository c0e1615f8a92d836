# Discrete annotation (Li et al., 2020): after "no", the first mention of the entity.
defaults: paper
protocol:
  follow_up: true
  forward: false
  label_all: false
  edit: false
  error_rate: 0
selector: entropy
recipe: corrected
