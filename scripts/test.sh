#!/usr/bin/env bash
# Runs the test suite. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/_environment.sh"
use_environment dev
cd "$root"
exec python -m pytest -q "$@"
