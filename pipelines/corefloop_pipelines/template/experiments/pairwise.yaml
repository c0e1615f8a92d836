# Yes or no, and nothing more, on the pair in most doubt.
defaults: paper
protocol:
  follow_up: false
  forward: false
  label_all: false
  edit: false
  error_rate: 0
selector: pair-entropy
recipe: corrected
