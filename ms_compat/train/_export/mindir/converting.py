"""From a traced program to the model of a MindIR file."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import fx
from torch.export.graph_signature import InputKind, OutputKind

from ms_compat._core import arrays, tree
from ms_compat._core.aten import aten
from ms_compat.formats.mindir.model import Graph, Model, Special, TensorType, Weight
from ms_compat.formats.stored import Stored
from ms_compat.train._export import decompositions
from ms_compat.train._export.errors import Refusal
from ms_compat.train._export.mindir import layers as layers  # which adds all the translations
from ms_compat.train._export.mindir.builder import GRAPH, TRANSLATIONS, Builder, Ref, numpy_dtype

_SYMBOLS = torch.SymInt, torch.SymFloat, torch.SymBool
_MAX_FOLDED_ELEMENTS = 1 << 24
_MOST_LISTED = 20


class _Lacking:
    """In place of a value that has no translation."""


def convert(program: torch.export.ExportedProgram, names: Mapping[int, str], structure: Any) -> Model:
    """`names` has those of the weights, by `id`. `structure` is the network's result, with any tensors in it."""
    forms = {**decompositions.TABLE, **torch.export.default_decompositions().materialize()}
    forms = {source: form for source, form in forms.items() if not _translation(source)}
    named = {path: names.get(id(t), path.removeprefix("network.")) for path, t in program.state_dict.items()}
    return _Converter(program.run_decompositions(forms), named).model(structure)


def _translation(target: Any) -> Callable[..., Any] | None:
    return TRANSLATIONS.get(target) or TRANSLATIONS.get(getattr(target, "overloadpacket", None))


def _declared(value: Any) -> TensorType:
    return TensorType(numpy_dtype(value.dtype), tuple(n if isinstance(n, int) else -1 for n in value.shape))


