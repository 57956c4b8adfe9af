"""Add the names in the modules of a real MindSpore to the index that `ms-compat check` consults.

Run it with the Python of each real release, one after another:

    path/to/mindspore-2.7/bin/python scripts/record_names.py
"""

import contextlib
import enum
import importlib
import inspect
import json
import lzma
import re
import sys
from pathlib import Path

from record import mindspore

INDEX = Path(__file__).resolve().parents[1] / "ms_compat/porting/mindspore_names.json.xz"
NOT_ENTERED = r".*\.(_op_impl|_akg|parallel_compile|graph_kernel|remote|run_check|tools|lib|include|__main__)"
"""Registrations of kernels, and programs. Nothing is known about the names in these."""
CLASSES = (mindspore.Tensor, mindspore.Parameter, mindspore.nn.Cell, mindspore.Model)


def children(module):
    """Its modules, with those in folders that have no `__init__.py`."""
    paths = [path for folder in getattr(module, "__path__", ()) for path in Path(folder).iterdir()]
    return {path.name.partition(".")[0] for path in paths if path.is_dir() or path.suffix in (".py", ".so")}


def enter(name, index):
    """An entry lists the names in a module or a class. `alias=home` says that the one has the other's entry.

    With `*`, there may be more.
    """
    names = index.setdefault(name, set())
    try:
        module = None if re.fullmatch(NOT_ENTERED, name) else importlib.import_module(name)
    except Exception:
        module = None
    if module is None or "__getattr__" in vars(module):
        names.add("*")
    if module is None:
        return
    for child in sorted(children(module) - {"__init__", "__pycache__"}):
        names.add(child)
        enter(f"{name}.{child}", index)
    for key, value in list(vars(module).items()):
        names.add(key)
        with contextlib.suppress(TypeError):
            if inspect.ismodule(value) and value.__name__.startswith("mindspore"):
                names.add(f"{key}={value.__name__}")
            elif inspect.isclass(value) and (value in CLASSES or issubclass(value, enum.Enum)):
                home = f"{value.__module__}:{value.__name__}"
                names.add(f"{key}={home}")
                index.setdefault(home, set()).update(dir(value), *map(vars, value.__mro__))


def main():
    if mindspore.__package__ != "mindspore":
        sys.exit("This needs real MindSpore.")
    old = json.loads(lzma.decompress(INDEX.read_bytes())) if INDEX.exists() else {}
    index = {name: set(names.split()) for name, names in old.items()}
    enter("mindspore", index)
    new = {name: " ".join(sorted(n for n in index[name] if not n.startswith("__"))) for name in sorted(index)}
    INDEX.write_bytes(lzma.compress(json.dumps(new).encode()))


if __name__ == "__main__":
    main()
