"""Finding the definition that a code object came from."""

from __future__ import annotations
import __future__

import ast
import copy
import dis
import functools
import linecache
import os
import time
import warnings
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

_STARTED = time.time()
_LAYOUT = frozenset(["COPY_FREE_VARS", "EXTENDED_ARG", "NOP", "PUSH_NULL"])
"""Instructions that depend on the rest of the file, and not on what a function does."""


class Definition(NamedTuple):
    function: ast.FunctionDef
    """Without its decorators and defaults, which have been evaluated. A lambda has the form of a `def`."""
    class_name: str
    """That of the innermost class around it, which its private names carry."""


def find(code: CodeType, namespace: dict[str, Any]) -> Definition | None:
    """The source of `code`, in a file or a notebook's cell. That of a function edited since its import is lost."""
    is_timed = code.co_filename.startswith("<timed ")
    texts = _timed_cells(namespace) if is_timed else ["".join(linecache.getlines(code.co_filename, namespace))]
    named = [found for text in texts for found in _definitions(text).get(code.co_name, [])]
    for line, node, class_name in sorted(named, key=lambda found: abs(found[0] - code.co_firstlineno)):
        definition = Definition(_bare(node, line, code), class_name)
        if _outline(compile_alone(definition, code, code.co_freevars)) == _outline(code):
            return definition
    # An import hook may have changed the code on its way from an unchanged file.
    in_place = [found for found in named if found[0] == code.co_firstlineno]
    if len(in_place) == 1 and os.path.isfile(code.co_filename) and os.path.getmtime(code.co_filename) < _STARTED:
        line, node, class_name = in_place[0]
        return Definition(_bare(node, line, code), class_name)
    return None


def _timed_cells(namespace: dict[str, Any]) -> Iterator[str]:
    """IPython keeps no lines for the body of `%%time`. Its history has them, as an argument of the magic's call."""
    for entry in reversed(namespace.get("_ih", ())):
        if entry.lstrip().startswith("get_ipython().run_cell_magic('time'"):
            call: Any = ast.parse(entry.strip(), mode="eval").body
            yield namespace["get_ipython"]().transform_cell(call.args[-1].value)


def compile_alone(definition: Definition, like: CodeType, free_names: Sequence[str]) -> CodeType:
    """The code of `definition`, in the file of `like`, with `free_names` taken from a closure."""
    module = ast.parse("def scope():\n class Scope: pass")
    scope: Any = module.body[0]
    scope.args.args = [ast.arg(name) for name in free_names if name != "__class__"]
    scope.body[0].name = f"___{definition.class_name}"  # it mangles as the real name does, and hides no global
    scope.body[0].body = [definition.function]
    flags = like.co_flags & __future__.annotations.compiler_flag
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they were given when the file was imported
        code = compile(ast.fix_missing_locations(module), like.co_filename, "exec", flags, dont_inherit=True)
    for _ in range(3):
        code = nested(code)[-1]
    return code


def nested(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> dict[str, list[tuple[int, Any, str]]]:
    """The first line, the node and the class of each function in a file, by name."""

    def walk(parent: ast.AST, class_name: str) -> Iterator[tuple[Any, str]]:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                yield node, class_name
            yield from walk(node, node.name if isinstance(node, ast.ClassDef) else class_name)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = ast.parse(text)
    except SyntaxError:  # the file is being edited
        return {}
    found: dict[str, list[tuple[int, Any, str]]] = {}
    for node, class_name in walk(module, ""):
        line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        found.setdefault(getattr(node, "name", "<lambda>"), []).append((line, node, class_name))
    return found


def _bare(node: Any, first_line: int, code: CodeType) -> ast.FunctionDef:
    node = copy.deepcopy(node)
    function: Any = ast.copy_location(ast.parse("@None\ndef f(): pass").body[0], node)
    function.name, function.args = code.co_name, node.args
    function.body = [ast.copy_location(ast.Return(node.body), node.body)] if isinstance(node, ast.Lambda) else node.body
    function.args.defaults, function.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    function.decorator_list[0].lineno = function.decorator_list[0].end_lineno = first_line  # debuggers look for it
    return ast.increment_lineno(function, code.co_firstlineno - first_line)


def _outline(code: CodeType) -> list[Any]:
    """What two compilations of one function share."""
    outline: list[Any] = [code.co_varnames]
    for instruction in dis.get_instructions(code):
        verb, operand = instruction.opname.replace("METHOD", "ATTR"), instruction.argval
        if isinstance(operand, CodeType):
            outline.append(_outline(operand))
        elif verb not in _LAYOUT and "CALL" not in verb and not (isinstance(operand, str) and "<locals>" in operand):
            outline.append((verb, None if instruction.opcode in dis.hasjrel + dis.hasjabs else operand))
    return outline
