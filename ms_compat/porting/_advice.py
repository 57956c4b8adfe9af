"""The calls in a program whose meaning depends on the release, as `_core/changes.py` declares them."""

import ast
import collections
import re
from collections.abc import Iterator, Sequence

from ms_compat._core import changes
from ms_compat._core.release import Change, Version
from ms_compat.porting._source import ROOTS, called_name, root_of
from ms_compat.porting._uses import Module, Scope


class Adviser:
    """Knows the changes that came between some releases."""

    def __init__(self, releases: Sequence[Version]) -> None:
        self._by_call = collections.defaultdict(list)
        for change in changes.declared().values():
            for call in change.calls if change.divides(releases) else ():
                self._by_call[call].append(change)

    def advice(self, module: Module) -> list[tuple[int, str]]:
        """Each line with such a call, and what differs."""
        calls = ((node, scope) for node, scope in module.nodes if isinstance(node, ast.Call))
        return sorted({(call.lineno, str(change)) for call, scope in calls for change in self._changes(call, scope)})

    def _changes(self, call: ast.Call, scope: Scope) -> Iterator[Change]:
        """A method is known by its name and arguments alone, so its owner may turn out to be no Tensor."""
        if meanings := scope.meanings(call.func):
            for name in meanings:
                if isinstance(name, str) and root_of(name) in ROOTS:
                    yield from self._by_call.get(_short(name), ())
        elif isinstance(call.func, ast.Attribute) and not is_foreign(call.func.value, scope):
            is_plain = any(keyword.arg in ("axis", "keepdims") for keyword in call.keywords)
            form = f"x.{called_name(call)}({','.join('_' * len(call.args))})"
            yield from () if is_plain else self._by_call.get(form, ())


def _short(name: str) -> str:
    return re.sub(r"^ops\.(operations|functional|composite|function)\.", "ops.", name.partition(".")[2])


def is_foreign(owner: ast.expr, scope: Scope) -> bool:
    """Whether `owner` plainly comes from NumPy or another library."""
    while isinstance(owner, ast.Subscript):
        owner = owner.value
    if not isinstance(owner, ast.Call):
        return False
    libraries = {root_of(name) for name in scope.meanings(owner.func) if isinstance(name, str)}
    if called_name(owner) in ("asnumpy", "numpy") or libraries - set(ROOTS):
        return True
    return isinstance(owner.func, ast.Attribute) and is_foreign(owner.func.value, scope)
