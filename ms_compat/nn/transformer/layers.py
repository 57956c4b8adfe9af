"""The small layers, and the argument checks that projects import for layers of their own."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ms_compat import _checkparam, nn, ops
from ms_compat._core import checks, declare
from ms_compat._core.dtypes import Type, float16, float32, int32
from ms_compat._core.errors import api
from ms_compat.common.initializer import initializer
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.transformer import config

FLOATS = (float32, float16)
Check = Callable[[Any, str], Any]


def _args_type_validator_check(*by_position: Check, **by_name: Check) -> Callable[[Any], Any]:
    """A decorator that passes each argument that is given, and its name, to its check."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(function)
        wanted = signature.bind_partial(*by_position, **by_name).arguments

        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            for name, value in signature.bind(*args, **kwargs).arguments.items():
                if name in wanted:
                    wanted[name](value, name)
            return function(*args, **kwargs)

        return checked

    return decorate


def _valid_value_checks(types: Sequence[Any], class_name: str) -> Check:
    return lambda value, name: _checkparam.check_type_name(name, value, types, class_name)


def _valid_type_checks(types: Sequence[type], class_name: str) -> Check:
    return lambda value, name: _checkparam.check_type_name(name, type(value), types, class_name)


def _check_input_dtype(input_dtype: Type, param_name: str, allow_dtypes: Sequence[Type], cls_name: str) -> None:
    _checkparam.check_type_name(param_name, input_dtype, allow_dtypes, cls_name)


def _check_past_none_input_none(
    use_past: bool, param_name: str, func_name: str, default_value: Any, is_tensor: bool, is_default: bool
) -> bool:
    """An input of incremental decoding is a Tensor under `use_past`, and otherwise left out."""
    if is_tensor != use_past or not (use_past or is_default):
        wanted = "a Tensor" if use_past else default_value
        raise TypeError(f"For {func_name!r}, {param_name!r} must be {wanted} when 'use_past' is {use_past}.")
    return True


def check_past(cell: Any, default: Any = None, **inputs: Any) -> None:
    for name, value in inputs.items():
        is_tensor = isinstance(value, Tensor)
        _check_past_none_input_none(cell.use_past, name, cell.cls_name, default, is_tensor, value is default)


class _LayerInputCheck:
    """Each check returns True or raises. A target may be a list of several."""

    @staticmethod
    def check_shape_length(input_shape: Sequence[int], param_name: str, func_name: str, target_len: Any) -> bool:
        ranks = target_len if isinstance(target_len, list) else [target_len]
        _checkparam.check(f"the rank of {param_name}", len(input_shape), "", ranks, _checkparam.IN, func_name)
        return True

    @staticmethod
    def check_shape_equal(input_shape: Sequence[int], param_name: str, func_name: str, target_shape: Any) -> bool:
        shapes = target_shape if isinstance(target_shape[0], list) else [target_shape]
        _checkparam.check(f"the shape of {param_name}", list(input_shape), "", shapes, _checkparam.IN, func_name)
        return True

    @staticmethod
    def check_shape_value_on_axis(
        input_shape: Sequence[int], dim: int, param_name: str, cls_name: str, target_value: int
    ) -> bool:
        _checkparam.check(f"axis {dim} of {param_name}", input_shape[dim], "", target_value, prim_name=cls_name)
        return True


class _Dropout(nn.Dropout):
    def __init__(self, keep_prob: float = 0.5, dtype: Type = float32) -> None:
        super().__init__(p=1.0 - checks.real("keep_prob", keep_prob, 0, 1, "(]"), dtype=dtype)


class _LayerNorm(nn.Cell):
    """Over the last axis. `is_self_defined` chooses between two ways to the same numbers."""

    @api
    def __init__(
        self, normalized_shape: Any, eps: float = 1e-5, param_init_type: Type = float32, is_self_defined: bool = False
    ) -> None:
        super().__init__()
        _check_input_dtype(param_init_type, "param_init_type", FLOATS, "LayerNorm")
        self.gamma = Parameter(initializer("ones", normalized_shape, param_init_type), "gamma")
        self.beta = Parameter(initializer("zeros", normalized_shape, param_init_type), "beta")
        self.layer_norm = ops.LayerNorm(-1, -1, eps)

    def construct(self, x: Tensor) -> Tensor:
        return self.layer_norm(x, self.gamma, self.beta)[0]


