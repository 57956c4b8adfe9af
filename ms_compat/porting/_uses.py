"""Finding the MindSpore names that a file uses, through imports, assignments and the project's other modules."""

from __future__ import annotations

import ast
import builtins
import collections
import dataclasses
import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from ms_compat._project._notebook import Notebook, is_notebook
from ms_compat.porting._source import FAULTS, IMPORTERS, ROOTS, Source, called_name, read_source, root_of

Meaning = str | Path
"""What a name stands for: a dotted name from any library, or a module of the project."""

_MAX_MEANINGS = 256
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = {*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp}
_LISTED = {ast.Import, ast.ImportFrom, ast.Attribute, ast.Call}
_BINDERS = {*_SCOPES, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.NamedExpr, ast.ExceptHandler}
_BINDERS |= {ast.MatchAs, ast.MatchStar, ast.Global}


@dataclasses.dataclass(frozen=True)
class Use:
    name: str
    line: int
    node: ast.AST
    modules: int = 0
    """How many of its leading parts must be modules that can be imported."""


@dataclasses.dataclass(eq=False)
class Scope:
    """Order is ignored: a name means all that it is ever bound to here."""

    project: Project
    file: Path
    parent: Scope | None = None
    is_class: bool = False
    bindings: dict[str, list[Callable[[], list[Meaning]]]] = dataclasses.field(default_factory=dict)
    starred: list[Meaning] = dataclasses.field(default_factory=list)
    stores: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    assigned: dict[str, list[ast.expr]] = dataclasses.field(default_factory=dict)

    def values_of(self, name: str) -> list[tuple[ast.expr, Scope]]:
        """All that a variable is assigned. Nothing, if it is also bound otherwise, as by a loop or as a parameter."""
        if name not in self.bindings:
            return self.parent.values_of(name) if self.parent else []
        values = self.assigned.get(name, [])
        return [(value, self) for value in values] if len(values) == self.stores[name] else []

    def look_up(self, name: str) -> list[Meaning]:
        return self.project.answer(self, name)

    def resolve(self, name: str) -> list[Meaning]:
        """The work of `look_up`."""
        if name in self.bindings:
            found = dict.fromkeys(meaning for bound in self.bindings[name] for meaning in bound())
            return list(found)[:_MAX_MEANINGS]
        if self.parent is not None:
            return self.parent.look_up(name)
        offered = dict.fromkeys(meaning for module in self.starred for meaning in self.project.member(module, name))
        return [meaning for meaning in offered if isinstance(meaning, Path) or self.project.exists(meaning)]

    def meanings(self, node: ast.AST) -> list[Meaning]:
        match node:
            case ast.Name(name):
                return self.look_up(name)
            case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
                return [found for meaning in self.meanings(owner) for found in self.project.member(meaning, name)]
            case ast.Call(_, [ast.Constant(str(module))]) if called_name(node) == "import_module":
                return [module]
        return []

    def module(self, name: str | None, level: int = 0) -> Meaning:
        """A module is the project's if it lies beside the file, or beside a folder above it."""
        if level or root_of(name) not in ROOTS:
            for folder in self.file.parents[level - 1 : level] if level else self.file.parents:
                if found := _module_at(folder.joinpath(*(name or "").split("."))):
                    return found
        return "." * level + (name or "")

    def bind(self, node: ast.AST) -> None:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    module = alias.name if alias.asname else root_of(alias.name)
                    self._add(alias.asname or module, functools.partial(list, [self.module(module)]))
            case ast.ImportFrom(name, aliases, level):
                source = self.module(name, level)
                for alias in aliases:
                    if alias.name == "*":
                        self.starred.append(source)
                    else:
                        self._add(
                            alias.asname or alias.name, functools.partial(self.project.member, source, alias.name)
                        )
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                self._assign(target, value)
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(_, str(name)):
                self.bindings.setdefault(name, [])
                self.stores[name] += 1
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.bindings.setdefault(name, [])
            case ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
                self.bindings.setdefault(name, [])
            case ast.Global(names) if self.parent is not None:
                self.parent.bind(node)
                for name in names:
                    self.parent.stores[name] += 1
                    self.parent._add(name, functools.partial(self.look_up, name))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name) and isinstance(value, ast.Name | ast.Attribute | ast.Call):
            self._add(target.id, functools.partial(self.meanings, value))
            self.assigned.setdefault(target.id, []).append(value)
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            for pair in zip(target.elts, value.elts, strict=True):
                self._assign(*pair)

    def _add(self, name: str, meanings: Callable[[], list[Meaning]]) -> None:
        self.bindings.setdefault(name, []).append(meanings)


