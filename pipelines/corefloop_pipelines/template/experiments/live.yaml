# People answer, through the service. A session trains on all their answers so far.
query: passage  # What the page opens on. With the settings below, this is the preset `best`.
passage:
  tokens: 250
  exempt_above: 0.97
  order: corrections
  context: 100
self_training:  # Only for a model that begins untrained.
  epochs: 6
protocol:  # What a pair question asks for.
  follow_up: true
  forward: true
  label_all: true
  edit: true
selector: entropy
recipe: weighted
starter: true  # Begin with the trained model that comes with corefloop.
model:
  optimiser: {part_tokens: 500, restart_average: true}  # To learn quickly from few answers.
  rules: true  # For English: defined terms, people's names, and "we" against "you".
