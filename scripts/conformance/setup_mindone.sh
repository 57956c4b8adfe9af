#!/usr/bin/env bash
# Installs MindONE, and the Hugging Face libraries that it is compared with, under $MS_REFERENCE_DIR.
# Run it in ms_compat's environment, which supplies torch, NumPy, OpenCV and safetensors. It is safe to run again.
set -euo pipefail
folder=${MS_REFERENCE_DIR:-$HOME/.cache/ms-reference}/mindone
[ -d "$folder/mindone" ] || python3 -m pip install -q --no-deps --target "$folder" \
  mindone==0.5.0 transformers==4.57.1 diffusers==0.35.2 mindcv==0.3.0 huggingface-hub==0.36.2 tokenizers==0.22.2 \
  omegaconf==2.3.0 antlr4-python3-runtime==4.9.3 sentencepiece trampoline regex requests urllib3 idna certifi \
  charset-normalizer tqdm importlib_metadata zipp psutil pyyaml >&2
echo "$folder"
