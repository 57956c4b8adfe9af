#!/usr/bin/env bash
# Installs what libraries.py runs, under $MS_REFERENCE_DIR/suite. Run `setup.sh 2.5 2.7` first. It is safe to run again.
set -euo pipefail
root=${MS_REFERENCE_DIR:-$HOME/.cache/ms-reference}

install() {
  local release=$1 folder=$root/suite/$2
  shift 2
  [ -f "$folder/installed" ] && return
  "$root/$release/bin/python" -m pip install -q --no-deps --no-compile --upgrade --target "$folder" "$@"
  touch "$folder/installed"
}

# Two of the wheels are marked for Python 3.7. Their Python code runs on any later one.
install 2.10 libraries --only-binary :all: --python-version 3.7 --platform manylinux1_x86_64 --ignore-requires-python \
  mindocr==0.5.0 mindflow-gpu==0.2.0 sciai==0.1.0 mindaudio==0.3.0 mindarmour==2.0.0 mindspore-xai==1.8.1 \
  mindspore-gl==0.2 mindsponge-gpu==1.0.0rc1 mindspore-gs==1.4.1 mindspore-rl==0.7.0

# What they import, besides the zoo's packages.
install 2.10 any addict==2.4.0 astor==0.8.1 ast_decompiler==0.7.0 certifi==2024.8.30 charset-normalizer==2.1.1 \
  filelock==3.16.1 gym==0.25.2 gym_notices==0.0.8 huggingface_hub==0.16.4 idna==3.10 importlib_metadata==8.5.0 \
  mir_eval==0.8.2 mpmath==1.3.0 prettytable==3.11.0 requests==2.32.3 seqeval==1.2.2 sympy==1.14.0 \
  typing_extensions==4.15.0 urllib3==2.2.3 wcwidth==0.2.13 wget==3.2 zipp==3.20.2 decorator==5.1.1
compiled=(--only-binary :all: biopython==1.81 lmdb==1.4.1 psutil==6.1.0 pyclipper==1.3.0.post5 sentencepiece==0.2.0 shapely==1.8.5.post1)
install 2.0 3.9 "${compiled[@]}"
install 2.10 3.11 "${compiled[@]}"
