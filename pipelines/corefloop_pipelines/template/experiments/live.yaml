# People answer, through the service. A session trains on all their answers so far.
protocol:  # What the annotation page asks for.
  follow_up: true
  forward: true
  label_all: true
  edit: true
selector: entropy
recipe: weighted
