"""Finding the MindSpore names that a file uses, through imports, assignments and the project's other modules."""

from __future__ import annotations

import ast
import dataclasses
import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from ms_compat.porting._source import FAULTS, IMPORTERS, ROOTS, Source, called_name, read_source, root_of

Meaning = str | Path
"""What a name stands for: a dotted name from any library, or a module of the project."""

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*_FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclasses.dataclass(frozen=True)
class Use:
    name: str
    line: int
    modules: int = 0
    """How many of its leading parts must be modules that can be imported."""


@dataclasses.dataclass
class Scope:
    """Order is ignored: a name means all that it is ever bound to here."""

    project: Project
    file: Path
    parent: Scope | None = None
    is_class: bool = False
    bindings: dict[str, list[Callable[[], list[Meaning]]]] = dataclasses.field(default_factory=dict)
    starred: list[Meaning] = dataclasses.field(default_factory=list)
    _resolving: set[str] = dataclasses.field(default_factory=set)

    def look_up(self, name: str) -> list[Meaning]:
        if name in self._resolving:
            return []
        self._resolving.add(name)
        try:
            if name in self.bindings:
                return list(dict.fromkeys(meaning for bound in self.bindings[name] for meaning in bound()))
            if self.parent is not None:
                return self.parent.look_up(name)
            found = [meaning for module in self.starred for meaning in self.project.member(module, name)]
            return [meaning for meaning in found if isinstance(meaning, Path) or self.project.exists(meaning)]
        finally:
            self._resolving.remove(name)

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
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                self.bindings.setdefault(name, [])

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Name) and isinstance(value, ast.Name | ast.Attribute | ast.Call):
            self._add(target.id, functools.partial(self.meanings, value))
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            for pair in zip(target.elts, value.elts, strict=True):
                self._assign(*pair)

    def _add(self, name: str, meanings: Callable[[], list[Meaning]]) -> None:
        self.bindings.setdefault(name, []).append(meanings)


class Project:
    """The top-level scopes of the modules that have been looked into."""

    def __init__(self, exists: Callable[[str], bool]) -> None:
        self.exists = exists
        self._modules: dict[Path, Scope | None] = {}

    def member(self, owner: Meaning, name: str) -> list[Meaning]:
        if isinstance(owner, str):
            return [f"{owner}.{name}"]
        if owner not in self._modules:
            try:
                self.scoped_nodes(owner, Source(read_source(owner)).tree)
            except FAULTS:
                self._modules[owner] = None
        scope = self._modules[owner]
        submodule = _module_at(owner.with_name(name)) if owner.name == "__init__.py" and name.isidentifier() else None
        return (scope.look_up(name) if scope else []) or ([submodule] if submodule else [])

    def scoped_nodes(self, file: Path, tree: ast.Module) -> list[tuple[ast.AST, Scope]]:
        """The imports, attributes and calls in a file, each with the scope that it is evaluated in."""
        top = self._modules[file] = Scope(self, file)
        pending: list[tuple[ast.AST, Scope]] = [(tree, top)]
        nodes: list[tuple[ast.AST, Scope]] = []
        while pending:
            node, scope = pending.pop()
            scope.bind(node)
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Attribute | ast.Call):
                nodes.append((node, scope))
            if not isinstance(node, _SCOPES):
                pending.extend((child, scope) for child in ast.iter_child_nodes(node))
                continue
            inner = Scope(self, file, scope.parent if scope.is_class else scope, isinstance(node, ast.ClassDef))
            if isinstance(node, _FUNCTIONS):
                for argument in ast.iter_child_nodes(node.args):
                    if isinstance(argument, ast.arg):
                        inner.bind(argument)
                        pending.extend((annotation, scope) for annotation in ast.iter_child_nodes(argument))
                    else:
                        pending.append((argument, scope))
            outer = [*getattr(node, "decorator_list", ()), *getattr(node, "bases", ()), getattr(node, "returns", None)]
            children = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.arguments))
            pending.extend((child, scope if child in outer else inner) for child in children)
        return nodes


def uses_in(node: ast.AST, scope: Scope) -> Iterator[Use]:
    match node:
        case ast.Import(aliases):
            found = [Use(alias.name, alias.lineno, alias.name.count(".") + 1) for alias in aliases]
        case ast.ImportFrom(str(module), aliases, 0):
            depth = module.count(".") + 1
            found = [Use(f"{module}.{alias.name}".removesuffix(".*"), alias.lineno, depth) for alias in aliases]
        case ast.Call(_, [ast.Constant(str(module)), *_]) if called_name(node) in IMPORTERS[:2]:
            found = [Use(module, node.lineno, module.count(".") + 1)]
        case ast.Attribute(_, _, ast.Load()) | ast.Call(ast.Name("getattr")):
            found = [Use(name, node.lineno) for name in scope.meanings(node) if isinstance(name, str)]
        case _:
            found = []
    return (use for use in found if root_of(use.name) in ROOTS)


def _module_at(stem: Path) -> Path | None:
    """A folder with no `__init__.py` is a package all the same."""
    plain = Path(f"{stem}.py")
    return plain if plain.is_file() else stem / "__init__.py" if stem.is_dir() else None
