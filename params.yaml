# The published studies. docs/studies.md explains this file.
efficiency:
  corpus: ontogum
  settings:
    schedule: {seed_documents: 20, session_documents: 53, sessions: 3}
    stopping: {patience: 3, max_epochs: 30}
  baselines: [exp0, whole-documents]
  arms:
    exp0: {seeds: [0, 1, 2]}
    whole-documents: {seeds: [0, 1, 2], hours_of: exp0}
    best: {seeds: [0, 1, 2], hours_of: exp0}
    best-half: {seeds: [0, 1, 2], like: best, hours_of: exp0, share: 0.5}
    best-10-percent-error:
      like: best
      hours_of: exp0
      settings: {protocol: {error_rate: 0.1}}
      drawn: false
    # The steps from whole-documents to best.
    ranked:
      like: best
      hours_of: exp0
      settings: {passage: {exempt_above: 1}, self_training: {epochs: 0}}
      drawn: false
    ranked-exempt:
      like: best
      hours_of: exp0
      settings: {self_training: {epochs: 0}}
      drawn: false

efficiency-litbank:
  corpus: litbank
  settings:
    schedule: {seed_documents: 10, sessions: 1, hours: 12}
    stopping: {patience: 3, max_epochs: 30}
  baselines: [whole-documents]
  arms:
    whole-documents: {}
    best: {}

paper:
  corpus: ontogum
  baselines: [exp0]
  beside_the_paper: true
  arms:
    exp0: {seeds: [0, 1, 2]}
    exp4: {seeds: [0, 1, 2]}
    pairwise: {}
    exp1: {}
    exp2: {}
    exp3: {}
    exp5: {}
    exp0-qbc: {}
    exp0-random: {}

paper-allennlp:
  corpus: ontogum
  settings:
    schedule: {seed_share: 0.5, session_share: 0.25, sessions: 2}
  baselines: [exp0-allennlp]
  arms:
    exp0-allennlp:
      like: exp0
      subset: &part {train: 48, dev: 8, test: 30}
      settings: &allennlp
        model:
          preset: allennlp
          glove: .venv-allennlp/vectors.txt  # From `make vectors`.
          optimiser: {part_tokens: 250}
        stopping: {max_epochs: 12, min_steps: 600}
    exp4-allennlp: {subset: *part, settings: *allennlp}
    exp0: {subset: *part}
    exp4: {subset: *part}
