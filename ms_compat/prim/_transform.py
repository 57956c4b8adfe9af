"""The transforms, one step at a time. Each edits a Block in place, and leaves it as it was if it fails."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from torch import fx

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.prim import _linear, _lowering
from ms_compat.prim._block import Block, Op, Variable, as_list, block_of
from ms_compat.prim._program import path, present, producer
from ms_compat.prim._rewriting import in_aten
from ms_compat.prim._value import PRIMITIVES, Value, fill

Variables = Variable | Sequence[Variable]


@api
def orig2prim(block: Block) -> None:
    """Replace each operator that has a rule by primitives. The others stay."""
    if any(map(_lowering.has_rule, checks.instance("block", block, Block).graph.ops())):
        held = block._held()
        block._rewrite(_lowering.lower, held, held)


@api
def prim2orig(block: Block, blacklist: Iterable[str] | None = None) -> None:
    """Replace each primitive by one of torch's operators, except those whose types are in `blacklist`."""
    checks.instance("block", block, Block)
    if isinstance(blacklist, str):
        raise TypeError(f"'blacklist' must be a list of names, but got {blacklist!r}.")
    kept = {checks.one_of("blacklist", name, sorted(PRIMITIVES)) for name in blacklist or ()}
    held = block._held()
    block._rewrite(in_aten(kept), held, held)


@api
def topo_path(
    xs: Variables, ys: Variables, block: Block | None = None
) -> tuple[list[Op], list[Variable], list[Variable]]:
    """The operators that depend on `xs` and feed `ys`, in order; the `xs` that feed none; the `ys` that none reach."""
    xs, ys = as_list("xs", xs), as_list("ys", ys)
    block = block_of("xs", [*xs, *ys]) if block is None else checks.instance("block", block, Block)
    ops, reached, used = path(block.graph, block._nodes("xs", xs), block._nodes("ys", ys))
    unused, unreached = [x for x in xs if x._node not in used], [y for y in ys if y._node not in reached]
    return [block._op(op) for op in ops], unused, unreached


def output_vars_on_path(path: Iterable[Op]) -> dict[int, Variable]:
    """The results of these operators in order, by `id`."""
    return {id(variable): variable for op in path for variable in op.outputs}


class VarMap:
    """A map from variables to variables, by identity. `varset` holds the variables that it may be given, by `id`."""

    def __init__(self, name: str, varset: dict[int, Variable]) -> None:
        self.name = name
        self.varset = varset
        self._values: dict[Variable, Variable] = {}

    def add(self, key_var: Variable, value_var: Variable) -> None:
        self._values[key_var] = value_var

    @api
    def add_rec(self, key_vars: Any, value_vars: Any) -> None:
        """Add a pair of variables, or the pairs in two sequences that nest alike. A value of None is skipped."""
        if value_vars is None:
            return
        if isinstance(key_vars, Variable):
            self.add(key_vars, checks.instance("value_vars", value_vars, Variable))
            return
        keys, values = as_list("key_vars", key_vars), as_list("value_vars", value_vars)
        _check_lengths("value_vars", values, "key_vars", keys)
        for key, value in zip(keys, values, strict=True):
            self.add_rec(key, value)

    def lookup(self, key_var: Variable) -> Variable | None:
        return self._values.get(key_var)

    def delete(self, key_var: Variable) -> None:
        self._values.pop(key_var, None)

    def delete_keyvars(self, key_vars: Iterable[Variable]) -> None:
        for key in key_vars:
            self.delete(key)

    def delete_valuevars(self, value_vars: Iterable[Variable]) -> None:
        unwanted = set(value_vars)
        self._values = {key: value for key, value in self._values.items() if value not in unwanted}

    def contain_var(self, key_var: Variable) -> bool:
        return key_var in self._values

    def contain_value(self, value_var: Variable) -> bool:
        return value_var in self._values.values()


def _check_lengths(name: str, given: Sequence[Any], other_name: str, others: Sequence[Any]) -> None:
    if len(given) != len(others):
        raise AssertionError(f"'{name}' must be as long as '{other_name}', {others}, but is {given}.")


def checked_seeds(block: Block, name: str, given: Any, of_name: str, of: Sequence[Variable]) -> list[Variable | None]:
    """A seed of the same shape and type for each of `of`. None stands for ones."""
    seeds = [None] * len(of) if given is None else as_list(name, given)
    _check_lengths(name, seeds, of_name, of)
    block._nodes(name, [seed for seed in seeds if seed is not None])
    for seed, variable in zip(seeds, of, strict=True):
        if seed is not None and (seed.shape, seed.dtype) != (variable.shape, variable.dtype):
            raise AssertionError(f"'{name}' must match '{of_name}' in shape and type, but has {seed} for {variable}.")
    return seeds


def check_differentiable(block: Block, name: str, xs: Sequence[Variable]) -> None:
    for x, node in zip(xs, block._nodes(name, xs), strict=True):
        if not node.meta["spec"].dtype.is_floating_point:
            raise AssertionError(f"'{name}' must have floating types, but holds {x}.")
        if x in block._frozen or "tensor" in node.meta:
            raise AssertionError(f"'{name}' holds {x.name!r}, which was traced as a constant or a frozen Parameter.")


def own_seeds(block: Block, seeds: Sequence[Variable | None], of: Sequence[Variable]) -> list[fx.Node]:
    """Nodes that nothing else uses, so that all that comes to depend on one is linear in it."""
    nodes: list[fx.Node] = []
    for seed, variable in zip(seeds, of, strict=True):
        if seed is None:
            node = fill(block.graph, 1, variable._node.meta["spec"], fresh=True).node
        else:
            node = Value(seed._node).alias().node if seed._node.users or seed._node in nodes else seed._node
        block.graph.reserve(node)
        nodes.append(node)
    return nodes


