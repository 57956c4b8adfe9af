"""The arguments that a function or a class refuses, read from our own source.

A refusal is a call of `checks.unsupported` or `checks.absent`, a look-up in a table of settings, or an `if` on the
arguments that raises NotImplementedError. To try one on some values, it is run apart from the rest of its function.
"""

from __future__ import annotations

import ast
import contextlib
import copy
import dataclasses
import functools
import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from ms_compat._core import checks, naming, options

UNKNOWN: Any = object()
"""Stands for an argument that is no literal."""

_CHECKS = (checks.unsupported, checks.absent, options.checked, options.known)


@dataclasses.dataclass(frozen=True)
class Refusal:
    arguments: tuple[str, ...]
    """The parameters that it reads, by the caller's names. One of them may be the function's `**kwargs`."""
    statement: ast.stmt
    """The check, with the conditions and loops around it."""
    function: FunctionType
    """Where it stands. That may be a function that the arguments are passed on to."""
    names: Mapping[str, str]
    """The caller's name for each variable of the statement that holds an argument."""
    constants: Mapping[str, Any]
    """The other parameters of `function`, where their values are known."""
    is_certain: bool
    """Whether every call reaches it, with the arguments as they were given."""

    def __str__(self) -> str:
        return ast.unparse(self.statement)

    def error(self, values: Mapping[str, Any]) -> Exception | None:
        """What it raises for these arguments, if that says that we lack something."""
        known = {**self.constants, **{ours: values[name] for ours, name in self.names.items() if name in values}}
        if not self.is_certain or not _inputs(self.statement, self.function) <= known.keys():
            return None
        try:
            code = compile(ast.Module([self.statement], []), "<refusal>", "exec")
            exec(code, {**self.function.__globals__, **copy.deepcopy(known)})
        except Exception as error:
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            if isinstance(error, NotImplementedError) or frame.f_code is options.known.__code__:
                return error
        return None


def refusals(api: object) -> Sequence[Refusal]:
    """Those of a function, a method or a class's constructor, and of what it passes its arguments on to."""
    function = _body(api)
    return () if function is None else _refusals(function)


def refused(api: object, args: Sequence[Any], kwargs: Mapping[str, Any], is_whole: bool = True) -> list[Exception]:
    """The errors for a call. Unless it `is_whole`, there are more arguments, so no default can be counted on."""
    if (function := _body(api)) is None or not _refusals(function):
        return []
    aliases = getattr(api.__init__ if isinstance(api, type) else api, "keyword_aliases", {})  # type: ignore[misc]
    try:
        bound = inspect.signature(function).bind_partial(
            *[UNKNOWN] * isinstance(api, type), *args, **{aliases.get(key, key): kwargs[key] for key in kwargs}
        )
    except TypeError:
        return []
    rest = inspect.getfullargspec(function).varkw or ""
    given, settings = set(bound.arguments), bound.arguments.pop(rest, {})
    if is_whole:
        bound.apply_defaults()
    values = {name: value for name, value in bound.arguments.items() if value is not UNKNOWN}
    errors = {}
    for refusal in _refusals(function):
        for setting in [{key: value} for key, value in settings.items()] or [{}]:
            error = refusal.error({**values, rest: setting}) if given.intersection(refusal.arguments) else None
            is_guess = rest in refusal.arguments and any(value is UNKNOWN for value in setting.values())
            if error is not None and not (is_guess and isinstance(error, NotImplementedError)):
                errors[str(error)] = error
    return list(errors.values())


def _body(api: Any) -> FunctionType | None:
    function = inspect.unwrap(api.__init__ if isinstance(api, type) else api)  # type: ignore[misc]
    is_ours = isinstance(function, FunctionType) and naming.own_name(function.__module__).startswith(naming.OURS)
    return function if is_ours and function not in _CHECKS else None


_found: dict[FunctionType, list[Refusal]] = {}


def _refusals(function: FunctionType) -> list[Refusal]:
    if function not in _found:
        _found[function] = []  # for a function that leads back to itself
        _found[function] = list(_search(function))
    return _found[function]


def _search(function: FunctionType) -> Iterator[Refusal]:
    code = function.__code__
    if (definition := _definitions(code.co_filename).get(code.co_firstlineno)) is None:
        return
    parameters = set(inspect.signature(function).parameters) - {"self", "cls"}
    intact, is_reached = set(parameters), True
    for statement in definition.body:
        for check in _checks_in(statement, function, parameters):
            if read := sorted(_inputs(check, function) & parameters):
                names = {name: name for name in read}
                yield Refusal(tuple(read), check, function, names, {}, is_reached and intact.issuperset(read))
        is_straight = isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return)
        nodes = list(ast.walk(statement))
        is_straight &= not any(isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda) for node in nodes)
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            yield from _passed_on(call, function, intact, is_reached and is_straight)
        intact -= _variables(statement, ast.Store)
        is_reached &= not any(isinstance(node, ast.Return) for node in nodes)


