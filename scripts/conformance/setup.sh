#!/usr/bin/env bash
# Installs the real MindSpore releases (2.8 GB each) and MindCV under $MS_REFERENCE_DIR.
# It needs python3.9 and python3.11 on the PATH, and is safe to run again.
set -euo pipefail
root=${MS_REFERENCE_DIR:-$HOME/.cache/ms-reference}

install() {
  local release=$1 python=$2
  shift 2
  "$root/$release/bin/python" -c 'import mindspore' 2>/dev/null && return
  "python$python" -m venv "$root/$release"
  "$root/$release/bin/python" -m pip install -q "$@"
}

# Neither release works with the newest NumPy or Pillow that its own metadata admits.
install 2.0 3.9 mindspore==2.0.0 'numpy<1.24' 'pillow<10' 'protobuf<3.21' decorator
install 2.10 3.11 mindspore==2.10.0 'numpy<2' 'scipy<1.14'
[ -d "$root/libraries/mindcv" ] ||
  "$root/2.0/bin/python" -m pip install -q --no-deps --target "$root/libraries" mindcv==0.3.0 tqdm==4.66.5
echo "The references are $root/2.0/bin/python and $root/2.10/bin/python."