def tangents(
    block: Block, xs: Sequence[fx.Node], xs_dot: Sequence[fx.Node], ys: Sequence[fx.Node]
) -> tuple[dict[fx.Node, fx.Node], list[fx.Node | None]]:
    """All tangents, and those of `ys`: zeros if only comparisons or `stop_gradient` lead there, or None if nothing."""
    reached = path(block.graph, xs, ys)[1]
    dots = _linear.linearize(block.graph, list(zip(xs, xs_dot, strict=True)), ys)
    return dots, [dots.get(y) or (zeros_like(y) if y in reached else None) for y in ys]


def zeros_like(node: fx.Node) -> fx.Node:
    return fill(Value(node).program, 0, node.meta["spec"], fresh=True).node


class Transform:
    """Appends derivatives to a Block of primitives, and remembers which variable is the derivative of which."""

    def __init__(self, block: Block) -> None:
        self.block = checks.instance("block", block, Block)
        self.vars = {id(variable): variable for variable in block.vars}
        self.var2dot = VarMap("var2dot", self.vars)
        self.dot2bar = VarMap("dot2bar", self.vars)

    def _variable(self, node: fx.Node | None) -> Any:
        if node is None:
            return None
        variable = self.block._variable(node)
        return self.vars.setdefault(id(variable), variable)

    @api
    def linearize(
        self, xs: Variables, ys: Variables, xs_dot: Variables | None = None
    ) -> tuple[list[Variable], list[Variable | None]]:
        """Append the tangents of `ys`, as `xs` move by `xs_dot`, or by ones. Return `(xs_dot, ys_dot)`."""
        block, xs, ys = self.block, as_list("xs", xs), as_list("ys", ys)
        check_differentiable(block, "xs", xs)
        given = checked_seeds(block, "xs_dot", xs_dot, "xs", xs)
        with block._all_or_nothing():
            seeds = own_seeds(block, given, xs)
            dots, ys_dot = tangents(block, block._nodes("xs", xs), seeds, block._nodes("ys", ys))
        for node, dot in dots.items():
            self.var2dot.add(self._variable(node), self._variable(dot))
        return list(map(self._variable, seeds)), list(map(self._variable, ys_dot))

    @api
    def transpose(
        self, ys_dot: Variables, xs_dot: Variables, ys_bar: Variables | None = None, retain_fwd: bool = False
    ) -> tuple[list[Variable], list[Variable | None]]:
        """Append the transpose of the linear map from `xs_dot` to `ys_dot`, applied to `ys_bar` or to ones.

        Return `(ys_bar, xs_bar)`. The map's own operators are erased, unless `retain_fwd` or something needs them.
        """
        block, ys_dot, xs_dot = self.block, as_list("ys_dot", ys_dot), as_list("xs_dot", xs_dot)
        for name, dots in (("ys_dot", ys_dot), ("xs_dot", xs_dot)):
            if None in dots:
                raise AssertionError(f"'{name}' must not hold None, but is {dots}.")
        ends, starts = block._nodes("ys_dot", ys_dot), block._nodes("xs_dot", xs_dot)
        given = checked_seeds(block, "ys_bar", ys_bar, "ys_dot", ys_dot)
        with block._all_or_nothing():
            seeds = [
                bar._node if bar else own_seeds(block, [None], [y])[0] for bar, y in zip(given, ys_dot, strict=True)
            ]
            bars, ops = _linear.transpose(block.graph, list(zip(ends, seeds, strict=True)), starts)
        for node, bar in bars.items():
            self.dot2bar.add(self._variable(node), self._variable(bar))
        if not retain_fwd:
            ones = dict.fromkeys(start for start in starts if start.target is PRIMITIVES["fill_constant_p"])
            block.graph.sweep([*ones, *ops], {*bars.values(), *seeds, *(y._node for y in block.outputs)})
            self._forget_erased()
        return list(map(self._variable, seeds)), [self._variable(bars.get(start)) for start in starts]

    @api
    def erase_ops(self, ordered_indexes: Iterable[int]) -> None:
        """Erase the operators at these positions in `block.ops`. Nothing else may need their results."""
        ops = list(self.block.graph.ops())
        self._erase({ops[index] for index in ordered_indexes})

    @api
    def erase_dots(self, vars_to_erase: Iterable[Variable]) -> None:
        """Erase these tangents and their operators, if they are still there. Nothing else may need them."""
        present_ones = [variable for variable in vars_to_erase if self.block._has(variable._node)]
        nodes = self.block._nodes("vars_to_erase", present_ones)
        self._erase({producer(node) for node in nodes if node.op == "call_function"})

    def _erase(self, ops: set[fx.Node]) -> None:
        outputs = {variable._node for variable in self.block.outputs}
        for node in (node for op in ops for node in present(op)):
            if node in outputs or not ops.issuperset(node.users):
                raise AssertionError(f"The variable {node.name!r} cannot be erased: it is still in use.")
        for op in sorted(ops, key=lambda op: -op.meta["serial"]):
            self.block.graph.erase(op)
        self._forget_erased()

    def _forget_erased(self) -> None:
        erased = [variable for variable in self.vars.values() if not self.block._has(variable._node)]
        for variable in erased:
            del self.vars[id(variable)]
        for table in (self.var2dot, self.dot2bar):
            table.delete_keyvars(erased)
            table.delete_valuevars(erased)
