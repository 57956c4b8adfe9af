"""Changes to the graph. Each is checked, and one that is refused leaves no trace."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import inspect
from collections.abc import Iterable, Iterator

import torch

from ms_compat.rewrite import _flow, _source, _static
from ms_compat.rewrite._graph import Block, Function, NodeType, Statement, blocks, nested
from ms_compat.rewrite._names import stem
from ms_compat.rewrite._syntax import variable
from ms_compat.rewrite.scoped_value import ScopedValue

_GROWING = ("statements", "history", "taken", "_counts")


@dataclasses.dataclass(frozen=True)
class Position:
    """A place to insert a node."""

    statement: Statement
    before_node: bool


@contextlib.contextmanager
def transaction(block: Block, *changed: Statement) -> Iterator[None]:
    """If the edit fails, put back `block`, the statements in `changed` and the names that were given out."""
    holders = [block, block.function.node_names, block.function.variables, *changed]
    saved = [{key: copy.copy(x) if key in _GROWING else x for key, x in vars(holder).items()} for holder in holders]
    try:
        yield
    except BaseException:
        for holder, fields in zip(holders, saved, strict=True):
            vars(holder).clear()
            vars(holder).update(fields)
        raise


def insert(position: Position, new: Statement) -> None:
    anchor, block = position.statement, position.statement.place
    if position.before_node:
        index = block.statements.index(_flow.if_of(anchor) or anchor)
    else:
        index = _flow.index_after(block, anchor)
    with transaction(block, new):
        _place(block, index, new, rename=block.function.network.single_assignment)


def erase(statement: Statement) -> None:
    block = statement.place
    _refuse_last_return(statement)
    users = _users_outside(statement)
    if users and block.function.network.single_assignment:
        raise RuntimeError(f"The node {statement.name!r} cannot be erased, because {users[0][0].name!r} uses it.")
    with transaction(block, statement):
        block.take(statement)
        _refuse_orphans(statement, users)


def replace(old: Statement, new: list[Statement], rewire: bool) -> None:
    """With `rewire`, the users of `old` get the result of the last new node, and no other variable is touched."""
    block = old.place
    if not new:
        raise RuntimeError(f"The node {old.name!r} cannot be replaced by nothing. Erase it instead.")
    if old.kind in (NodeType.Input, NodeType.Output) and any(statement.kind is not old.kind for statement in new):
        raise RuntimeError(
            f"The {old.kind.name.lower()} node {old.name!r} cannot be replaced by a node of another type."
        )
    rewire = rewire and block.container is None and bool(old.targets) and old.kind is not NodeType.Input
    if rewire and len(new[-1].targets) != len(old.targets):
        raise RuntimeError(f"The node {old.name!r} has the targets {old.targets}, but its successor {new[-1].targets}.")
    function, users = block.function, _users_outside(old)
    renames_users = function.network.single_assignment and not any(
        target.scope or target.value in {"_", *function.source.pinned} for target in old.targets
    )
    index = _flow.index_after(block, old) - 1
    with transaction(block, old, *new):
        block.take(old)
        names: dict[str, str] = {}
        for offset, statement in enumerate(new):
            _refuse_placed(statement)
            statement.rename(names)
            if keeps_name := rewire and statement is new[-1] and not renames_users:
                statement.update(targets=[variable(str(target)) for target in old.targets])
            wanted = statement.writes
            _place(block, index + offset, statement, rename=rewire and not keeps_name)
            names.update(zip(wanted, statement.writes, strict=True))
        if rewire:
            new[-1].unpacks = old.unpacks
        if not (rewire and renames_users):
            _refuse_orphans(old, users)
            return
    names = dict(zip(old.writes, new[-1].writes, strict=True))
    for later in block.statements[index + len(new) :]:
        if not names.keys().isdisjoint(later.reads + later.writes):
            later.rename(names, targets_too=True)


def set_arg(statement: Statement, index: int, value: ScopedValue, must_exist: bool = False) -> None:
    if not 0 <= index < len(statement.args):
        raise ValueError(f"the node {statement.name!r} has {len(statement.args)} arguments, but got the index {index}.")
    args = [value if i == index else arg for i, arg in enumerate(statement.args)]
    if statement.block is None or statement.block.container is not None:
        statement.update(args=args)
        return
    headers = [other for other in statement.block.statements if statement in (other, other.follows)]
    headers += filter(None, [_flow.if_of(statement)])
    with transaction(statement.block, *headers):
        for header in headers:
            header.update(args=args, condition=None)
        _refuse_unset(statement, must_exist)


def flatten(branch: Statement, erase_after_return: bool) -> None:
    """Run the statements of `branch` unconditionally, where it stands."""
    block = branch.place
    if branch.is_loop and (_flow.jumps(branch) or any(user in nested(branch.branch) for user in _flow.users(branch))):
        raise RuntimeError(f"The loop {branch.name!r} cannot be flattened, because its body depends on it.")
    index = _flow.index_after(block, branch) - 1
    block.take(branch)
    for offset, statement in enumerate(branch.branch):
        statement.name = block.function.name_node(statement.name)  # as MindSpore does
        block.put(index + offset, statement)
    kinds = [statement.kind for statement in block.statements]
    if erase_after_return and NodeType.Output in kinds:
        for statement in block.statements[kinds.index(NodeType.Output) + 1 :]:
            block.take(statement)


def flatten_static_ifs(function: Function) -> None:
    """Replace each `if` on a Cell's settings by the branch that it takes."""
    for statement in [statement for block in blocks(function) for statement in block.statements]:
        if statement.block and statement.kind is NodeType.ControlFlow and not statement.is_loop:
            taken = statement.condition and _static.outcome(statement.block.function, statement.condition)
            if taken == (statement.follows is None):
                flatten(statement, erase_after_return=True)
            elif taken is not None:
                statement.block.take(statement)