class _Converter:
    def __init__(self, program: torch.export.ExportedProgram, names: Mapping[str, str]) -> None:
        self._program, self._names, self._g = program, names, Builder()
        self._values: dict[fx.Node, Any] = {}
        """A `Ref`, a dynamic length, or the torch tensor of a constant; or several."""
        self._constants: dict[int, Ref] = {}
        self._inputs: dict[str, Any] = {}
        self._weights: dict[str, Weight] = {}
        self._loads: list[Ref] = []
        self._refusals: dict[str, str] = {}

    def model(self, structure: Any) -> Model:
        graph, signature = self._program.graph, self._program.graph_signature
        written = {spec.target for spec in signature.output_specs}
        for node, spec in zip(graph.find_nodes(op="placeholder"), signature.input_specs, strict=True):
            self._values[node] = self._placeholder(node, spec, spec.target in written)
        for node in graph.nodes:
            if node.op not in ("placeholder", "output"):
                self._values[node] = self._value(node)
        results = fx.node.map_arg(graph.output_node().args[0], self._operand)
        if self._refusals:
            (first, reason), *others = list(self._refusals.items())[:_MOST_LISTED]
            raise Refusal("; ".join([reason, *map(": ".join, others)]) + ". ONNX or .pt2 may hold the network", first)
        pairs = list(zip(signature.output_specs, results, strict=True))
        outputs = [value for spec, value in pairs if spec.kind is OutputKind.USER_OUTPUT]
        writes = {spec.target: value for spec, value in pairs if spec.target in self._names}
        if tree.holds(structure, (dict, *_SYMBOLS)):
            raise Refusal("a MindIR file returns neither a dict nor a dynamic length. Return a tuple of Tensors")
        output = self._after_effects(Ref(self._g.name(tree.with_leaves(structure, outputs, torch.Tensor))), writes)
        main = Graph(GRAPH, self._inputs, self._used_nodes(output.name), output.name)
        used = {main.output, *(name for node in main.nodes for name in node.inputs)}
        constants = {name: value for name, value in self._g.constants.items() if name in used}
        return Model(main, [], constants, self._weights)

    def _placeholder(self, node: fx.Node, spec: Any, is_written: bool) -> Any:
        g, value = self._g, node.meta["val"]
        if spec.kind is InputKind.USER_INPUT:
            x = Ref(f"input:{len(self._inputs)}", value.dtype, tuple(value.shape))
            self._inputs[x.name] = _declared(x)
            g.note_lengths(x)
            return x
        if spec.target not in self._names:
            return self._program.constants[spec.target].detach().cpu()
        if not node.users and not is_written:
            return None
        name, t = self._names[spec.target], self._program.state_dict[spec.target]
        self._weights[key := f"{GRAPH}:{name}"] = Weight(name, Stored.of(arrays.to_numpy(t)))
        loaded = g.op("Load", Ref(key), Special.TOKEN)
        self._loads.append(g.op("TensorMove", loaded) if is_written else loaded)
        return Ref(self._loads[-1].name, t.dtype, tuple(t.shape))

    def _value(self, node: fx.Node) -> Any:
        result = node.meta.get("val")
        if result is None or isinstance(result, (bool, int, float, *_SYMBOLS)):  # an assertion, or a length
            return result
        known = [self._values[source] for source in node.all_input_nodes]
        if tree.holds(known, _Lacking):
            return _Lacking()
        try:
            if node.target is operator.getitem:
                if node.args[1] >= len(known[0]):  # type: ignore[operator]
                    raise Refusal("MindSpore's operator does not give this one of its results")
                return known[0][node.args[1]]
            if self._is_constant(node, known):
                args, kwargs = fx.node.map_arg((node.args, node.kwargs), self._values.__getitem__)
                return node.target(*args, **{**kwargs, **({"device": "cpu"} if "device" in kwargs else {})})  # type: ignore[operator]
            return self._translated(node, result)
        except Refusal as refusal:
            self._refusals.setdefault(node.stack_trace or str(node.target), str(refusal))
            return _Lacking()

    def _is_constant(self, node: fx.Node, known: list[Any]) -> bool:
        is_random = torch.Tag.nondeterministic_seeded in getattr(
            node.target, "tags", [torch.Tag.nondeterministic_seeded]
        )
        sizes = [t.numel() for t in tree.leaves(node.meta["val"], torch.Tensor)]
        is_small = all(isinstance(size, int) and size <= _MAX_FOLDED_ELEMENTS for size in sizes)
        return (
            is_small
            and not is_random
            and node.target is not aten.expand.default
            and not tree.holds(known, (Ref, *_SYMBOLS))
        )

    def _translated(self, node: fx.Node, result: Any) -> Any:
        if (translate := _translation(node.target)) is None:
            raise Refusal(f"no operator of MindIR is written for {node.target}")
        if any(t.is_complex() for t in tree.leaves(result, torch.Tensor)):
            raise Refusal("no operator of MindIR is written for complex numbers")
        self._g.result, self._g.operator = result, node.target.overloadpacket  # type: ignore[union-attr]
        args, kwargs = fx.node.map_arg((node.args, node.kwargs), self._operand)
        made = translate(self._g, *args, **kwargs)
        if isinstance(made, Ref):
            return dataclasses.replace(made, dtype=result.dtype, shape=tuple(result.shape))
        return [Ref(x.name, t.dtype, tuple(t.shape)) for x, t in zip(made, result, strict=False)]

    def _operand(self, node: fx.Node) -> Any:
        if not isinstance(value := self._values[node], torch.Tensor):
            return value
        if id(value) not in self._constants:
            self._constants[id(value)] = Ref(self._g.name(value), value.dtype, tuple(value.shape))
        return self._constants[id(value)]

    def _after_effects(self, output: Ref, writes: Mapping[Any, Ref]) -> Ref:
        """MindSpore orders reads and writes of Parameters by a token, which the output must depend on."""
        g = self._g
        if not self._loads:
            return output
        token = g.op("UpdateState", Special.TOKEN, self._loads)
        for path, value in writes.items():
            write = g.op("Assign", Ref(f"{GRAPH}:{self._names[path]}"), value, token, side_effect_mem=True)
            token = g.op("UpdateState", token, write)
        return g.op("Depend", output, token, side_effect_propagate=1)

    def _used_nodes(self, output: str) -> list[Any]:
        used, nodes = {output}, []
        for node in reversed(self._g.nodes):
            if node.output in used:
                used.update(node.inputs)
                nodes.append(node)
        return nodes[::-1]
