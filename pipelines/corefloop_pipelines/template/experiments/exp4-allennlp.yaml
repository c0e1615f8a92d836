# As exp4, with the paper's own model. It needs `make allennlp`.
defaults: paper
protocol:
  follow_up: true
  forward: true
  label_all: true
  edit: false
  error_rate: 0
selector: entropy
recipe: corrected
model:
  preset: allennlp
