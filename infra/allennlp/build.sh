#!/usr/bin/env bash
# Builds AllenNLP's own Python 3.10 environment (2.4 GB) in the folder given.
set -euo pipefail
target=${1:?Usage: build.sh FOLDER}
here=$(dirname "$0")

if [ ! -x "$target/bin/python" ]; then
  if python3.10 -V >/dev/null 2>&1; then
    python3.10 -m venv "$target"
  elif prefix=$(pyenv prefix 3.10 2>/dev/null); then
    "$prefix/bin/python" -m venv "$target"
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$target" --channel conda-forge python=3.10 pip
  else
    echo "AllenNLP needs Python 3.10. Install python3.10, pyenv's 3.10 or micromamba." >&2
    exit 1
  fi
fi
constraints=()
[ -f "$here/constraints.txt" ] && constraints=(-c "$here/constraints.txt")
"$target/bin/python" -m pip install --quiet -r "$here/requirements.txt" "${constraints[@]}"
"$target/bin/python" -c "import allennlp_models.coref"
