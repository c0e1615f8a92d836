# What the code of workspace format 2 made of each settings file, as changes to `base`, and the
# hash of each stored run's inputs. Never record these again.
base:
  query: pair
  passage.tokens: 1500
  passage.exempt_above: 0.97
  passage.order: corrections
  protocol.follow_up: true
  protocol.forward: false
  protocol.label_all: false
  protocol.error_rate: 0.0
  protocol.edit: false
  selector: entropy
  recipe: corrected
  self_training.epochs: 0
  self_training.tokens: 200000
  schedule.seed_share: 0.25
  schedule.session_share: 0.1
  schedule.sessions: 8
  schedule.queries_per_document: 20
  model.preset: fast
  model.device: auto
  model.encoder.name: sentence-transformers/all-MiniLM-L12-v2
  model.encoder.layers: [3, 5]
  model.encoder.window: 176
  model.encoder.context: 16
  model.encoder.precision: auto
  model.network.hidden: 256
  model.network.pair_hidden: 128
  model.network.lstm_layers: 1
  model.network.dropout: 0.3
  model.network.max_width: 30
  model.network.spans_per_word: 0.25
  model.network.antecedents: 24
  model.network.reach: 512
  model.optimiser.learning_rate: 0.0015
  model.optimiser.weight_decay: 0.05
  model.optimiser.fine_tune: never
  model.optimiser.encoder_learning_rate: 2.0e-05
  model.optimiser.mixed_precision: on_gpu
  stopping.patience: 2
  stopping.max_epochs: 20
  stopping.min_steps: 150
  times.question: 20.66
  times.follow_up: 12.61
  times.mention: 16.57
new:
  shared: {}
  experiments:
    best: {query: passage, passage.tokens: 250, recipe: weighted, self_training.epochs: 6, passage.context: 100}
    exp0: {}
    exp0-qbc: {selector: qbc}
    exp0-random: {selector: random}
    exp1: {protocol.forward: true}
    exp2: {protocol.label_all: true}
    exp3: {protocol.edit: true}
    exp4: {protocol.forward: true, protocol.label_all: true}
    exp4-allennlp: {protocol.forward: true, protocol.label_all: true, model.preset: allennlp}
    exp5: {protocol.forward: true, protocol.label_all: true, protocol.error_rate: 0.1}
    full: {schedule.seed_share: 1.0}
    live: {query: passage, passage.tokens: 250, protocol.forward: true, protocol.label_all: true,
      protocol.edit: true, recipe: weighted, self_training.epochs: 6, passage.context: 100, starter: true,
      model.optimiser.part_tokens: 500, model.optimiser.restart_average: true, model.rules: true}
    long-passages: {query: passage, recipe: weighted, self_training.epochs: 6}
    pairwise: {protocol.follow_up: false, selector: pair-entropy}
    whole-documents: {query: passage, passage.tokens: null, passage.exempt_above: 1.0, passage.order: random,
      recipe: weighted}
    full over live: {query: passage, passage.tokens: 250, protocol.forward: true, protocol.label_all: true,
      protocol.edit: true, recipe: weighted, self_training.epochs: 6, schedule.seed_share: 1.0, passage.context: 100,
      starter: true, model.optimiser.part_tokens: 500, model.optimiser.restart_average: true, model.rules: true}
bb43b49:
  shared:
    schedule.seed_share: 0.5
    schedule.session_share: 0.25
    schedule.sessions: 2
    model.encoder.layers: [1]
    model.network.hidden: 8
    model.network.pair_hidden: 4
    stopping.max_epochs: 1
  experiments:
    best: {query: passage, recipe: weighted, self_training.epochs: 6}
    exp0: {}
    exp0-qbc: {selector: qbc}
    exp0-random: {selector: random}
    exp1: {protocol.forward: true}
    exp2: {protocol.label_all: true}
    exp3: {protocol.edit: true}
    exp4: {protocol.forward: true, protocol.label_all: true}
    exp4-allennlp: {protocol.forward: true, protocol.label_all: true, model.preset: allennlp}
    exp5: {protocol.forward: true, protocol.label_all: true, protocol.error_rate: 0.1}
    full: {schedule.seed_share: 1.0}
    live: {query: passage, protocol.forward: true, protocol.label_all: true, protocol.edit: true,
      recipe: weighted, self_training.epochs: 6}
    pairwise: {protocol.follow_up: false, selector: pair-entropy}
    whole-documents: {query: passage, passage.tokens: null, passage.exempt_above: 1.0, passage.order: random,
      recipe: weighted}
    full over live: {query: passage, protocol.forward: true, protocol.label_all: true, protocol.edit: true,
      recipe: weighted, self_training.epochs: 6, schedule.seed_share: 1.0}
  runs: {live: b99c9516630da233317682a0203c8f81b0135316f5953197f4c4e76dd6c56240, best/0: fe519730da660d5dedccbc4a6786d45675e2b1aa39337277cc675a894bf8c82d}
format-1:
  shared:
    schedule.seed_share: 0.5
    schedule.session_share: 0.25
    schedule.sessions: 2
    schedule.queries_per_document: 2
    model.encoder.layers: [1]
    model.network.hidden: 8
    model.network.pair_hidden: 4
    stopping.max_epochs: 1
  experiments:
    best: {query: passage, passage.tokens: 250, recipe: weighted, self_training.epochs: 6, passage.context: 100}
    exp0: {}
    exp0-qbc: {selector: qbc}
    exp0-random: {selector: random}
    exp1: {protocol.forward: true}
    exp2: {protocol.label_all: true}
    exp3: {protocol.edit: true}
    exp4: {protocol.forward: true, protocol.label_all: true}
    exp4-allennlp: {protocol.forward: true, protocol.label_all: true, model.preset: allennlp}
    exp5: {protocol.forward: true, protocol.label_all: true, protocol.error_rate: 0.1}
    full: {schedule.seed_share: 1.0}
    live: {protocol.forward: true, protocol.label_all: true, protocol.edit: true, recipe: weighted}
    pairwise: {protocol.follow_up: false, selector: pair-entropy}
    whole-documents: {query: passage, passage.tokens: null, passage.exempt_above: 1.0, passage.order: random,
      recipe: weighted}
    full over live: {protocol.forward: true, protocol.label_all: true, protocol.edit: true, recipe: weighted,
      schedule.seed_share: 1.0}
  runs: {exp4/0: e902d00d82b5b6fcc88f7240f6310bf5507ceec66fc42e9d4aeeed7e1d787886, live: 3ace4fb5ffb8f5c8ad19925f8953a887df6927152d6effb6993b8829838792c7}
