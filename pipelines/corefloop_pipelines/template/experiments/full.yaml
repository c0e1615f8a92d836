# No queries: train on every gold training document.
defaults: paper
schedule:
  seed_share: 1.0
