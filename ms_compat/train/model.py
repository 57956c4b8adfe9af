"""`Model`: the loops that train and evaluate a network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ms_compat import _split, amp, context, nn
from ms_compat._core import changes, checks, declare, naming, parallel
from ms_compat._core.errors import api, summarize
from ms_compat._core.old_calls import old_form
from ms_compat._core.parallel import ParallelMode as ParallelMode
from ms_compat._core.state import settings
from ms_compat.common.tensor import Tensor
from ms_compat.train.callback._callback import Callback, CallbackManager, InternalCallbackParam, RunContext
from ms_compat.train.callback._monitors import TimeMonitor
from ms_compat.train.dataset_helper import Batch, DatasetHelper, check_sink_size, sinks

__all__ = ["Model"]

Callbacks = Callback | list[Callback] | None


class Model:
    """A network with its loss, optimizer and metrics. Without an optimizer, `network` takes the steps itself.

    `eval_indexes` gives the places of the loss, the prediction and the label among the outputs of `eval_network`.
    Without it, each metric gets all of them. The options are those of `amp.build_train_network`.
    """

    @api
    def __init__(
        self,
        network: nn.Cell,
        loss_fn: nn.Cell | None = None,
        optimizer: nn.Cell | None = None,
        metrics: dict[str, nn.Metric] | set[str] | None = None,
        eval_network: nn.Cell | None = None,
        eval_indexes: list[int] | None = None,
        amp_level: str = "O0",
        boost_level: str = "O0",
        **kwargs: Any,
    ) -> None:
        self._network = checks.instance("network", network, nn.Cell)
        self._loss_fn, self._optimizer = loss_fn, optimizer
        self._check_kwargs(kwargs)
        self._amp_level, self._boost_level = amp_level, kwargs.get("acc_level", boost_level)
        checks.unsupported("boost_config_dict", kwargs.get("boost_config_dict") or None)
        self._loss_scale_manager, self._keep_bn_fp32 = (
            kwargs.get("loss_scale_manager"),
            kwargs.get("keep_batchnorm_fp32"),
        )
        self._loss_scale_manager_set = "loss_scale_manager" in kwargs
        if optimizer is None and (amp_level != "O0" or self._loss_scale_manager is not None):
            raise ValueError("'amp_level' and 'loss_scale_manager' need an 'optimizer'.")
        self._parallel_mode = context.get_auto_parallel_context("parallel_mode")
        self._eval_network: Any = eval_network
        self._train_network = self._build_train_network()
        self._build_eval_network(metrics, eval_network, eval_indexes)
        self._build_predict_network()
        self.__is_training = True

    # The steps of construction have MindSpore's names, since subclasses override them.

    def _check_kwargs(self, kwargs: dict[str, Any]) -> None:
        for name in kwargs:
            checks.one_of(
                "kwargs", name, ("loss_scale_manager", "keep_batchnorm_fp32", "boost_config_dict", "acc_level")
            )

    def _build_train_network(self) -> nn.Cell:
        if self._optimizer is None:
            return self._network if self._loss_fn is None else nn.WithLossCell(self._network, self._loss_fn)
        options: dict[str, Any] = {} if self._keep_bn_fp32 is None else {"keep_batchnorm_fp32": self._keep_bn_fp32}
        if self._loss_scale_manager_set:
            options["loss_scale_manager"] = self._loss_scale_manager
        return amp.build_train_network(
            self._network, self._optimizer, self._loss_fn, self._amp_level, self._boost_level, **options
        )

    def _build_eval_network(self, metrics: Any, eval_network: nn.Cell | None, eval_indexes: list[int] | None) -> None:
        self._metric_fns = nn.get_metrics(metrics) or {}
        self._eval_network, self._eval_indexes = eval_network, eval_indexes
        if eval_network is None and self._metric_fns:
            if self._loss_fn is None:
                raise ValueError("'metrics' need a 'loss_fn' or an 'eval_network'.")
            self._eval_network = nn.WithEvalCell(self._network, self._loss_fn, self._amp_level in ("O2", "O3", "auto"))
            self._eval_indexes = [0, 1, 2]
        elif eval_indexes is not None and not (isinstance(eval_indexes, list) and len(eval_indexes) == 3):
            raise ValueError(f"'eval_indexes' must be a list of 3 ints, but got {summarize(eval_indexes)}.")

    def _build_predict_network(self) -> None:
        self._predict_network = self._network

    def __refuse_overrides(self, *steps: str) -> None:
        """MindSpore's loops are private methods too, and ours would pass over a subclass's."""
        for name in steps:
            if hasattr(self, name):
                raise NotImplementedError(f"ms_compat never calls {type(self).__name__}.{name}. Use a Callback.")

    @property
    def train_network(self) -> nn.Cell:
        return self._train_network

    @property
    def eval_network(self) -> nn.Cell | None:
        return self._eval_network

    @property
    def predict_network(self) -> nn.Cell:
        return self._predict_network

    @declare.no_effect("train_dataset valid_dataset sink_size epoch sink_mode", "Nothing is compiled ahead")
    def build(
        self,
        train_dataset: Any = None,
        valid_dataset: Any = None,
        sink_size: int = -1,
        epoch: int = 1,
        sink_mode: bool = True,
    ) -> None:
        """Nothing to do: there is no graph to compile ahead of time."""

    @declare.no_effect("dataset_sink_mode sink_size", "The layouts do not depend on them")
    def infer_train_layout(self, train_dataset: Any, dataset_sink_mode: bool = True, sink_size: int = -1) -> Any:
        """Cut the Parameters of a split model now, by trying its first batch, and return their layouts."""
        step, batch = self._train_network, next(train_dataset.create_tuple_iterator(num_epochs=1))
        _laid_out(step.network if isinstance(step, nn.TrainOneStepCell) else step, batch)
        return step.parameter_layout_dict

    @declare.no_effect("skip_backend_compile", "Nothing is compiled ahead")
    def infer_predict_layout(self, *predict_data: Any, skip_backend_compile: bool = False) -> Any:
        """`infer_train_layout`, for `predict`."""
        return _laid_out(self._predict_network.set_train(False), predict_data)

    @old_form(changes.sinks_by_default, dataset_sink_mode=True)
    def train(
        self,
        epoch: int,
        train_dataset: Any,
        callbacks: Callbacks = None,
        dataset_sink_mode: bool = False,
        sink_size: int = -1,
        initial_epoch: int = 0,
    ) -> None:
        """Train for the epochs after `initial_epoch`, up to `epoch`."""
        Model.fit(self, epoch, train_dataset, None, 1, callbacks, dataset_sink_mode, False, sink_size, initial_epoch)

    @old_form(changes.sinks_by_default, dataset_sink_mode=True, valid_dataset_sink_mode=True)
    def fit(
        self,
        epoch: int,
        train_dataset: Any,
        valid_dataset: Any = None,
        valid_frequency: int | list[int] = 1,
        callbacks: Callbacks = None,
        dataset_sink_mode: bool = False,
        valid_dataset_sink_mode: bool = False,
        sink_size: int = -1,
        initial_epoch: int = 0,
    ) -> None:
        """Train, and evaluate after every `valid_frequency` epochs, or after each that it lists."""
        self.__refuse_overrides("_train", "_train_dataset_sink_process" if dataset_sink_mode else "_train_process")
        cb_params = self.__training_state(epoch, train_dataset, callbacks, dataset_sink_mode, sink_size, initial_epoch)
        checks.instance("valid_frequency", valid_frequency, int, list)
        if valid_dataset is not None:
            self.__require_metrics()
        run = RunContext(cb_params)
        with CallbackManager(cb_params.list_callback) as callback:
            batches = DatasetHelper(train_dataset, dataset_sink_mode, sink_size, cb_params.epoch_num)
            self.__switch(self._train_network, True, force=True)
            callback.on_train_begin(run)
            for number in range(initial_epoch + 1, epoch + 1):
                cb_params.cur_epoch_num = number
                callback.on_train_epoch_begin(run)
                self.__train_epoch(batches, callback, run)
                due = number in valid_frequency if isinstance(valid_frequency, list) else not number % valid_frequency
                if valid_dataset is not None and due:
                    self.__validate(valid_dataset, valid_dataset_sink_mode, cb_params)
                callback.on_train_epoch_end(run)
                cb_params.pop("metrics", None)
                cb_params.pop("eval_results", None)
                if run.get_stop_requested():
                    break
            callback.on_train_end(run)

    @old_form(changes.sinks_by_default, dataset_sink_mode=True)
    def eval(self, valid_dataset: Any, callbacks: Callbacks = None, dataset_sink_mode: bool = False) -> dict[str, Any]:
        """The value of each metric over `valid_dataset`."""
        self.__refuse_overrides("_eval_dataset_sink_process" if dataset_sink_mode else "_eval_process")
        self.__require_metrics()
        callback = CallbackManager(callbacks)
        cb_params = InternalCallbackParam(network=self._network, list_callback=list(callback._callbacks))
        with callback:
            return self.__evaluate(valid_dataset, dataset_sink_mode, callback, cb_params)

    @declare.no_effect("backend config", "MindSpore also falls back to its own kernels without Lite")
    def predict(self, *predict_data: Any, backend: str | None = None, config: Any = None) -> Any:
        """Call the network in evaluation mode."""
        checks.one_of("backend", backend, (None, "lite"))
        self.__switch(self._predict_network, False)
        return self._predict_network(*predict_data)

    def __training_state(
        self, epoch: int, dataset: Any, callbacks: Callbacks, sink_mode: bool, sink_size: int, initial_epoch: int
    ) -> InternalCallbackParam:
        if checks.integer("initial_epoch", initial_epoch, at_least=0) >= checks.integer("epoch", epoch, at_least=1):
            raise ValueError(
                f"For 'Model', 'initial_epoch' must be below 'epoch', but got {initial_epoch} and {epoch}."
            )
        if not (size := dataset.get_dataset_size()):
            raise ValueError("For 'Model', 'train_dataset' has no batches. Is it smaller than one batch?")
        return InternalCallbackParam(
            mode="train",
            network=self._network,
            train_network=self._train_network,
            loss_fn=self._loss_fn,
            optimizer=self._optimizer,
            parallel_mode=parallel.get_auto_parallel_context("parallel_mode"),
            device_number=parallel.get_auto_parallel_context("device_num"),
            train_dataset=dataset,
            train_dataset_element=None,
            list_callback=CallbackManager(callbacks)._callbacks,
            dataset_sink_mode=sinks(sink_mode),
            epoch_num=epoch - initial_epoch,
            batch_num=sink_size if check_sink_size(sink_size) > 0 and sink_mode else size,
            cur_step_num=0,
            last_save_ckpt_step=None,
            latest_ckpt_file=None,
        )

    def __train_epoch(self, batches: DatasetHelper, callback: Callback, run: RunContext) -> None:
        cb_params = run.original_args()
        if cb_params.dataset_sink_mode and settings.graph_mode:  # a graph runs a whole sink as one step
            cb_params.cur_step_num += batches.sink_size()
            callback.on_train_step_begin(run)
            for batch in batches:
                cb_params.net_outputs = self.__step(batch)
            callback.on_train_step_end(run)
            return
        for batch in batches:
            cb_params.cur_step_num += 1
            cb_params.train_dataset_element = batch
            callback.on_train_step_begin(run)
            cb_params.net_outputs = self.__step(batch)
            callback.on_train_step_end(run)
            if run.get_stop_requested() and not cb_params.dataset_sink_mode:
                break

    def __step(self, batch: Batch) -> Any:
        if self._loss_fn is not None and len(batch) != 2:
            raise ValueError(f"For 'Model' with a 'loss_fn', a batch must have 2 columns, but got {len(batch)}.")
        self.__switch(self._train_network, True)
        self._train_network._is_training_step = True
        outputs = self._train_network(*batch)
        if self._loss_scale_manager is not None and self._loss_scale_manager.get_drop_overflow_update():
            self._loss_scale_manager.update_loss_scale(bool(outputs[1]))
        return outputs

    def __validate(self, dataset: Any, sink_mode: bool, cb_params: InternalCallbackParam) -> None:
        """Of our own callbacks only TimeMonitor sees this. The results stay in `cb_params` for the epoch's end."""
        kept = {
            key: cb_params[key] for key in ("mode", "cur_step_num", "batch_num", "dataset_sink_mode", "net_outputs")
        }
        watching = [x for x in cb_params.list_callback if type(x) is TimeMonitor or not _is_ours(x)]
        with CallbackManager(watching) as callback:
            self.__evaluate(dataset, sink_mode, callback, cb_params, with_loss=True)
        cb_params.update(kept)

    def __evaluate(
        self,
        dataset: Any,
        sink_mode: bool,
        callback: Callback,
        cb_params: InternalCallbackParam,
        with_loss: bool = False,
    ) -> dict[str, Any]:
        cb_params.update(mode="eval", eval_network=self._eval_network, valid_dataset=dataset, cur_step_num=0)
        cb_params.update(batch_num=dataset.get_dataset_size(), dataset_sink_mode=sinks(sink_mode))
        run, loss = RunContext(cb_params), {}
        for metric in self._metric_fns.values():
            metric.clear()
        callback.on_eval_begin(run)
        self.__switch(self._eval_network, False, force=True)
        callback.on_eval_epoch_begin(run)
        for outputs in self.__eval_steps(dataset, callback, run):
            self._update_metrics(outputs)
            if with_loss and self._eval_indexes is not None:
                loss = {"eval_loss": nn.Loss()(outputs[self._eval_indexes[0]])}  # in MindSpore, the last batch's
        callback.on_eval_epoch_end(run)
        cb_params.metrics = metrics = {name: metric.eval() for name, metric in self._metric_fns.items()}
        if with_loss:
            cb_params.eval_results = {**metrics, **loss}
        callback.on_eval_end(run)
        return metrics

    def __eval_steps(self, dataset: Any, callback: Callback, run: RunContext) -> Iterator[Sequence[Any]]:
        cb_params = run.original_args()
        for batch in DatasetHelper(dataset, dataset_sink_mode=False):
            cb_params.cur_step_num += 1
            cb_params.eval_dataset_element = batch
            callback.on_eval_step_begin(run)
            self.__switch(self._eval_network, False)
            cb_params.net_outputs = outputs = self._eval_network(*batch)
            callback.on_eval_step_end(run)
            yield (outputs,) if isinstance(outputs, Tensor) else outputs
            if run.get_stop_requested():
                break

    def _update_metrics(self, outputs: Sequence[Any]) -> None:
        if not isinstance(outputs, tuple | list) or (self._eval_indexes is not None and len(outputs) < 3):
            raise ValueError(
                f"For 'Model', the outputs of 'eval_network' do not fit the metrics: {summarize(outputs)}."
            )
        for metric in self._metric_fns.values():
            if self._eval_indexes is None:
                metric.update(*outputs)
            else:
                places = self._eval_indexes[:1] if isinstance(metric, nn.Loss) else self._eval_indexes[1:]
                metric.update(*(outputs[place] for place in places))

    def __switch(self, network: nn.Cell, training: bool, force: bool = False) -> None:
        """Between steps, only a callback's `eval` or `predict` is undone, so that its own `set_train` calls last."""
        if force or training != self.__is_training:
            network.set_train(training)
            self.__is_training = training

    def __require_metrics(self) -> None:
        if not self._metric_fns:
            raise ValueError("For 'Model', evaluation needs 'metrics', but none were given.")


def _is_ours(callback: Callback) -> bool:
    return naming.is_ours(type(callback))


def _laid_out(network: nn.Cell, inputs: Any) -> dict[str, Any]:
    if settings.splits:
        _split.rehearse(lambda: network(*inputs), list(network.get_parameters()))
    return network.parameter_layout_dict