@dataclasses.dataclass
class Module:
    top: Scope
    tree: ast.Module
    line_count: int
    nodes: list[tuple[ast.AST, Scope]] = dataclasses.field(default_factory=list)
    """The imports, attributes and calls, each with the scope that it is evaluated in."""
    names: list[tuple[ast.Name, Scope]] = dataclasses.field(default_factory=list)
    """The plain names that are read."""
    classes: list[ast.ClassDef] = dataclasses.field(default_factory=list)
    notebook: Notebook | None = None

    def place(self, line: int) -> tuple[int | None, int]:
        """The cell, if this is a notebook, and the line as its author counts it."""
        return self.notebook.place(line) if self.notebook else (None, line)

    def scan(self) -> None:
        pending: list[tuple[ast.AST, Scope]] = [(self.tree, self.top)]
        while pending:
            node, scope = pending.pop()
            kind = type(node)
            if isinstance(node, ast.Name):
                if isinstance(node.ctx, ast.Load):
                    self.names.append((node, scope))
                else:
                    scope.bind(node)
                continue
            if kind in _BINDERS:
                scope.bind(node)
            if kind in _LISTED:
                self.nodes.append((node, scope))
            if isinstance(node, ast.ClassDef):
                self.classes.append(node)
            if kind in _SCOPES:
                pending += _parts_of_scope(node, scope)
            elif kind is not ast.Constant:
                pending += [(child, scope) for child in ast.iter_child_nodes(node) if child._fields]

    def uses(self) -> Iterator[Use]:
        for node, scope in self.nodes:
            yield from _uses_in(node, scope)
        if self.top.starred and all(isinstance(x, str) and root_of(x) in ROOTS for x in self.top.starred):
            yield from self._starred_uses()

    def _starred_uses(self) -> Iterator[Use]:
        """After `from mindspore.x import *`, a name that nothing else explains was meant to come from there."""
        scopes = {self.top, *(scope for _, scope in self.names)}
        explained = {*dir(builtins), *(name for scope in scopes for name in scope.bindings)}
        for node, _ in self.names:
            if node.id not in explained and not node.id.startswith("_"):
                for name in self.top.look_up(node.id) or [f"{self.top.starred[0]}.{node.id}"]:
                    yield Use(str(name), node.lineno, node)


def _parts_of_scope(node: ast.AST, outer: Scope) -> Iterator[tuple[ast.AST, Scope]]:
    """Defaults, annotations, decorators and bases are evaluated outside."""
    inner = Scope(outer.project, outer.file, outer.parent if outer.is_class else outer, isinstance(node, ast.ClassDef))
    inner.bindings.update({parameter.name: [] for parameter in getattr(node, "type_params", ())})
    outside = [*getattr(node, "decorator_list", ()), *getattr(node, "bases", ()), getattr(node, "returns", None)]
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.arguments):
            for argument in ast.iter_child_nodes(child):
                if isinstance(argument, ast.arg):
                    inner.bind(argument)
                yield argument, outer
        else:
            yield child, outer if child in outside else inner


class Project:
    """The modules that have been looked into."""

    def __init__(self, exists: Callable[[str], bool]) -> None:
        self.exists = exists
        self._known: dict[tuple[Scope, str], list[Meaning]] = {}
        self._so_far: dict[tuple[Scope, str], list[Meaning]] = {}
        """What the present question has found of names that lead back to themselves, which may not be all."""
        self._circles = 0
        self._scopes: dict[Path, Scope | None] = {}
        self._read_early: dict[Path, Module] = {}

    def take(self, file: Path) -> Module:
        path = file.resolve()
        return self._read_early.pop(path, None) or self._read(path)

    def answer(self, scope: Scope, name: str) -> list[Meaning]:
        """One question visits each name once, however they refer to each other. A whole answer serves later ones."""
        key = scope, name
        if key in self._known:
            return self._known[key]
        if key in self._so_far:
            self._circles += 1
            return self._so_far[key]
        is_outermost, circles, self._so_far[key] = not self._so_far, self._circles, []
        try:
            found = self._so_far[key] = scope.resolve(name)
        finally:
            if is_outermost:
                self._so_far.clear()
        if scope.parent is None and (is_outermost or circles == self._circles):
            self._known[key] = found
        return found

    def member(self, owner: Meaning, name: str) -> list[Meaning]:
        if isinstance(owner, str):
            return [f"{owner}.{name}"]
        if owner not in self._scopes:
            try:
                self._read_early[owner] = self._read(owner)
            except FAULTS:
                self._scopes[owner] = None
        if (scope := self._scopes[owner]) and (found := scope.look_up(name)):
            return found
        submodule = _module_at(owner.with_name(name)) if owner.name == "__init__.py" and name.isidentifier() else None
        return [submodule] if submodule else []

    def _read(self, file: Path) -> Module:
        book = Notebook(file) if is_notebook(file) else None
        source = Source(book.text.encode() if book else read_source(file))
        module = Module(
            Scope(self, file), source.tree, source.line_count - len(book.code if book else ()), notebook=book
        )
        module.scan()
        self._scopes[file] = module.top
        return module


def _uses_in(node: ast.AST, scope: Scope) -> Iterator[Use]:
    match node:
        case ast.Import(aliases):
            found = [Use(alias.name, alias.lineno, node, alias.name.count(".") + 1) for alias in aliases]
        case ast.ImportFrom(str(module), aliases, 0):
            depth = module.count(".") + 1
            found = [Use(f"{module}.{alias.name}".removesuffix(".*"), alias.lineno, node, depth) for alias in aliases]
        case ast.Call(_, [ast.Constant(str(module)), *_]) if called_name(node) in IMPORTERS[:2]:
            found = [Use(module, node.lineno, node, module.count(".") + 1)]
        case ast.Attribute(_, _, ast.Load()) | ast.Call(ast.Name("getattr")):
            found = [Use(name, node.lineno, node) for name in scope.meanings(node) if isinstance(name, str)]
        case _:
            found = []
    return (use for use in found if root_of(use.name) in ROOTS)


def _module_at(stem: Path) -> Path | None:
    """A folder with no `__init__.py` is a package all the same."""
    plain = Path(f"{stem}.py")
    return plain if plain.is_file() else stem / "__init__.py" if stem.is_dir() else None
