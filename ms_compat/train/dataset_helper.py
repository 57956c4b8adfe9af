"""Feeding a dataset to a network, a step or a sink of steps at a time.

On an accelerator, MindSpore can "sink" a dataset: an epoch is then `sink_size` batches of an endless stream. Scripts
count their epochs by that, so it holds wherever the script asked for a GPU or Ascend. On a CPU, as in MindSpore,
nothing sinks.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ms_compat import autodiff
from ms_compat._core import changes, checks, declare, device
from ms_compat._core.errors import api
from ms_compat._core.old_calls import old_form
from ms_compat.common.dtype import pytype_to_dtype
from ms_compat.nn import Cell

__all__ = ["DatasetHelper", "connect_network_with_dataset", "data_sink"]

Batch = Sequence[Any]


def sinks(dataset_sink_mode: bool) -> bool:
    return checks.flag("dataset_sink_mode", dataset_sink_mode) and device.target() != "CPU"


def check_sink_size(sink_size: int) -> int:
    if checks.integer("sink_size", sink_size, at_least=-1) == 0:
        raise ValueError("'sink_size' must be -1 or positive, but got 0.")
    return sink_size


def _endless(dataset: Any) -> Iterator[Batch]:
    epochs = dataset.create_tuple_iterator(num_epochs=-1)
    while True:
        count = 0
        for count, batch in enumerate(epochs, 1):  # noqa: B007
            yield batch
        if not count:
            raise ValueError("The dataset has no batches.")


class DatasetHelper:
    """Each loop over it gives the batches of one epoch."""

    @api
    def __init__(self, dataset: Any, dataset_sink_mode: bool = True, sink_size: int = -1, epoch_num: int = 1) -> None:
        self.dataset = dataset
        self._sunk = sinks(dataset_sink_mode)
        self._size = sink_size if check_sink_size(sink_size) > 0 else dataset.get_dataset_size()
        self._batches = _endless(dataset) if self._sunk else dataset.create_tuple_iterator(num_epochs=epoch_num)

    def __iter__(self) -> Iterator[Batch]:
        return itertools.islice(self._batches, self._size) if self._sunk else iter(self._batches)

    def sink_size(self) -> int:
        return self._size

    def types_shapes(self) -> tuple[list[Any], list[Any]]:
        return list(map(pytype_to_dtype, self.dataset.output_types())), self.dataset.output_shapes()

    def continue_send(self) -> None:
        """Nothing to do: batches are drawn as they are needed."""

    stop_send = release = continue_send


@declare.no_effect("dataset_helper", "Nothing is sent ahead")
def connect_network_with_dataset(network: Cell, dataset_helper: DatasetHelper) -> Cell:
    """`network`, which takes the batches that `dataset_helper` gives."""
    return network


def _sink_with_steps(
    fn: Callable[..., Any], dataset: Any, steps: int, sink_size: int = 1, jit: bool = False
) -> Callable[[], Any]:
    """`steps` only tells MindSpore's queue how many batches to expect."""
    checks.integer("steps", steps, at_least=1)
    return data_sink(autodiff.jit(fn) if jit else fn, dataset, sink_size, jit_config=None)


@old_form(changes.sink_takes_steps, _sink_with_steps)
@api
@declare.no_effect("jit_config input_signature", "Nothing is compiled ahead")
def data_sink(
    fn: Callable[..., Any], dataset: Any, sink_size: int = 1, jit_config: Any = None, input_signature: Any = None
) -> Callable[[], Any]:
    """A function that calls `fn` on each of the next `sink_size` batches, and returns the last result."""
    steps, batches = checks.integer("sink_size", sink_size, at_least=1), _endless(dataset)

    @functools.wraps(fn, updated=())
    def sink() -> Any:
        for batch in itertools.islice(batches, steps):
            output = fn(*batch)
        return output

    return sink
