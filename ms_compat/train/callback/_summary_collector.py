"""The callback that records a run for TensorBoard."""

from __future__ import annotations

import math
import os
import re
from typing import Any

from typing_extensions import Self

from ms_compat._core import checks, declare, dtypes
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn import Optimizer
from ms_compat.train.callback._callback import Callback, RunContext
from ms_compat.train.summary.summary_record import SummaryRecord, writable_folder

__all__ = ["SummaryCollector"]

_FLAGS = (
    "collect_metric", "collect_graph", "collect_input_data",
    "collect_train_lineage", "collect_eval_lineage", "collect_dataset_graph",  # only MindInsight shows these
)  # fmt: skip
_TENSOR_RECORDS, _DEFAULT_HISTOGRAMS = 20, 5


@declare.no_effect("num_process", "One process does the work")
@declare.no_effect("custom_lineage_data", "Only MindInsight shows it, as it does the lineage and dataset graph flags")
@declare.refused("`collect_landscape`")
class SummaryCollector(Callback):
    """Record the loss, the input images, histograms of weights, the graph and the network's own summaries.

    It does so at the first step and every `collect_freq` steps, which under `dataset_sink_mode` count epochs. After
    `collect_freq` come `collect_specified_data`, `keep_default_action`, `custom_lineage_data`, `collect_tensor_freq`,
    `max_file_size` and `export_options`. 2.10 puts `num_process`, which has no effect, before them.
    """

    @api
    def __init__(self, summary_dir: str | os.PathLike[str], collect_freq: int = 10, *args: Any, **kwargs: Any) -> None:
        self._summary_dir = writable_folder(summary_dir)
        self._collect_freq = checks.integer("collect_freq", collect_freq, at_least=1)
        kwargs.pop("num_process", None)
        self.__configure(*args[1:] if args and type(args[0]) is int else args, **kwargs)

    def __configure(
        self,
        collect_specified_data: dict[str, Any] | None = None,
        keep_default_action: bool = True,
        custom_lineage_data: dict[str, Any] | None = None,
        collect_tensor_freq: int | None = None,
        max_file_size: int | None = None,
        export_options: dict[str, str | None] | None = None,
    ) -> None:
        chosen = checks.instance("collect_specified_data", collect_specified_data, dict, type(None)) or {}
        for key, value in chosen.items():
            checks.instance("collect_specified_data", key, str)
            if (
                checks.one_of("collect_specified_data", key, (*_FLAGS, "histogram_regular", "collect_landscape"))
                in _FLAGS
            ):
                checks.flag(key, value)
        checks.unsupported("collect_landscape", chosen.get("collect_landscape"))
        checks.instance("custom_lineage_data", custom_lineage_data, dict, type(None))
        defaults = {**dict.fromkeys(_FLAGS, True), "histogram_regular": None}
        self.__chosen: dict[str, Any] = (
            {**defaults, **chosen} if checks.flag("keep_default_action", keep_default_action) else chosen
        )
        try:
            re.compile(checks.instance("histogram_regular", chosen.get("histogram_regular"), str, type(None)) or "")
        except re.error as error:
            raise ValueError(f"'histogram_regular' is no regular expression: {error}.") from None
        self.__tensor_frequency = collect_tensor_freq
        if collect_tensor_freq is not None:
            checks.integer("collect_tensor_freq", collect_tensor_freq, at_least=1)
        self.__options: dict[str, Any] = {"max_file_size": max_file_size, "export_options": export_options}

    def __enter__(self) -> Self:
        self._record, self.__last_turn = SummaryRecord(self._summary_dir, **self.__options), 0
        return self

    def __exit__(self, *err: Any) -> None:
        self._record.close()

    def begin(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        self._record.set_mode(cb_params.mode)
        if cb_params.mode == "train" and self.__chosen.get("collect_graph"):
            self._record._watch(cb_params.get("network") or cb_params.train_network)

    def step_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        if cb_params.mode == "train" and not cb_params.dataset_sink_mode:
            self.__collect(cb_params, cb_params.cur_step_num, cb_params.epoch_num * cb_params.batch_num)

    def epoch_end(self, run_context: RunContext) -> None:
        cb_params = run_context.original_args()
        if cb_params.mode == "train" and cb_params.dataset_sink_mode:
            self.__collect(cb_params, cb_params.cur_epoch_num, cb_params.epoch_num)

    def __collect(self, cb_params: Any, turn: int, turns: int) -> None:
        first, self.__last_turn = not self.__last_turn, turn
        every = self.__tensor_frequency or math.ceil(turns / _TENSOR_RECORDS / self._collect_freq) * self._collect_freq
        tensors_due, rest_due = first or not turn % every, first or not turn % self._collect_freq
        if rest_due:
            self.__add_loss_and_images(cb_params)
            self.__add_histograms(cb_params)
        if rest_due or tensors_due:
            self._record.record(
                cb_params.cur_step_num, None, lambda kind: tensors_due if kind == "tensor" else rest_due
            )

    def __add_loss_and_images(self, cb_params: Any) -> None:
        loss, images = (
            x[0] if isinstance(x, tuple | list) and x else x
            for x in (cb_params.net_outputs, cb_params.get("train_dataset_element"))
        )
        if self.__chosen.get("collect_metric") and isinstance(loss, Tensor | int | float):
            self._record.add_value("scalar", "loss/auto", Tensor(loss, dtypes.float32).mean())
        if self.__chosen.get("collect_input_data") and isinstance(images, Tensor) and images.ndim == 4:
            self._record.add_value("image", "input_data/auto", images)

    def __add_histograms(self, cb_params: Any) -> None:
        if "histogram_regular" not in self.__chosen:
            return
        cells = (cell for _, cell in cb_params.train_network.cells_and_names())
        optimizer = next((cell for cell in (cb_params.get("optimizer"), *cells) if isinstance(cell, Optimizer)), None)
        weights, pattern = optimizer.parameters if optimizer else (), self.__chosen["histogram_regular"]
        for weight in (
            weights[:_DEFAULT_HISTOGRAMS] if pattern is None else (x for x in weights if re.match(pattern, x.name))
        ):
            self._record.add_value("histogram", f"{weight.name}/auto", weight.reshape(-1))
