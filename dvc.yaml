# `make data`, then `dvc repro`. docs/studies.md explains the stages.
stages:
  validate:
    cmd: corefloop study validate
    deps: [data]
    params:
      - params.yaml:
    outs:
      - results/corpora.json: {cache: false}
  run:
    foreach: [efficiency, efficiency-litbank, paper, paper-allennlp]
    do:
      cmd: corefloop study run ${item}
      deps:
        - results/corpora.json
        - src/corefloop/annotation
        - src/corefloop/evaluation/metrics.py
        - src/corefloop/model
        - src/corefloop/selection
        - src/corefloop/example.py
        - src/corefloop/scores.py
        - pipelines/corefloop_pipelines/plan.py
        - pipelines/corefloop_pipelines/session/annotating.py
        - pipelines/corefloop_pipelines/session/asking.py
        - pipelines/corefloop_pipelines/session/fitting.py
        - pipelines/corefloop_pipelines/template/experiments
      params:
        - ${item}
      outs:
        - results/runs/${item}: {cache: false, persist: true} # So that a study resumes.
  publish:
    cmd: corefloop study publish
    deps:
      - results/runs
      - pipelines/corefloop_pipelines/report
      - pipelines/corefloop_pipelines/study/publishing.py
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
