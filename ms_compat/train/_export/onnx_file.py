"""Writing ONNX, and running it in onnxruntime."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from onnx_ir.passes import common as passes
from onnxscript import ir, optimizer

from ms_compat._core import tree
from ms_compat.formats.atomic import replacing
from ms_compat.train._export import decompositions, translations
from ms_compat.train._export.comparing import Follower
from ms_compat.train._export.errors import Refusal

_ORIGIN = "pkg.torch.onnx.stack_trace"


class OnnxFile:
    def __init__(self, program: torch.export.ExportedProgram, input_count: int, output_count: int) -> None:
        def names(stem: str, count: int) -> list[str]:
            return [stem] if count == 1 else [f"{stem}_{index}" for index in range(count)]

        converted: Any = torch.onnx.export(
            decompositions.applied(program),
            input_names=names("input", input_count),
            output_names=names("output", output_count),
            custom_translation_table=translations.TABLE,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
        self._program = converted.exported_program
        signature = self._program.graph_signature
        for node in self._program.graph.nodes:
            if node.name in signature.parameters_to_mutate or node.name in signature.buffers_to_mutate:
                reason = "it writes to a Parameter, and ONNX keeps no state from run to run. A .pt2 file does"
                raise Refusal(reason, node.stack_trace or "")
        _simplify(converted.model)
        self._origins = {}
        for part in ir.traversal.RecursiveGraphIterator(converted.model.graph):
            self._origins[part.name] = part.metadata_props.get(_ORIGIN, "")
            part.metadata_props.clear()  # the user's paths and source are not for whoever gets the file
        self.contents: bytes = converted.model_proto.SerializeToString()

    def run(self, trials: Sequence[Sequence[torch.Tensor]]) -> list[list[torch.Tensor]]:
        """The outputs on each list of inputs. Raises NotImplementedError if the file is valid, but lacks a kernel."""
        try:
            session = _session(self.contents)
            return [list(_run(session, inputs).values()) for inputs in trials]
        except Exception as error:
            text = " ".join(str(error).split())
            origin = next((self._origins[word] for word in re.findall(r"\w+", text) if word in self._origins), "")
            if isinstance(error, onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented):
                raise NotImplementedError(f"onnxruntime lacks a kernel for {origin or 'the CPU'} ({text})") from error
            raise Refusal(text[:300], origin) from error

    def keep(self, path: Path, mode: int) -> Path:
        with replacing(path, mode) as scratch:
            scratch.write_bytes(self.contents)
        return path

    def follow(self, inputs: Sequence[torch.Tensor]) -> tuple[Follower, Follower]:
        """The converted graph in torch: by itself, and on the values that each node has in onnxruntime."""
        module, model = self._program.module(), onnx.load_from_string(self.contents)
        final = tree.leaves(module.graph.output_node().args, torch.fx.Node)
        outputs = [value.name for value in model.graph.output][-len(final) :]
        known = {node.name for node in module.graph.nodes} - set(outputs)
        computed = (name for node in model.graph.node for name in node.output)
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in computed if name in known)
        values = _run(_session(model.SerializeToString()), inputs)
        values |= {node.name: values[name] for node, name in zip(final, outputs, strict=True)}
        return Follower(module, {}, inputs), Follower(module, values, inputs)


def _simplify(model: ir.Model) -> None:
    """The exporter's own optimizer without its rewrites, which take `x + 1e-8` and `x * 0.999995` for `x`."""
    optimizer.inline(model)
    optimizer.fold_constants(model, onnx_shape_inference=True)
    ir.passes.Sequential(
        passes.RemoveUnusedNodesPass(),
        passes.RemoveUnusedOpsetsPass(),
        passes.LiftConstantsToInitializersPass(lift_all_constants=True, size_limit=0),
        passes.LiftSubgraphInitializersToMainGraphPass(),
        passes.DeduplicateInitializersPass(),
        passes.OutputFixPass(),
        passes.NameFixPass(),
    )(model)


def _session(contents: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, torch.get_num_threads()
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(contents, options, ["CPUExecutionProvider"])


def _run(session: Any, inputs: Sequence[torch.Tensor]) -> dict[str, torch.Tensor]:
    feed = {slot.name: t.numpy(force=True) for slot, t in zip(session.get_inputs(), inputs, strict=True)}
    pairs = zip(session.get_outputs(), session.run(None, feed), strict=True)
    return {slot.name: torch.from_numpy(array) for slot, array in pairs if not isinstance(array, list)}
