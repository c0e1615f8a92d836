# The published studies. docs/experiments.md explains this file.
adaptation:
  corpus: litbank
  settings: &from-the-starter
    starter: true
    schedule: {seed_documents: 0, session_share: 0.25, sessions: 4, hours: 8}
    stopping: {tokens: 170000, max_epochs: 12}  # So no dev label is consulted.
    model:
      optimiser: {part_tokens: 500, restart_average: true}
  baselines: [whole-documents, best]
  arms:
    whole-documents: {seeds: [0, 1, 2]}
    best: {seeds: [0, 1, 2]}
    best-half: {seeds: [0, 1, 2], like: best, settings: {schedule: {hours: 4}}}
    exp0: {seeds: [0, 1, 2]}
    exp4: {seeds: [0, 1, 2]}
    whole-documents-double:  # On the page, this takes about as long as best.
      seeds: [0, 1, 2]
      like: whole-documents
      settings: {schedule: {hours: 16}}
    # Each of these lacks one step of best.
    long-passages: {seeds: [0, 1, 2], drawn: false}
    random-order: {seeds: [0, 1, 2], like: best, settings: {passage: {order: random}}, drawn: false}
    no-exemption: {seeds: [0, 1, 2], like: best, settings: {passage: {exempt_above: 1}}, drawn: false}
    one-round: {seeds: [0, 1, 2], like: best, settings: {schedule: {sessions: 1}}, drawn: false}
    # An annotator who errs.
    whole-documents-careless:
      like: whole-documents
      settings: &careless {protocol: {error_rate: 0.05, oversight_rate: 0.2}}
      drawn: false
    best-careless: {like: best, settings: *careless, drawn: false}

adaptation-ontogum:
  corpus: ontogum
  settings: *from-the-starter
  baselines: [whole-documents]
  arms:
    whole-documents:
      subset: &unseen-genres {ids: [_essay_, _fiction_, _letter_, _podcast_, _whow_]}
    best: {subset: *unseen-genres}

efficiency:
  corpus: ontogum
  settings:
    schedule: {seed_documents: 20, session_documents: 53, sessions: 3}
    stopping: {patience: 3, max_epochs: 30}
  baselines: [exp0, whole-documents]
  arms:
    exp0: {seeds: [0, 1, 2]}
    whole-documents: {seeds: [0, 1, 2], hours_of: exp0}
    long-passages: {seeds: [0, 1, 2], hours_of: exp0}
    long-passages-half: {seeds: [0, 1, 2], like: long-passages, hours_of: exp0, share: 0.5}
    long-passages-10-percent-error:
      like: long-passages
      hours_of: exp0
      settings: {protocol: {error_rate: 0.1}}
      drawn: false
    # The steps from whole-documents to long-passages.
    ranked:
      like: long-passages
      hours_of: exp0
      settings: {passage: {exempt_above: 1}, self_training: {epochs: 0}}
      drawn: false
    ranked-exempt:
      like: long-passages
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
    long-passages: {}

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
