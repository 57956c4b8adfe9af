#!/usr/bin/env bash
# Installs MindFormers, MindNLP and what they import under $MS_REFERENCE_DIR, for the Python on the PATH.
# They would pull in MindSpore and NumPy 1, so no package comes with its requirements.
# MindFormers turns arrays of one element into numbers, which NumPy 2.4 refuses.
set -euo pipefail
root=${MS_REFERENCE_DIR:-$HOME/.cache/ms-reference}

install() {
  local folder=$root/$1 last=$2
  shift 2
  [ -d "$folder/$last" ] || python3 -m pip install -q --no-deps --target "$folder" "$@"
}

install mindformers-1.3.2 mindformers mindformers==1.3.2
install mindformers-1.7.0 mindformers mindformers==1.7.0
install mindnlp-0.4.1 mindnlp mindnlp==0.4.1 pytest==7.2.0 attrs iniconfig pluggy
install language-libraries transformers \
  transformers==4.51.3 tokenizers==0.21.0 huggingface-hub==0.36.2 datasets==4.0.0 evaluate==0.4.6 pyarrow==19.0.0 \
  pandas==2.3.3 python-dateutil pytz tzdata six dill==0.3.8 multiprocess==0.70.16 xxhash mindpet==1.0.4 ftfy wcwidth \
  jieba rouge_chinese nltk==3.9.1 astunparse tiktoken setproctitle tensorboardX deprecated wrapt addict pyctcdecode \
  numpy==2.3.5 pygtrie regex sentencepiece requests urllib3 idna certifi charset-normalizer tqdm psutil
