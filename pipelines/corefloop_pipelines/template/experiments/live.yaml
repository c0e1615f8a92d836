# People answer, through the service. A session trains on all their answers so far.
defaults: recommended
query: passage  # What the page opens on: passage or pair.
passage:
  tokens: 250
starter: accurate  # The trained model to begin with: accurate, fast or false. It gives the preset.
