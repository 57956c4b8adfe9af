"""Put the operator tables of the test suite through inductor, and compare the results with those of eager code.

Each sample runs in its first spelling, with two gradients: of a weighted sum, and of a plain one, whose cotangents are
broadcast. Many samples share a graph, since a compilation takes seconds. Those that `--compile` refuses are left out,
and so are those that draw random numbers or write to an input.
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import functools
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import _harness as harness
import torch
from torch import fx

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import ms_compat as ms

ms.set_api("2.10")
ms.install()

from ms_compat._compile._program import AS_EAGER  # noqa: E402
from ms_compat._compile._sizes import Compilation, Form  # noqa: E402
from ms_compat._compile._trace import Trace  # noqa: E402
from ms_compat._core import tree  # noqa: E402
from ms_compat._core.state import override  # noqa: E402
from tests.oracle import cases, outcomes, verdicts  # noqa: E402

CALLS_A_GRAPH, SECONDS = 40, 1800
SAME, LEFT_OUT, NOT_COMPILED = "the same", "left out", "refused by inductor"
"""Any other verdict is a fault."""


class Recording(NamedTuple):
    name: str
    graph: fx.Graph
    inputs: list[torch.Tensor]
    expected: list[Any]


def described(tensors: Any) -> list[Any]:
    return [verdicts.without_rounding(outcomes.describe(ms.from_torch(t.detach()))) for t in tensors]


def with_gradients(row: cases.Operator, spelling: str, given: dict[str, Any]) -> list[torch.Tensor]:
    def function(*values: ms.Tensor) -> Any:
        return cases.floating_outputs(row.evaluate("eager", spelling, given | dict(zip(names, values, strict=True))))

    found = [row.evaluate("eager", spelling, given)]
    if names := cases.differentiable(given):
        with contextlib.suppress(Exception):  # it has no gradient
            outputs, pull_back = ms.vjp(function, *(given[name] for name in names))
            found += pull_back(cases.cotangents(outputs))
            found += pull_back(tuple(ms.ops.ones((), y.dtype).broadcast_to(y.shape) for y in outputs))
    return [x._t for x in tree.leaves(found, ms.Tensor)]


def recorded(row: cases.Operator, sample: str, spelling: str) -> Recording | None:
    given = cases.arguments_of(sample)
    with override(in_program=True, trace=(trace := Trace([]))), trace:
        results = with_gradients(row, spelling, given)
        trace.finish(results)
    draws = any(torch.Tag.nondeterministic_seeded in getattr(node.target, "tags", ()) for node in trace.graph.nodes)
    if trace.obstacle or trace.actions or trace.written_inputs or draws or not results:
        return None
    return Recording(f"{spelling} on {sample}", trace.graph, [t.detach() for t in trace.held], described(results))


def recordings(topic: str) -> Iterator[Recording | None]:
    for row in cases.collect(f"^{topic}$")[topic]:
        if isinstance(row, cases.Operator) and not row.has_own_test and "eager" in row.modes:
            for sample in row.samples:
                yield recorded(row, sample, row.spellings_for(sample)[0])


def compiled_results(batch: list[Recording]) -> Iterator[torch.Tensor]:
    graph, inputs = fx.Graph(), [t for each in batch for t in each.inputs]
    places = iter([graph.placeholder(f"input_{i}") for i in range(len(inputs))])
    outputs: list[Any] = []
    for each in batch:
        outputs += graph.graph_copy(each.graph, {n: next(places) for n in each.graph.nodes if n.op == "placeholder"})
    graph.output(tuple(outputs))
    with torch.no_grad():
        compiled = Compilation(graph, inputs, form := Form(graph, inputs), [], AS_EAGER).for_call(form, inputs)
        return iter(compiled(*inputs))


def verdicts_of(batch: list[Recording]) -> Iterator[str]:
    """A graph on which inductor fails is halved. `--compile` would run its last call eagerly."""
    try:
        results = compiled_results(batch)
    except Exception:
        if len(batch) == 1:
            yield NOT_COMPILED
        else:
            yield from verdicts_of(batch[: len(batch) // 2])
            yield from verdicts_of(batch[len(batch) // 2 :])
        return
    for each in batch:
        actual = described(next(results) for _ in each.expected)
        yield next(outcomes.differences(each.expected, actual, f"{each.name}: "), SAME)


def check(topic: str) -> list[str]:
    warnings.simplefilter("ignore")
    found = list(recordings(topic))
    usable = [each for each in found if each is not None]
    batches = [usable[start : start + CALLS_A_GRAPH] for start in range(0, len(usable), CALLS_A_GRAPH)]
    return [LEFT_OUT] * (len(found) - len(usable)) + [verdict for batch in batches for verdict in verdicts_of(batch)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the topics that match, such as ops.nn")
    tally: collections.Counter[str] = collections.Counter()
    for topic in cases.collect(parser.parse_args().k):
        if not topic.startswith("dataset."):
            reply = harness.run_isolated(functools.partial(check, topic), SECONDS)
            for verdict in reply.get("result", [reply.get("error")]):
                is_fault = verdict not in (SAME, LEFT_OUT, NOT_COMPILED)
                tally["different" if is_fault else verdict] += 1
                if is_fault:
                    print(f"FAIL {topic}: {verdict}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    sys.exit(tally["different"] > 0)


if __name__ == "__main__":
    main()
