"""The iterators over a dataset. Each loop over one is an epoch."""

from __future__ import annotations

import itertools
from collections import abc
from multiprocessing.util import Finalize
from typing import TYPE_CHECKING, Any

from ms_compat._core import checks
from ms_compat.dataset import _arguments, _values
from ms_compat.dataset._execution import Run
from ms_compat.dataset._recipes import Ready

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset


class Iterator:
    """Gives `num_epochs` passes over `dataset`, or any number for -1. Its workers end when it does."""

    def __init__(
        self, dataset: Dataset, num_epochs: int = -1, output_numpy: bool = False, do_copy: bool = False
    ) -> None:
        self._epochs = -1 if num_epochs is None else _arguments.bounded("num_epochs", num_epochs, -1)
        if self._epochs == 0:
            raise RuntimeError("'num_epochs' must be -1 or positive, but got 0.")
        _arguments.optional("do_copy", do_copy, bool)  # no row shares memory with its source
        as_numpy = output_numpy is not None and checks.flag("output_numpy", output_numpy)
        self._convert = _values.to_array if as_numpy else _values.to_tensor
        self.dataset, names = dataset, dataset.get_col_names()
        self._names = [name for name in names if not name.startswith(_values.HIDDEN)]
        if self._names != names:
            dataset = dataset.project(self._names)
        self._run = Run(dataset)
        Finalize(self, self._run.close, exitpriority=20)  # at exit, before multiprocessing closes the workers' queues
        self._passes: abc.Iterator[abc.Iterator[Ready]] | None = self._run.computed(dataset)
        self._rows: abc.Iterator[Ready] | None = None
        if step := dataset.get_init_step():
            epochs, rows = divmod(step, dataset.get_dataset_size())
            self._run.epoch = epochs
            self._rows = itertools.islice(next(itertools.islice(self._passes, epochs, None)), rows, None)

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> Any:
        if self._passes is None:
            raise RuntimeError("The iterator has stopped, failed, or already given its 'num_epochs' epochs.")
        try:
            if self._rows is None:
                self._rows = next(self._passes)
            row = next(self._rows, None)
        except BaseException:
            self.stop()
            raise
        if row is None:
            self._rows = None
            self._run.end_epoch()
            if self._run.epoch == self._epochs:
                self.stop()
            raise StopIteration
        return self._arrange(list(map(self._convert, row.values)))

    def _arrange(self, values: list[Any]) -> Any:
        return values

    def get_col_names(self) -> list[str]:
        return self._names

    def stop(self) -> None:
        """End the workers."""
        self._passes = self._rows = None
        self._run.close()

    release = stop


class TupleIterator(Iterator):
    """Gives each row as a list."""

    def __init__(
        self,
        dataset: Dataset,
        columns: str | list[str] | None = None,
        num_epochs: int = -1,
        output_numpy: bool = False,
        do_copy: bool = False,
    ) -> None:
        super().__init__(dataset if columns is None else dataset.project(columns), num_epochs, output_numpy, do_copy)


class DictIterator(Iterator):
    """Gives each row as a dict."""

    def _arrange(self, values: list[Any]) -> dict[str, Any]:
        return dict(zip(self._names, values, strict=True))
