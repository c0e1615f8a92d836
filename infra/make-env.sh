#!/usr/bin/env bash
# Writes the .env file that compose.yaml needs, with new random passwords.
set -euo pipefail
workspace=${1:?Usage: make-env.sh WORKSPACE [FILE]}
file=${2:-$(dirname "$0")/.env}
[ -f "$workspace/workspace.json" ] || { echo "$workspace is not a workspace. Make one with corefloop init." >&2; exit 1; }
[ ! -e "$file" ] || { echo "$file exists, and the databases know its passwords. Edit it instead." >&2; exit 1; }

secret() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }
cores=$(getconf _NPROCESSORS_ONLN)
umask 077
cat >"$file" <<END
WORKSPACE='$(cd "$workspace" && pwd)'
OWNER=$(id -u):$(id -g)
POSTGRES_PASSWORD=$(secret)
S3_PASSWORD=$(secret)
ADMIN_PASSWORD=$(secret)
WORKER_THREADS=$((cores < 8 ? 1 : cores / 4))
MLFLOW_URL=http://127.0.0.1:5000
PREFECT_URL=http://127.0.0.1:4200
END
echo "Wrote $file. MLflow and Prefect take the login admin, with its ADMIN_PASSWORD."
