# The published studies. docs/studies.md explains this file.
efficiency:
  corpus: ontogum
  settings: &efficiency
    schedule: {seed_documents: 20, session_documents: 53, sessions: 3}
    stopping: {patience: 3, max_epochs: 30}
  baselines: [exp0, whole-documents]
  arms:
    exp0: {seeds: [0, 1, 2]}
    whole-documents: {seeds: [0, 1, 2], hours_of: exp0}
    best: {seeds: [0, 1, 2], hours_of: exp0}
    best-half: {seeds: [0, 1, 2], like: best, hours_of: exp0, share: 0.5}
