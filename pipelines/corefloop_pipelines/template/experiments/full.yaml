# No queries: train on every gold training document.
schedule:
  seed_share: 1.0