def _checks_in(statement: ast.stmt, function: FunctionType, parameters: set[str]) -> Iterator[ast.stmt]:
    """Each refusal in `statement`, as a statement that does nothing else."""

    def like(node: ast.stmt) -> ast.stmt:
        return ast.fix_missing_locations(ast.copy_location(node, statement))

    def within(block: list[ast.stmt]) -> Iterator[ast.stmt]:
        for inner in block:
            yield from _checks_in(inner, function, parameters)
            if any(isinstance(node, ast.Return | ast.Continue | ast.Break) for node in ast.walk(inner)):
                return

    def calls(node: ast.AST) -> Iterator[ast.stmt]:
        for call in ast.walk(node):
            if isinstance(call, ast.Call) and any(_resolved(call.func, function) is check for check in _CHECKS):
                yield like(ast.Expr(call))

    match statement:
        case ast.If(test, [ast.Raise(ast.Call(ast.Name("NotImplementedError"))) as refusal]):
            if _inputs(test, function) <= parameters:
                yield like(ast.If(test, [refusal], []))
        case ast.If(test, body, others):
            yield from calls(test)
            yield from (like(ast.If(test, [check], [])) for check in within(body))
            yield from (like(ast.If(ast.UnaryOp(ast.Not(), test), [check], [])) for check in within(others))
        case ast.For(target, items, body):
            yield from (like(ast.For(target, items, [check], [])) for check in within(body))
        case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.Return():
            yield from calls(statement)


def _passed_on(call: ast.Call, function: FunctionType, intact: set[str], is_certain: bool) -> Iterator[Refusal]:
    """The refusals of what `call` calls, where they read arguments of `function`."""
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if not any(isinstance(node, ast.Name) and node.id in intact for node in (*call.args, *keywords.values())):
        return
    callee = _resolved(call.func, function)
    if (body := _body(callee)) is None or any(isinstance(node, ast.Starred) for node in call.args):
        return
    is_bound = isinstance(callee, type) or ast.unparse(call.func).startswith(("self.", "super()."))
    try:
        bound = inspect.signature(body).bind_partial(*[UNKNOWN] * is_bound, *call.args, **keywords)
    except TypeError:
        return
    names = {name: x.id for name, x in bound.arguments.items() if isinstance(x, ast.Name) and x.id in intact}
    if len(keywords) == len(call.keywords):
        bound.apply_defaults()
    values = {name: literal(x) if isinstance(x, ast.expr) else x for name, x in bound.arguments.items()}
    for refusal in _refusals(body):
        if passed := {ours: names[name] for ours, name in refusal.names.items() if name in names}:
            fixed = {ours: values.get(name, UNKNOWN) for ours, name in refusal.names.items()}
            yield dataclasses.replace(
                refusal,
                arguments=tuple(sorted(set(passed.values()))),
                names=passed,
                constants={**refusal.constants, **{name: x for name, x in fixed.items() if x is not UNKNOWN}},
                is_certain=is_certain and refusal.is_certain,
            )


def literal(node: ast.expr) -> Any:
    with contextlib.suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return UNKNOWN


def _resolved(node: ast.expr, function: FunctionType) -> Callable[..., Any] | None:
    """What a dotted name in `function` stands for. `self` and `super()` go by the class that defines it."""
    owner: Any = function.__globals__.get(function.__qualname__.partition(".")[0])
    match node:
        case ast.Name("self"):
            return owner
        case ast.Name(name) if name not in function.__code__.co_varnames:
            return function.__globals__.get(name)
        case ast.Attribute(ast.Call(ast.Name("super")), name) if isinstance(owner, type):
            return getattr(super(owner, owner), name, None)
        case ast.Attribute(value, name):
            return inspect.getattr_static(_resolved(value, function), name, None)
    return None


def _variables(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, use)}


def _inputs(node: ast.AST, function: FunctionType) -> set[str]:
    """The variables of `function` that `node` needs."""
    code = function.__code__
    own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
    return (_variables(node, ast.Load) - _variables(node, ast.Store)) & own


@functools.cache
def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    """By first line. A function that Python generated, as for a dataclass, has no file."""
    nodes = ast.walk(ast.parse(Path(file).read_bytes())) if file.endswith(".py") else ()
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {node.decorator_list[0].lineno if node.decorator_list else node.lineno: node for node in functions}
