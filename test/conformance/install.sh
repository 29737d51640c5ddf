#!/usr/bin/env bash
# Installs the Python tools that the conformance suite compares us with. Does nothing if they are up to date.
set -euo pipefail
cd "$(dirname "$0")/../.."

venv=.cache/conformance
requirements=test/conformance/requirements.txt

if cmp -s "$requirements" "$venv/requirements.txt"; then exit 0; fi

python3 -m venv --clear "$venv"
# pip itself would take ten times as long.
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check uv==0.14.0
"$venv/bin/uv" pip install --quiet --python "$venv/bin/python" --requirement "$requirements"
# Copied last, so that an interrupted install is done again.
cp "$requirements" "$venv/requirements.txt"