def verify(function: Function) -> None:
    """Refuse a graph in which an edited node reads a variable that nothing sets."""
    for block in blocks(function):
        for statement in block.statements:
            if statement.awaits:
                _refuse_unset(statement, must_exist=True)


def _place(block: Block, index: int, new: Statement, rename: bool) -> None:
    _refuse_placed(new)
    function, source = block.function, block.function.source
    if block.container is not None:
        _check_member(block, new)
    else:
        _check_order(block, index, new)
    if not new.name:
        by_target = function.network.single_assignment and new.targets and block.container is None
        new.name = new.targets[0].value if by_target else type(new.instance).__name__
    new.name = function.name_node(new.name)
    if block.container is None:
        if function.receiver in new.writes:
            raise ValueError(f"the node {new.name!r} must not assign to {function.receiver!r}.")
        if rename and new.kind is not NodeType.Input:
            new.update(targets=[_unique(target, function) for target in new.targets])
        for name in new.writes:
            if name in source.names and name not in source.local_names and name not in source.pinned:
                raise ValueError(f"the node {new.name!r} must not assign to {name!r}, which would hide a global name.")
        function.variables.taken.update(new.writes)
    block.put(index, new)
    if block.container is None:
        _refuse_unset(new, must_exist=False)


def _unique(target: ScopedValue, function: Function) -> ScopedValue:
    if target.scope or target.value == "_":
        return target
    names = function.variables
    return variable(names.fresh(stem(target.value) if target.value in names.taken else target.value))


def _refuse_placed(new: Statement) -> None:
    if new.block is not None:
        raise ValueError(f"the node {new.name!r} is in a tree already. Erase it first, or create another.")


def _check_member(block: Block, new: Statement) -> None:
    assert block.owner is not None
    if not isinstance(new.instance, torch.nn.Module):
        raise TypeError(f"the container {block.owner.name!r} holds only Cells, but the node {new.name!r} is not one.")
    if (new.home or new.index is not None) and new not in block.history:
        raise ValueError(f"the node {new.name!r} was parsed elsewhere, and cannot move here. Create another.")
    if len(new.args) > 1 or new.kwargs:
        raise ValueError(f"the container {block.owner.name!r} cannot pass several arguments to the node {new.name!r}.")


def _check_order(block: Block, index: int, new: Statement) -> None:
    before, after = block.statements[max(index - 1, 0) : index], block.statements[index : index + 1]
    if new.kind is not NodeType.Input:
        if after and after[0].kind is NodeType.Input:
            raise RuntimeError(f"The node {new.name!r} cannot come before the input {after[0].name!r}.")
        if before and before[0].kind is NodeType.Output:
            raise RuntimeError(f"The node {new.name!r} would never run after the output {before[0].name!r}.")
        if new.index is not None or new.home not in (None, block.function):
            raise ValueError(f"the node {new.name!r} was parsed elsewhere, and cannot move here. Create another.")
        return
    if block.owner or (before and before[0].kind is not NodeType.Input):
        raise RuntimeError(f"The input {new.name!r} must be next to the other inputs.")
    inputs = [statement for statement in block.statements if statement.kind is NodeType.Input]
    inputs.insert(index, new)
    try:
        inspect.Signature(
            [inspect.Parameter(x.writes[0], x.syntax, default=x.args or inspect.Parameter.empty) for x in inputs]
        )
    except ValueError as error:
        raise RuntimeError(f"The input {new.name!r} does not fit there: {error}.") from None


def _refuse_last_return(statement: Statement) -> None:
    if statement.kind is NodeType.Output and statement.place.owner is None:
        returns = [other for other in statement.place.statements if other.kind is NodeType.Output]
        if len(returns) == 1:
            raise RuntimeError(f"The node {statement.name!r} cannot be erased, because it is the output.")


def _users_outside(statement: Statement) -> list[tuple[Statement, str]]:
    """Who reads which of the variables that `statement` and its branch set."""
    if statement.place.container is not None:
        return []
    inside = dict.fromkeys(nested([statement]))
    uses = ((user, name) for writer in inside for name in writer.writes for user in _flow.users(writer, [name]))
    return [(user, name) for user, name in uses if user not in inside]


def _refuse_orphans(removed: Statement, users: Iterable[tuple[Statement, str]]) -> None:
    for user, name in users:
        if "." not in name and not _flow.providers(user, name):
            raise RuntimeError(
                f"The node {removed.name!r} cannot go, because {user.name!r} needs its result {name!r}. "
                "Change that argument first, or replace the node by one with the same target."
            )


def _refuse_unset(statement: Statement, must_exist: bool) -> None:
    """A name that no node sets may be a placeholder for a later edit. `verify` looks at it again."""
    function = statement.place.function
    awaits = False
    for name in statement.reads:
        if "." in name or name == function.receiver or _flow.providers(statement, name):
            continue
        others = (other for other in nested(function.block.statements) if other is not statement)
        if any(name in other.writes for other in others):
            raise RuntimeError(f"The node {statement.name!r} would read {name!r} before any node sets it.")
        if _source.global_value(function.original, name) is _source.UNKNOWN or name in statement.writes:
            if must_exist:
                raise RuntimeError(f"The node {statement.name!r} reads {name!r}, which no node sets.")
            awaits = True
    statement.awaits = awaits
