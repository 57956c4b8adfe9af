"""A traced program as users see it: its variables and operators, its text, and its call."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import fx

from ms_compat._core import tree
from ms_compat._core.base import TensorBase, to_torch, unwrap_exact, wrap_all
from ms_compat._core.dtypes import Type, from_torch_dtype
from ms_compat._core.errors import summarize
from ms_compat._core.integer_tape import TapedInteger
from ms_compat._core.state import state
from ms_compat.common.tensor import Tensor
from ms_compat.prim._export import graph_module
from ms_compat.prim._opaque import custom_gradient
from ms_compat.prim._program import Program, Spec, is_op, needed, operands, present, type_name
from ms_compat.prim._rewriting import Rule, rewrite, simplified


class Variable:
    """One value of a Block. It stays the same object while the Block is rewritten."""

    def __init__(self, block: Block, node: fx.Node) -> None:
        self.block = block
        self.shape: tuple[int, ...] = node.meta["spec"].shape
        self.dtype: Type = from_torch_dtype(node.meta["spec"].dtype)
        self.parameter: Tensor | None = node.meta.get("parameter")
        """The Parameter that it reads, if it is one."""
        self._node = node

    @property
    def name(self) -> str:
        return self._node.name

    def __repr__(self) -> str:
        return _declaration(self._node)


class Op:
    """One operator of a Block, until the Block is next rewritten."""

    def __init__(self, block: Block, node: fx.Node) -> None:
        self.block = block
        self.type: str = type_name(node.target)
        self._node = node

    @property
    def inputs(self) -> list[Variable]:
        return [self.block._variable(node) for node in operands(self._node)]

    @property
    def outputs(self) -> list[Variable]:
        return [self.block._variable(node) for node in present(self._node)]

    @property
    def attrs(self) -> dict[str, Any]:
        """What a primitive takes besides its inputs."""
        return dict(self._node.kwargs)

    def __repr__(self) -> str:
        arguments = [*map(_text, self._node.args), *(f"{k}={_text(v)}" for k, v in self._node.kwargs.items())]
        declared = ", ".join(map(_declaration, present(self._node)))
        return f"{declared}{' = ' if declared else ''}{self.type}({', '.join(arguments)})"


def _declaration(node: fx.Node) -> str:
    return f"{node.name}: {node.meta['spec']}"


def _text(argument: Any) -> str:
    return str(from_torch_dtype(argument) if isinstance(argument, torch.dtype) else argument)


class Block:
    """A program without branches or side effects, for inputs of fixed shapes and types. `trace` makes one."""

    def __init__(
        self, graph: Program, inputs: Sequence[fx.Node], parameters: Sequence[fx.Node], outputs: Sequence[fx.Node]
    ) -> None:
        self.graph = graph
        """The `torch.fx.Graph`, for reading. It has no output node."""
        self._variables: dict[fx.Node, Variable] = {}
        self._merged: list[Variable] = []
        """Variables whose node `simplify` gave to another."""
        self._inputs = [self._variable(node) for node in inputs]
        self._parameters = [self._variable(node) for node in parameters]
        self._outputs = [self._variable(node) for node in outputs]
        self._frozen = [self._variable(n) for n in graph.nodes if "parameter" in n.meta and n not in self._variables]
        self._compiled: tuple[list[fx.Node], Callable[..., Any]] | None = None

    @property
    def inputs(self) -> list[Variable]:
        return list(self._inputs)

    @property
    def parameters(self) -> list[Variable]:
        """The trainable Parameters, in the order of `trainable_params`. A call reads their present values."""
        return list(self._parameters)

    @property
    def outputs(self) -> list[Variable]:
        """What a call returns."""
        return self._outputs

    @outputs.setter
    def outputs(self, variables: Variable | Sequence[Variable]) -> None:
        self._nodes("outputs", listed := as_list("outputs", variables))
        self._outputs = listed

    @property
    def ops(self) -> list[Op]:
        return [self._op(node) for node in self.graph.ops()]

    @property
    def vars(self) -> list[Variable]:
        return [self._variable(node) for node in self.graph.nodes if isinstance(node.meta["spec"], Spec)]

    def __repr__(self) -> str:
        lines = [f"block({', '.join(map(repr, self._inputs))}):"]
        for node in self.graph.nodes:
            if node.op == "get_attr":
                source = f"parameter({getattr(node.meta['parameter'], 'name', '')})" if "parameter" in node.meta else ""
                lines.append(f"{_declaration(node)} = {source or 'constant()'}")
        lines += [*map(repr, self.ops), f"return {', '.join(variable.name for variable in self._outputs)}"]
        return "\n    ".join(lines)

    def __call__(self, *inputs: Any) -> tuple[Tensor, ...]:
        """Run what the outputs need."""
        tensors = [_fitting(variable, x) for variable, x in zip(self._inputs, self._flat(inputs), strict=True)]
        weights = self._parameters + self._frozen
        tensors += [_fitting(variable, variable.parameter) for variable in weights]
        outputs = self._nodes("outputs", self._outputs)
        if self._compiled is None or self._compiled[0] != outputs:
            arguments = [variable._node for variable in self._inputs + weights]
            self._compiled = outputs, graph_module(self.graph, arguments, {}, outputs).forward
        return wrap_all(self._compiled[1](*tensors))

    def _flat(self, inputs: tuple[Any, ...]) -> list[Any]:
        for x in inputs:
            if not tree.holds(x, (TensorBase, torch.Tensor)):
                raise TypeError(f"For 'Block', each input must be a Tensor, but got {summarize(x)}.")
        if len(tensors := tree.leaves(inputs, (TensorBase, torch.Tensor))) != len(self._inputs):
            raise TypeError(f"For 'Block', the inputs are {self._inputs}, but got {len(tensors)} Tensors.")
        return tensors

    def simplify(self) -> None:
        """Keep only what the outputs need, and compute nothing twice. The other variables are removed."""
        self._rewrite(simplified, self._nodes("outputs", self._outputs), ())

    def to_graph_module(self) -> fx.GraphModule:
        """A module that needs only torch. It takes the inputs, returns a tuple, and holds copies of the Parameters."""
        outputs = self._nodes("outputs", self._outputs)
        for node in needed(self.graph, outputs):
            if node.target is custom_gradient:
                raise NotImplementedError(
                    f"For 'to_graph_module', the gradient of {node.name!r} comes from {node.kwargs['source']}."
                )
        copies = {v._node: _fitting(v, v.parameter).detach().clone() for v in self._parameters + self._frozen}
        copies |= {v._node: torch.nn.Parameter(copies[v._node]) for v in self._parameters}
        return graph_module(self.graph, [variable._node for variable in self._inputs], copies, outputs)

    # For the transforms.

    def _variable(self, node: fx.Node) -> Variable:
        """Once users hold a variable, they may differentiate by it."""
        if node not in self._variables:
            if not self._has(node):
                raise AssertionError(f"The variable {node.name!r} was removed, or its operator was rewritten.")
            self._variables[node] = Variable(self, node)
            self.graph.pinned.add(node)
        return self._variables[node]

    def _op(self, node: fx.Node) -> Op:
        if "op" not in node.meta:
            node.meta["op"] = Op(self, node)
        return node.meta["op"]

    def _has(self, node: fx.Node) -> bool:
        return node.graph is self.graph and "erased" not in node.meta

    def _nodes(self, name: str, variables: Sequence[Any]) -> list[fx.Node]:
        for variable in variables:
            if not isinstance(variable, Variable):
                raise TypeError(f"'{name}' must hold variables of a Block, but got {summarize(variable)}.")
            if variable.block is not self:
                raise AssertionError(f"The variable {variable.name!r} in '{name}' belongs to another Block.")
            if not self._has(variable._node):
                raise AssertionError(f"The variable {variable.name!r} in '{name}' was removed from the Block.")
        return [variable._node for variable in variables]

    def _held(self) -> dict[fx.Node, None]:
        return dict.fromkeys(filter(self._has, self._variables))

    def _inline(self, other: Block, arguments: Sequence[Variable]) -> list[Variable]:
        """Append the operators of `other`, with `arguments` for its inputs, and return its outputs."""
        moved = {theirs._node: ours._node for theirs, ours in zip(other._inputs, arguments, strict=True)}
        known = {id(_weight(variable)): variable for variable in self._parameters + self._frozen}
        for group, theirs in ((self._parameters, other._parameters), (self._frozen, other._frozen)):
            for variable in theirs:
                if (ours := known.get(id(_weight(variable)))) is None:
                    group.append(ours := self._variable(self.graph.copy_source(variable._node)))
                moved[variable._node] = ours._node
        for node in other.graph.nodes:
            if is_op(node):
                args, kwargs = fx.map_arg((node.args, node.kwargs), moved.__getitem__)
                copy = self.graph.emit(node.target, args, dict(kwargs), node.meta["spec"], fresh=True)
                moved.update(zip(present(node), present(copy), strict=True))
            elif "tensor" in node.meta:
                moved[node] = self.graph.copy_source(node)
        self._compiled = None
        return [self._variable(moved[variable._node]) for variable in other._outputs]

    def _rewrite(self, rule: Rule, roots: Any, pinned: Any) -> None:
        self.graph, moved = rewrite(self.graph, rule, roots, pinned)
        variables, self._variables, self._merged = [*self._variables.values(), *self._merged], {}, []
        for variable in variables:
            variable._node = moved.get(variable._node, variable._node)
            if self._has(variable._node) and self._variables.setdefault(variable._node, variable) is not variable:
                self._merged.append(variable)
        self.graph.pinned.update(self._variables)

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Undo the rewriting and appending of a block of code, if it raises."""
        graph, mark, variables, merged = self.graph, self.graph.mark(), dict(self._variables), self._merged
        nodes = [(variable, variable._node) for variable in (*variables.values(), *merged)]
        try:
            yield
        except BaseException:
            self.graph, self._variables, self._merged = graph, variables, merged
            for variable, node in nodes:
                variable._node = node
            for node in reversed(graph.since(mark)):
                graph.erase(node)
            raise


