"""A network as data: functions, made of blocks of statements."""

from __future__ import annotations

import ast
import dataclasses
import enum
import functools
import uuid
from collections.abc import Iterator, Mapping
from typing import Any

from ms_compat.nn import Cell
from ms_compat.rewrite import _syntax
from ms_compat.rewrite._names import Namer, identifier, stem
from ms_compat.rewrite._source import Source
from ms_compat.rewrite.scoped_value import ScopedValue


class NodeType(enum.Enum):
    """What a node does."""

    Unknown = 0
    CallCell = 1
    CallPrimitive = 2
    CallModule = 3
    CallFunction = 4
    CallMethod = 5
    Python = 6
    Input = 7
    Output = 8
    Tree = 9
    CellContainer = 10
    MathOps = 11
    ControlFlow = 12


@dataclasses.dataclass(eq=False, repr=False)
class Statement:
    """One node. Its code is `syntax`, with `targets`, `args` and `kwargs` put in."""

    kind: NodeType
    name: str
    targets: list[ScopedValue] = dataclasses.field(default_factory=list)
    args: list[ScopedValue] = dataclasses.field(default_factory=list)
    kwargs: dict[str, ScopedValue] = dataclasses.field(default_factory=dict)
    instance: Any = None
    syntax: Any = None
    """The whole of a Python node, the kind of an input, or the form of any other. None in a call that a user made."""
    callee: ast.expr | None = None
    unpacks: bool = False
    """The targets form a tuple, even if there is only one."""
    inner: Function | None = None
    """The `construct` or the method that is called."""
    body: Block | None = None
    """The statements under an `if` or a loop, or the members of a container."""
    follows: Statement | None = None
    """For an `else`, its `if`."""
    index: int | None = None
    """For a member, its place in the original container."""
    made: type | None = None
    """The class of a Primitive that is made at run time."""
    condition: ast.expr | None = None
    """For an `if`, the test as it was written."""
    home: Function | None = None
    """Where it was parsed."""
    awaits: bool = False
    """It reads a variable that a later edit has to set."""
    block: Block | None = None
    attributes: dict[str, Any] = dataclasses.field(default_factory=dict)

    @functools.cached_property
    def reads(self) -> list[str]:
        """In the order of the arguments, and without those of `body`."""
        if self.kind is NodeType.Python:
            return _syntax.read_by(self.syntax)
        found = [] if self.callee is None else _syntax.read_by(self.callee)
        found += [name for value in (*self.args, *self.kwargs.values()) for name in _syntax.read_by_value(value)]
        return found + [target.scope.partition(".")[0] for target in self.targets if target.scope]

    @functools.cached_property
    def writes(self) -> list[str]:
        if self.kind is NodeType.Python:
            return _syntax.written_by(self.syntax)
        return _syntax.written_by(self.syntax.target) if isinstance(self.syntax, ast.For) else [*map(str, self.targets)]

    def update(self, **fields: Any) -> None:
        """The way to change a field that `reads` or `writes` depends on."""
        vars(self).update(fields)
        vars(self).pop("reads", None)
        vars(self).pop("writes", None)

    def rename(self, names: Mapping[str, str], targets_too: bool = False) -> None:
        """Read other variables. A Python node also writes to them."""
        self.update(
            args=[_syntax.renamed_value(value, names) for value in self.args],
            kwargs={key: _syntax.renamed_value(value, names) for key, value in self.kwargs.items()},
            targets=[_syntax.renamed_value(x, names) if x.scope or targets_too else x for x in self.targets],
            callee=self.callee and _syntax.renamed(self.callee, names),
            syntax=_syntax.renamed(self.syntax, names) if self.kind is NodeType.Python else self.syntax,
        )

    @property
    def place(self) -> Block:
        if self.block is None:
            raise RuntimeError(f"The node {self.name!r} is not in a tree.")
        return self.block

    @property
    def position(self) -> int:
        return self.place.statements.index(self)

    @property
    def contents(self) -> Block | None:
        return self.inner.block if self.inner else self.body

    @property
    def branch(self) -> list[Statement]:
        """The statements that this one runs in its own function."""
        return self.body.statements if self.body and self.kind is NodeType.ControlFlow else []

    @property
    def is_loop(self) -> bool:
        return self.kind is NodeType.ControlFlow and not isinstance(self.syntax, ast.If)


@dataclasses.dataclass(eq=False, repr=False)
class Block:
    function: Function
    owner: Statement | None = None
    container: Any = None
    """The SequentialCell, CellList or list whose members the statements are."""
    statements: list[Statement] = dataclasses.field(default_factory=list)
    history: list[Statement] = dataclasses.field(default_factory=list)
    """Each statement that was ever here, in order of arrival."""

    @property
    def depth(self) -> int:
        return self.owner.place.depth + 1 if self.owner else 0

    def put(self, index: int, statement: Statement) -> None:
        statement.block = self
        self.statements.insert(index, statement)
        self.history.append(statement)

    def take(self, statement: Statement) -> None:
        self.statements.remove(statement)
        statement.block = None


class Function:
    """A Cell's `construct`, or a method that it calls."""

    def __init__(self, network: Network, name: str, original: Any, source: Source, node_names: Namer) -> None:
        self.network, self.name, self.original, self.source = network, name, original, source
        arguments = source.definition.args
        self.receiver = [*arguments.posonlyargs, *arguments.args][0].arg
        self.node_names = node_names
        self.variables = Namer(source.names)
        self.block = Block(self)

    def name_node(self, wanted: str) -> str:
        return self.node_names.fresh(stem(wanted) if self.network.single_assignment else wanted)


class Network:
    """A Cell, with those of its methods that were parsed."""

    _class_names = Namer()

    def __init__(self, cell: Cell, single_assignment: bool) -> None:
        self.cell, self.single_assignment = cell, single_assignment
        self.class_name = self._class_names.fresh(identifier(f"{type(cell).__name__}Opt"))
        self.functions: dict[str, Function] = {}
        self.file_name = "./network_define.py"
        self.parts: dict[str, Any] = {}
        """Keeps alive what the generated code looks up under `key`."""

    @functools.cached_property
    def key(self) -> str:
        """By which generated code finds the objects that source cannot spell."""
        return uuid.uuid4().hex


def nested(statements: list[Statement]) -> Iterator[Statement]:
    """`statements` with all their branches, in source order."""
    for statement in statements:
        yield statement
        yield from nested(statement.branch)


def blocks(function: Function, sub_trees: bool = True) -> list[Block]:
    """The blocks that `function` reaches, each once. As in MindSpore, its own come first, and those last to first."""
    found: dict[Block, None] = {}
    trees = [function.block]
    while trees:
        pending = [trees.pop()]
        below: list[Block] = []
        while pending:
            if (block := pending.pop()) in found:
                continue
            found[block] = None
            for statement in block.statements:
                if statement.contents:
                    (below if statement.kind is NodeType.Tree else pending).append(statement.contents)
        trees += reversed(below) if sub_trees else ()
    return list(found)
