# The published studies. docs/experiments.md explains this file.
adaptation:
  corpus: litbank
  settings: &from-the-starter
    starter: accurate
    schedule: {seed_documents: 0, session_share: 0.33, sessions: 3, page_hours: 2}
    stopping: {tokens: 100000, max_epochs: 12}  # So no dev label is consulted.
    model:
      rules: true
      optimiser: {part_tokens: 500, restart_average: true}
  baselines: [whole-documents]
  arms:
    whole-documents: &thrice {seeds: [0, 1, 2]}
    best: *thrice
    ranked: &ranked {<<: *thrice, like: best, settings: {passage: {order: corrections}}}
    no-exemption: &no-exemption {<<: *thrice, like: best, settings: {passage: {exempt_above: 1}}}
    # The paper's questions, with training that does not take guesses for gold.
    exp0-weighted: {<<: *thrice, like: exp0, settings: &weighted {recipe: weighted, passage: {context: 100}}}
    exp4-weighted: {like: exp4, settings: *weighted}
    # The rates are those of benchmarks/language_model.py.
    simulated-language-model:
      <<: *thrice
      like: best
      settings:
        language_model: {passages: 300, missed: 0.045, spurious: 0.07, misplaced: 0.063}
        stopping: {tokens: 240000}
    best-8-estimated-hours:
      <<: *thrice
      like: best
      settings: {schedule: {page_hours: null, hours: 8}}
      drawn: false
    best-careless:
      like: best
      settings: {protocol: {error_rate: 0.05, oversight_rate: 0.2}}
      drawn: false
    best-day:
      like: best
      settings: {schedule: {page_hours: 8}, stopping: {tokens: 300000}}
      drawn: false

# `make study-contracts` runs this one, since CUAD cannot be fetched.
adaptation-contracts:
  corpus: cuad
  settings:
    <<: *from-the-starter
    starter: .starter/without-contracts
  baselines: [whole-documents]
  arms:
    whole-documents: *thrice
    best: *thrice
    ranked: *ranked
    no-exemption: *no-exemption
    simulated-language-model:
      <<: *thrice
      like: best
      settings:
        language_model: {passages: 300, missed: 0.037, spurious: 0.042, misplaced: 0.009}
        stopping: {tokens: 240000}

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
