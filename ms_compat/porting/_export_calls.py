"""The calls of `mindspore.export` that may fail. They end many a script, so `check` tells of them before it trains."""

import ast

from ms_compat.porting._source import ROOTS, root_of
from ms_compat.porting._uses import Module, Scope

_MINDIR = (
    "export writes MindIR for networks of the common operators, with no branch on a tensor's values. Try"
    " `ms-compat export MODULE:FACTORY --input SHAPE -o net.mindir` before a long run"
)
_BY_FORMAT = {"MINDIR": _MINDIR, "AIR": "export cannot write AIR, and raises. Use 'MINDIR' or 'ONNX'"}


def export_notes(module: Module) -> list[tuple[int, str]]:
    """Each line with such a call, and what to know. A format that is not spelled out may be MindIR."""
    notes = []
    for node, scope in module.nodes:
        if isinstance(node, ast.Call) and _is_export(node.func, scope):
            given = next((keyword.value for keyword in node.keywords if keyword.arg == "file_format"), None)
            if note := _BY_FORMAT.get(str(given.value)) if isinstance(given, ast.Constant) else _MINDIR:
                notes.append((node.lineno, note))
    return sorted(notes)


def _is_export(function: ast.expr, scope: Scope) -> bool:
    names = (name for name in scope.meanings(function) if isinstance(name, str) and root_of(name) in ROOTS)
    return any(name.partition(".")[2] in ("export", "train.export", "train.serialization.export") for name in names)
