# People answer, through the service. A session trains on all their answers so far.
defaults: recommended
query: passage  # What the page opens on: passage or pair.
passage:
  tokens: 250
starter: true  # Begin with the trained model that comes with corefloop.
