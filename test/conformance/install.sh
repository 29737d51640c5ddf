#!/usr/bin/env bash
# Installs the Python tools that the conformance suite compares us with. Does nothing if they are up to date.
set -euo pipefail
cd "$(dirname "$0")/../.."

venv=.cache/conformance
requirements=test/conformance/requirements.txt

if cmp -s "$requirements" "$venv/requirements.txt"; then exit 0; fi

python3 -m venv --clear "$venv"
# Compiling every module would take most of the time, and the tests load few of them.
"$venv/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check --requirement "$requirements"
# Copied last, so that an interrupted install is done again.
cp "$requirements" "$venv/requirements.txt"
