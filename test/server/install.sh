#!/usr/bin/env bash
# Installs llama.cpp's server from conda-forge (about 1 GB), unless LLAMA_SERVER names one.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ -n "${LLAMA_SERVER:-}" ] || [ -x .cache/llama.cpp/bin/llama-server ] ||
  micromamba create --yes --quiet --prefix "$PWD/.cache/llama.cpp" --channel conda-forge 'llama.cpp=9222=cpu*'
