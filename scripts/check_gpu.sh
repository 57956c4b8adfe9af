#!/usr/bin/env bash
# Runs the suite, the demo and the benchmark on a real GPU. Each runs even if the one before has failed.
#   check_gpu.sh [--this-python] [FOLDER]
# FOLDER gets a log of each. With --this-python nothing is installed: the python3 on the PATH has torch and `.[dev]`.
set -euo pipefail
source "$(dirname "$0")/_environment.sh"
if [ "${1:-}" = --this-python ]; then
  shift
  export PYTHONPATH=$root${PYTHONPATH:+:$PYTHONPATH}
else
  use_environment dev
fi
logs=${1:-$(mktemp -d)}
mkdir -p "$logs"
logs=$(cd "$logs" && pwd)
cd "$root"
unset MS_COMPAT_DEVICE

python3 - <<'PYTHON' | tee "$logs/machine.log"
import torch

if not torch.cuda.is_available():
    raise SystemExit(f"torch {torch.__version__} has no GPU that it can use.")
print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, CUDA {torch.version.cuda}")
PYTHON

failed=()
part() {
  local name=$1
  shift
  python3 "$@" 2>&1 | tee "$logs/$name.log" || failed+=("$name")
}
part suite -m pytest -q
part demo -m ms_compat run --api 2.10 --device cuda scripts/examples/train_digits.py
part benchmark scripts/benchmark/compare.py --device cuda --large --jit

echo "Failed: ${failed[*]:-nothing}. The logs are in $logs."
[ ${#failed[@]} = 0 ]