def as_list(name: str, variables: Any) -> list[Any]:
    if isinstance(variables, Variable):
        return [variables]
    if not isinstance(variables, list | tuple):
        raise TypeError(
            f"'{name}' must be a variable of a Block or a sequence of them, but got {summarize(variables)}."
        )
    return list(variables)


def block_of(name: str, variables: Sequence[Any]) -> Block:
    if not variables or not isinstance(variables[0], Variable):
        raise TypeError(f"'{name}' must hold variables of a Block, but got {summarize(variables)}.")
    return variables[0].block


def _weight(variable: Variable) -> torch.Tensor:
    """What identifies a Parameter, or a weight of a torch Module."""
    return to_torch(variable._node.meta["parameter"])


def _fitting(variable: Variable, x: Any) -> torch.Tensor:
    t, spec = unwrap_exact(x), variable._node.meta["spec"]
    if t.dtype is not spec.dtype or t.shape != spec.shape:
        error = TypeError if t.dtype is not spec.dtype else ValueError
        raise error(f"For 'Block', {variable.name!r} was traced as {spec}, but got {Spec.of(t)}.")
    if isinstance(t, TapedInteger):
        raise NotImplementedError(f"For 'Block', no gradient passes through {variable.name!r}, which is {spec}.")
    return t.detach() if t.requires_grad and state.tape is None and x is variable.parameter else t
