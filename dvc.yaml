# `make data`, then `dvc repro`. docs/experiments.md explains the stages.
stages:
  validate:
    cmd: corefloop study validate
    deps: [data]
    params:
      - params.yaml:
    outs:
      - results/corpora.json: {cache: false}
  run:
    foreach: [adaptation, efficiency, efficiency-litbank, paper, paper-allennlp]
    do:
      cmd: corefloop study run ${item}
      deps:
        - results/corpora.json
        - pipelines/corefloop_pipelines/template/experiments
        - src/corefloop/model/starter/accurate
      params:
        - ${item}
        - pipelines/corefloop_pipelines/settings/results_version.py: [RESULTS_VERSION]
      outs:
        - results/runs/${item}: {cache: false, persist: true} # So that a study resumes.
  publish:
    cmd: corefloop study publish
    deps: [results/runs]
    params:
      - params.yaml:
    outs:
      - results/runs.csv: {cache: false}
      - results/curves.csv: {cache: false}
      - results/summaries: {cache: false}
    metrics:
      - results/metrics.json: {cache: false}
plots:
  - F1 against annotator hours:
      template: scatter
      x: annotator_hours
      y: {results/curves.csv: dev_f1}
  - Test F1 against labels a query:
      template: scatter
      x: labels_per_query
      y: {results/runs.csv: test_f1}
