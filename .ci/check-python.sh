#!/usr/bin/env bash
# Installs the Python client from the clone, and checks it against the built package.
set -euo pipefail
cd "$(dirname "$0")/../python"

venv=${TMPDIR:-/tmp}/hardwon-python
[ -x "$venv/bin/uv" ] || { python3 -m venv "$venv" && "$venv/bin/pip" install --quiet --disable-pip-version-check uv; }
"$venv/bin/uv" pip install --quiet --python "$venv" --reinstall-package hardwon ".[dev]"

"$venv/bin/ruff" check
"$venv/bin/ruff" format --check
"$venv/bin/mypy"
"$venv/bin/pytest" --quiet
