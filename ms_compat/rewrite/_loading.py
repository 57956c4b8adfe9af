"""Running generated source from memory."""

import itertools
import linecache
import types
import weakref
from typing import Any

_numbers = itertools.count(1)


def load(source: str, name: str, **given: Any) -> Any:
    """What `source` defines as `name`. Tracebacks and `inspect` can read the source while any of its code lives."""
    filename = f"<rewritten {name} {next(_numbers)}>"
    module = compile(source, filename, "exec", dont_inherit=True)
    linecache.cache[filename] = (len(source), None, [f"{line}\n" for line in source.split("\n")], filename)
    functions = code_objects(module)
    living = set(range(len(functions)))
    for number, code in enumerate(functions):
        weakref.finalize(code, _forget, filename, living, number)
    namespace = {"__name__": "rewritten_network", **given}
    exec(module, namespace)
    return namespace[name]


def code_objects(module: types.CodeType) -> list[types.CodeType]:
    """`module` and all that is defined in it."""
    found = [module]
    for code in found:
        found += [inner for inner in code.co_consts if isinstance(inner, types.CodeType)]
    return found


def _forget(filename: str, living: set[int], number: int) -> None:
    living.discard(number)
    if not living:
        linecache.cache.pop(filename, None)
