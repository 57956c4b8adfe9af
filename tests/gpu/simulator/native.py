"""Builds and loads the C++ half. That takes some seconds, once for each version of it and of torch."""

import ctypes
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import torch

_HERE, _TORCH = Path(__file__).parent, Path(torch.__file__).parent


def load():
    # A child process may have another home folder, so it is told where the library is.
    path = Path(os.environ.get("SIMULATED_GPU_LIBRARY") or _cached_path())
    if not path.exists():
        _build(path)
    os.environ["SIMULATED_GPU_LIBRARY"] = str(path)
    return ctypes.CDLL(str(path))


def _cached_path():
    sources = b"".join(path.read_bytes() for path in sorted([*_HERE.glob("*.cpp"), *_HERE.glob("*.h")]))
    digest = hashlib.sha256(sources + f"{_TORCH} {torch.__version__}".encode()).hexdigest()[:16]
    return Path.home() / ".cache" / "ms-compat" / f"simulated-gpu-{digest}.so"


def _build(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-O1", "-DNDEBUG", "-shared", "-fPIC"]
    with_torch = [f"-I{_TORCH}/include", f"-L{_TORCH}/lib", f"-Wl,-rpath,{_TORCH}/lib", "-lc10", "-ltorch_cpu"]
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        built = Path(folder, path.name)
        subprocess.run([*compiler, *sorted(_HERE.glob("*.cpp")), "-o", built, *with_torch], check=True)
        built.replace(path)
