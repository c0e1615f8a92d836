PYTHON ?= python3
BIN := .venv/bin
DEMO := demo

.PHONY: install demo up test test-cuda lint allennlp bento

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

$(DEMO)/workspace.json: | install
	$(BIN)/corefloop init $(DEMO) --corpus sample

demo: $(DEMO)/workspace.json
	$(BIN)/corefloop run exp4 -w $(DEMO) --sessions all --seed 0
	@printf '%s\n' 'Next:' \
	  '  make up                                   the service, MLflow and Prefect; then, beside it,' \
	  '  source .venv/bin/activate' \
	  '  prefect deployment run al-session/exp0    a session of the baseline protocol' \
	  '  corefloop status -w $(DEMO)                  compare the two' \
	  '  corefloop predict FILE -w $(DEMO) -o a.html  resolve a text of your own'

up: $(DEMO)/workspace.json
	exec $(BIN)/corefloop up -w $(DEMO)

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m 'not cuda' $(TESTS)

test-cuda: install
	$(BIN)/pytest -m cuda

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

allennlp:
	infra/allennlp/build.sh .venv-allennlp

bento: install
	$(BIN)/python -m build --wheel --no-isolation --outdir services/wheels
	BENTOML_DO_NOT_TRACK=true $(BIN)/bentoml build services
