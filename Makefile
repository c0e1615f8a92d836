PYTHON ?= python3
BIN := .venv/bin
DEMO := demo
# A test that hangs ends its worker (see pyproject.toml). A new worker would only run it again.
SIDE_BY_SIDE := --numprocesses 2 --dist loadfile --no-loadscope-reorder --max-worker-restart 0

.PHONY: install demo up test test-environments test-label-studio test-quick test-cuda check-gpu test-lowest golden lint check-page allennlp vectors servers data study starter study-contracts bento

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
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not cuda and not environment' $(TESTS)

# The tests that build or need another environment: AllenNLP, a team's servers, the wheel, the bento.
test-environments: install allennlp servers
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not cuda and environment' $(TESTS)

# The whole loop with the real Label Studio, which takes some minutes. It needs Chromium.
test-label-studio: install .venv-label-studio/bin/label-studio
	$(BIN)/pytest -x tests/label_studio/whole_loop.py

.venv-label-studio/bin/label-studio: | install
	$(BIN)/uv venv --clear --python $(BIN)/python .venv-label-studio
	$(BIN)/uv pip install --python .venv-label-studio label-studio==1.23.2

test-quick: install
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not cuda and not environment and not slow' \
	  $(addprefix --ignore tests/,cli page service team)

golden: install
	$(BIN)/python tests/golden_run.py

test-cuda: install
	$(BIN)/pytest -m cuda

check-gpu: install
	HF_HUB_OFFLINE=1 $(BIN)/python benchmarks/gpu.py

# The lowest version of each dependency that pyproject.toml allows.
test-lowest: install
	$(BIN)/uv venv --clear --python $(PYTHON) .venv-lowest
	$(BIN)/uv pip install --python .venv-lowest --resolution lowest-direct --editable '.[team]'
	$(BIN)/uv pip install --python .venv-lowest --editable '.[dev]'
	.venv-lowest/bin/pytest $(SIDE_BY_SIDE) -m 'not cuda' $(TESTS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The page's types, lint and unit tests. Only this needs Node.
check-page: node_modules/installed
	npm run lint
	npm test

node_modules/installed: package-lock.json
	npm ci
	touch $@

allennlp: .venv-allennlp/installed

.venv-allennlp/installed: infra/allennlp/build.sh $(wildcard infra/allennlp/*.txt)
	infra/allennlp/build.sh .venv-allennlp
	touch $@

vectors: .venv-allennlp/vectors.txt

# The word vectors of spaCy's large English model stand in for GloVe in the study with AllenNLP.
.venv-allennlp/vectors.txt: | data allennlp
	micromamba create --yes --no-deps --prefix $(CURDIR)/.venv-vectors --channel conda-forge \
	  spacy-model-en_core_web_lg=3.8.0
	$(BIN)/python infra/allennlp/vectors.py .venv-vectors data/ontogum $@

servers: .venv-servers/bin/weed

# What the tests of a team's set-up run in place of its containers.
.venv-servers/bin/weed:
	micromamba create --yes --prefix $(CURDIR)/.venv-servers --channel conda-forge \
	  postgresql seaweedfs caddy docker-compose git

data: install
	$(BIN)/corefloop study fetch $(if $(FROM),--from $(FROM))
	DVC_NO_ANALYTICS=1 $(BIN)/dvc commit data.dvc </dev/null

study: data vectors
	PATH="$(CURDIR)/$(BIN):$$PATH" dvc repro

# FROM names the folder of corpora that docs/models.md describes.
starter: install
	OMP_NUM_THREADS=1 PYTHONPATH=infra $(BIN)/python -m starter $(FROM) .starter

# The study on contracts begins from a model that has seen none. FROM is as for `starter`.
study-contracts: install
	OMP_NUM_THREADS=1 PYTHONPATH=infra $(BIN)/python -m starter.without_contracts $(FROM) .starter/study .starter/without-contracts
	mkdir -p data && ln -sfn $(abspath $(FROM))/cuad data/cuad
	OMP_NUM_THREADS=1 $(BIN)/corefloop study run adaptation-contracts

bento: install
	$(BIN)/python -m build --wheel --no-isolation --outdir services/wheels
	BENTOML_DO_NOT_TRACK=true $(BIN)/bentoml build services