class _Linear(nn.Cell):
    """A Dense layer that computes in `compute_dtype`, and gives the type of its input.

    With several experts, each of `outer_batch` blocks of rows is shared out evenly among them, in order.
    """

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        weight_init: Any = "normal",
        bias_init: Any = "zeros",
        has_bias: bool = True,
        activation: Any = None,
        transpose_b: bool = True,
        expert_num: int = 1,
        outer_batch: int = 1,
        expert_group_size: int | None = None,
        param_init_type: Type = float32,
        compute_dtype: Type = float16,
    ) -> None:
        super().__init__()
        self.expert_num, self.outer_batch = checks.integer("expert_num", expert_num, at_least=1), outer_batch
        for name, dtype in {"param_init_type": param_init_type, "compute_dtype": compute_dtype}.items():
            _check_input_dtype(dtype, name, FLOATS, "Linear")
        self.in_channels = checks.integer("in_channels", in_channels, at_least=1)
        self.out_channels = checks.integer("out_channels", out_channels, at_least=1)
        self.transpose_b, self.dtype = checks.flag("transpose_b", transpose_b), compute_dtype
        shape = (out_channels, in_channels) if transpose_b else (in_channels, out_channels)
        experts = (expert_num,) if expert_num > 1 else ()
        biases = (1, expert_num, 1, out_channels) if experts else (out_channels,)
        self.weight = Parameter(initializer(weight_init, (*experts, *shape), param_init_type), "weight")
        self.bias = Parameter(initializer(bias_init, biases, param_init_type), "bias") if has_bias else None
        self.activation = activation() if isinstance(activation, type) else nn.get_activation(activation)

    def construct(self, x: Tensor) -> Tensor:
        weight = self.weight.astype(self.dtype)
        rows = x.reshape(self.outer_batch, self.expert_num, -1, self.in_channels) if self.expert_num > 1 else x
        y = rows.astype(self.dtype) @ (weight.swapaxes(-1, -2) if self.transpose_b else weight)
        y = y if self.bias is None else y + self.bias.astype(self.dtype)
        y = y if self.activation is None else self.activation(y)
        return y.astype(x.dtype).reshape(*x.shape[:-1], self.out_channels)


@declare.no_effect("expert_group_size", "It tunes how experts are split")
class FeedForward(nn.Cell):
    """Two linear layers round an activation. It gives float16."""

    @api
    def __init__(
        self,
        hidden_size: int,
        ffn_hidden_size: int,
        dropout_rate: float,
        hidden_act: Any = "gelu",
        expert_num: int = 1,
        expert_group_size: int | None = None,
        param_init_type: Type = float32,
        parallel_config: Any = config.default_dpmp_config,
    ) -> None:
        super().__init__()
        checks.instance("parallel_config", parallel_config, config.OpParallelConfig, config.MoEParallelConfig)
        config.check_split(parallel_config, hidden_size=hidden_size, ffn_hidden_size=ffn_hidden_size)
        blocks = parallel_config.data_parallel // parallel_config.expert_parallel if expert_num > 1 else 1
        linear = functools.partial(
            _Linear, transpose_b=False, expert_num=expert_num, outer_batch=blocks, param_init_type=param_init_type
        )
        self.mapping = linear(
            hidden_size, ffn_hidden_size, activation=checks.instance("hidden_act", hidden_act, str, type)
        )
        self.projection = linear(ffn_hidden_size, hidden_size)
        self.dropout = nn.Dropout(p=checks.real("dropout_rate", dropout_rate, 0, 1, "[)"))

    def construct(self, x: Tensor) -> Tensor:
        _check_input_dtype(x.dtype, "x", FLOATS, self.cls_name)
        return self.dropout(self.projection(self.mapping(x.astype(float16))))


class VocabEmbedding(nn.Cell):
    """The embeddings of `input_ids`, and the whole table."""

    @api
    def __init__(
        self,
        vocab_size: int,
        embedding_size: int,
        parallel_config: Any = config.default_embedding_parallel_config,
        param_init: Any = "normal",
    ) -> None:
        super().__init__()
        checks.instance("parallel_config", parallel_config, config.EmbeddingOpParallelConfig)
        self.vocab_size = checks.integer("vocab_size", vocab_size, at_least=1)
        self.embedding_size = checks.integer("embedding_size", embedding_size, at_least=1)
        self.embedding_table = Parameter(initializer(param_init, (vocab_size, embedding_size)), "embedding_table")

    def construct(self, input_ids: Tensor) -> tuple[Tensor, Tensor]:
        _check_input_dtype(input_ids.dtype, "input_ids", [int32], self.cls_name)
        return ops.gather(self.embedding_table, input_ids, 0), self.embedding_table.value()
