"""Making one file import ms_compat. Only the bytes that must change are touched."""

import ast
import re
from collections.abc import Iterator

from ms_compat.porting._source import IMPORTERS, ROOTS, Source, called_name, root_of

Edit = tuple[int, int, bytes]

_THEIRS, _OURS = b"mindspore", b"ms_compat"
_LOOKED_UP_BY_NAME = ("version", "distribution", "metadata", "get_distribution", "require")


def rewrite(source: Source, api: str | None) -> bytes:
    data = source.data
    for start, end, text in sorted(edits(source, api), reverse=True):
        data = data[:start] + text + data[end:]
    return data


def edits(source: Source, api: str | None) -> list[Edit]:
    renamed = [edit for node in ast.walk(source.tree) for edit in _renamed(node, source)]
    return [*renamed, *(_pinned(source, api) if api else ())]


def left_alone(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that ask for MindSpore by name in a way that no rewrite can serve."""
    for node in ast.walk(source.tree):
        match node:
            case ast.Call(_, [ast.Constant("mindspore")]) if called_name(node) in _LOOKED_UP_BY_NAME:
                yield node.lineno, "this asks for the installed package 'mindspore'. Use ms_compat.__version__"
            case ast.Subscript(ast.Attribute(_, "modules"), ast.Constant(str(name))) if root_of(name) == "mindspore":
                yield node.lineno, f"sys.modules will not hold {name!r}"


def _renamed(node: ast.AST, source: Source) -> Iterator[Edit]:
    def first_mention(within: ast.stmt | ast.expr | ast.alias) -> Iterator[Edit]:
        if (start := source.data.find(_THEIRS, *source.span(within))) >= 0:
            yield start, start + len(_THEIRS), _OURS

    match node:
        case ast.Import(aliases):
            for alias in aliases:
                if root_of(alias.name) == "mindspore":
                    yield from first_mention(alias)
                    if alias.asname is None:  # the rest of the file still says `mindspore`
                        end = source.span(alias)[1]
                        yield end, end, (b", ms_compat" if "." in alias.name else b"") + b" as mindspore"
        case ast.ImportFrom(module, _, 0) if root_of(module) == "mindspore":
            yield from first_mention(node)
        case ast.Call(_, [name, *_]) if called_name(node) in IMPORTERS and root_of(_leading_text(name)) == "mindspore":
            yield from first_mention(name)


def _leading_text(node: ast.expr) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr([first, *_]) | ast.BinOp(first) | ast.Call(ast.Attribute(first, "format")):
            return text if "." in (text := _leading_text(first)) else ""
    return ""


def _imports_us(node: ast.AST) -> bool:
    match node:
        case ast.Import(aliases):
            return any(root_of(alias.name) in ROOTS for alias in aliases)
        case ast.ImportFrom(module, _, 0):
            return root_of(module) in ROOTS
        case ast.Call(_, [name, *_]) if called_name(node) in IMPORTERS:
            return root_of(_leading_text(name)) in ROOTS
    return False


def _pinned(source: Source, api: str) -> Iterator[Edit]:
    """Call `set_api` before the first statement that imports us, or correct the call that is there."""
    for statement in source.tree.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("ms_compat"), "set_api"), [ast.Constant(pinned) as given])):
                if pinned != api:
                    yield *source.span(given), f'"{api}"'.encode()
                return
    first = next((statement for statement in source.tree.body if any(map(_imports_us, ast.walk(statement)))), None)
    if first is not None:
        decorators = getattr(first, "decorator_list", None)
        start = source.offset(decorators[0].lineno, 0) if decorators else source.span(first)[0]
        line_end = re.search(rb"\r\n?|\n", source.data[start:]) or re.search(rb"\r\n?|\n", source.data)
        lines = (b"import ms_compat", f'ms_compat.set_api("{api}")'.encode())
        yield start, start, b"".join(line + (line_end[0] if line_end else b"\n") for line in lines)
