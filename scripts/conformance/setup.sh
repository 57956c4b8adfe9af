#!/usr/bin/env bash
# Installs the real MindSpore releases (up to 2.8 GB each), MindCV, MindYOLO and the packages that the model zoo's
# projects import under $MS_REFERENCE_DIR.
# It takes further releases as arguments, such as `setup.sh 2.5 2.7`.
# It needs python3.9, python3.11 and a C compiler on the PATH, and is safe to run again.
set -euo pipefail
root=${MS_REFERENCE_DIR:-$HOME/.cache/ms-reference}

install() {
  local release=$1 python=$2
  shift 2
  "$root/$release/bin/python" -c 'import mindspore' 2>/dev/null && return
  if ! "python$python" -c ''; then
    echo "MindSpore $release needs python$python, which does not run. Install it and put it on the PATH." >&2
    echo "With pyenv, select a 3.11 and a 3.9 of 'pyenv versions', as in PYENV_VERSION=3.11.7:3.9.18." >&2
    exit 1
  fi
  "python$python" -m venv "$root/$release"
  "$root/$release/bin/python" -m pip install -q "$@"
}

# Neither release works with the newest NumPy or Pillow that its own metadata admits.
install 2.0 3.9 mindspore==2.0.0 'numpy<1.24' 'pillow<10' 'protobuf<3.21' decorator
install 2.10 3.11 mindspore==2.10.0 'numpy<2' 'scipy<1.14'
# The releases in between are installed only if they are named. 2.5 and 2.6 are to be had only as nightly builds.
for release in "$@"; do
  case $release in
  2.5) install 2.5 3.9 mindspore-dev==2.5.0.dev20250119 'numpy<2' 'scipy<1.14' ;;
  2.6) install 2.6 3.9 mindspore-dev==2.6.0.dev20250323 'numpy<2' 'scipy<1.14' ;;
  2.7) install 2.7 3.11 mindspore==2.7.1 'numpy<2' 'scipy<1.14' ;;
  2.8 | 2.9) install "$release" 3.11 "mindspore==$release.0" 'numpy<2' 'scipy<1.14' ;;
  1.10 | 2.0 | 2.10) ;;
  *) echo "MindSpore '$release' cannot be installed." >&2 && exit 2 ;;
  esac
done
# 1.10 comes from the package for GPUs. On a CPU it never calls the CUDA runtime, but it must find its names.
install 1.10 3.9 mindspore-gpu==1.10.0 'numpy<1.24' 'pillow<10' 'protobuf<3.21' decorator
lib=$root/1.10/lib/python3.9/site-packages/mindspore/lib
[ -f "$lib/libcudart.so.11.0" ] ||
  nm -Du "$lib/libmindspore.so" | sed -n 's/.* U \(.*\)@libcudart.*/void \1(void) { __builtin_trap(); }/p' |
  cc -shared -fPIC -x c - -Wl,-soname,libcudart.so.11.0,--default-symver -o "$lib/libcudart.so.11.0"
[ -d "$root/libraries/mindcv" ] ||
  "$root/2.0/bin/python" -m pip install -q --no-deps --target "$root/libraries" mindcv==0.3.0 tqdm==4.66.5
[ -d "$root/projects/mindyolo" ] ||
  "$root/2.0/bin/python" -m pip install -q --no-deps --target "$root/projects" \
    mindcv==0.3.0 mindyolo==0.5.0 tqdm==4.66.5 PyYAML 'setuptools<81'
[ -d "$root/opencv/cv2" ] ||
  "$root/2.0/bin/python" -m pip install -q --no-deps --target "$root/opencv" opencv-python-headless==4.8.1.78

# The zoo's projects get the same packages on both sides. Some use names, such as np.int, that NumPy 1.24 dropped.
zoo_packages() {
  local release=$1 python=$2
  [ -d "$root/zoo/$python/yaml" ] ||
    "$root/$release/bin/python" -m pip install -q --no-warn-conflicts --only-binary :all: --target "$root/zoo/$python" \
      numpy==1.23.5 scipy==1.11.4 pillow==9.5.0 opencv-python-headless==4.8.1.78 pandas==2.0.3 matplotlib==3.7.5 \
      scikit-learn==1.3.2 scikit-image==0.21.0 pycocotools==2.0.7 PyYAML==6.0.2 easydict==1.13 tqdm==4.66.5 \
      ml_dtypes==0.5.1 h5py==3.10.0 six==1.17.0 Levenshtein==0.25.1 edit-distance==1.0.6 networkx==2.8.8
  # With no dependencies: fcn-4 only imports librosa, and cflownets takes two classes from gym.
  [ -d "$root/zoo/$python/gym" ] ||
    "$root/$release/bin/python" -m pip install -q --no-deps --target "$root/zoo/$python" \
      librosa==0.10.1 gym==0.26.2 cloudpickle==3.0.0 importlib-metadata==7.0.0
}
zoo_packages 2.0 3.9
zoo_packages 2.10 3.11
echo "The references are $root/1.10/bin/python, $root/2.0/bin/python and $root/2.10/bin/python."
