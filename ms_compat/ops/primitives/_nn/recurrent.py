"""Primitives for recurrent networks."""

from __future__ import annotations

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.loss._losses import widen
from ms_compat._ops.nn import packed_recurrent, recurrent
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["LSTM", "BasicLSTMCell", "DynamicGRUV2", "DynamicRNN"]


def _floats(**operands: Tensor) -> list[torch.Tensor]:
    """These operators mix float16 and float32 operands, so they compute in float32."""
    return [widen(checks.floating(name, unwrap(x))) for name, x in operands.items()]


class _Flat(Primitive):
    """A stack of recurrent layers with all its weights in one tensor. The last two results are unused workspace."""

    @api
    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int, has_bias: bool, bidirectional: bool, dropout: float
    ) -> None:
        super().__init__()
        self.input_size = checks.integer("input_size", input_size, at_least=1)
        self.hidden_size = checks.integer("hidden_size", hidden_size, at_least=1)
        self.num_layers = checks.integer("num_layers", num_layers, at_least=1)
        self.has_bias = checks.flag("has_bias", has_bias)
        self.bidirectional = checks.flag("bidirectional", bidirectional)
        self.dropout = checks.real("dropout", checks.instance("dropout", dropout, float), 0, 1)
        self.num_directions = 1 + bidirectional


class CudnnGRU(_Flat):
    """`nn.GRU` with all its weights in one tensor."""

    @op
    def __call__(self, input: Tensor, h: Tensor, w: Tensor) -> tuple[Tensor, ...]:
        x, h_0, flat = checks.rank("input", checks.floating("input", unwrap(input)), 3), unwrap(h), unwrap(w)
        for name, t in (("h", h_0), ("w", flat)):
            checks.same_dtype("input", x, name, t)
        checks.shape_is("input", x, (*x.shape[:2], self.input_size))
        checks.shape_is("h", h_0, (self.num_layers * self.num_directions, x.shape[1], self.hidden_size))
        stack = recurrent.Stack("GRU", self.num_layers, self.num_directions, self.has_bias)
        weights = packed_recurrent.unpack_cudnn_weights(flat, stack, self.input_size, self.hidden_size)
        return wrap_all((*stack(x, (h_0,), weights, dropout=self.dropout), x.new_zeros(1, 1), x.new_zeros(1, 1)))


@declare.no_effect("dropout", "With weights in the CPU's layout, as in MindSpore")
@declare.departure(
    "`ops.LSTM` reads `w` in the CPU's layout (one bias) if the size says so or the target is the CPU, and "
    "otherwise in cuDNN's. Its `reserve` and `state` are zeros of shape (1, 1)"
)
@declare.refused("Several bidirectional layers in the CPU's layout of `w`")
class LSTM(_Flat):
    """`nn.LSTM` with all its weights in one tensor."""

    @api
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int,
        has_bias: bool,
        bidirectional: bool,
        dropout: float,
        proj_size: int = 0,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, has_bias, bidirectional, dropout)
        self.proj_size = checks.integer("proj_size", proj_size)
        checks.real("proj_size", proj_size, 0, hidden_size, "[)")

    @op
    def __call__(self, input: Tensor, h: Tensor, c: Tensor, w: Tensor) -> tuple[Tensor, ...]:
        x, h_0, c_0, flat = (
            checks.rank("input", checks.floating("input", unwrap(input)), 3),
            unwrap(h),
            unwrap(c),
            unwrap(w),
        )
        for name, t in (("h", h_0), ("c", c_0), ("w", flat)):
            checks.same_dtype("input", x, name, t)
        leading = (self.num_layers * self.num_directions, x.shape[1])
        checks.shape_is("input", x, (*x.shape[:2], self.input_size))
        checks.shape_is("h", h_0, (*leading, self.proj_size or self.hidden_size))
        checks.shape_is("c", c_0, (*leading, self.hidden_size))
        stack = recurrent.Stack("LSTM", self.num_layers, self.num_directions, self.has_bias)
        weights, for_cpu = packed_recurrent.unpack_lstm_weights(
            flat, stack, self.input_size, self.hidden_size, self.proj_size
        )
        results = stack(x, (h_0, c_0), weights, dropout=0 if for_cpu else self.dropout)  # the CPU kernel has none
        return wrap_all((*results, x.new_zeros(1, 1), x.new_zeros(1, 1)))


class _Dynamic(Primitive):
    """The settings that `DynamicRNN` and `DynamicGRUV2` share. Most have one supported value."""

    def __init__(
        self,
        direction: str,
        cell_depth: int,
        keep_prob: float,
        cell_clip: float,
        num_proj: int,
        time_major: bool,
        activation: str,
        is_training: bool,
    ) -> None:
        super().__init__()
        self.direction = checks.one_of("direction", checks.instance("direction", direction, str), ["UNIDIRECTIONAL"])
        self.activation = checks.one_of("activation", checks.instance("activation", activation, str), ["tanh"])
        self.cell_depth = checks.integer("cell_depth", cell_depth)
        self.keep_prob = checks.instance("keep_prob", keep_prob, float)
        self.cell_clip = checks.instance("cell_clip", cell_clip, float)
        self.num_proj = checks.integer("num_proj", num_proj, at_least=0)
        self.time_major = checks.flag("time_major", time_major)
        self.is_training = checks.flag("is_training", is_training)
        checks.unsupported("cell_depth", cell_depth, 1)
        checks.unsupported("keep_prob", keep_prob, 1.0)
        checks.unsupported("cell_clip", cell_clip, -1.0)
        checks.unsupported("num_proj", num_proj, 0)
        checks.unsupported("time_major", time_major, True)


def _refuse_lengths(seq_length: Tensor | None) -> None:
    if seq_length is not None:
        raise NotImplementedError("ms_compat does not support 'seq_length' other than None. Use nn.LSTM or nn.GRU.")


@declare.no_effect("is_training", "The results are the same in both modes")
class DynamicRNN(_Dynamic):
    """One LSTM layer. It gives `y`, `h`, `c`, the gates `i`, `j`, `f` and `o`, and `tanh(c)`, each at every step."""

    @api
    def __init__(
        self,
        cell_type: str = "LSTM",
        direction: str = "UNIDIRECTIONAL",
        cell_depth: int = 1,
        use_peephole: bool = False,
        keep_prob: float = 1.0,
        cell_clip: float = -1.0,
        num_proj: int = 0,
        time_major: bool = True,
        activation: str = "tanh",
        forget_bias: float = 0.0,
        is_training: bool = True,
    ) -> None:
        super().__init__(direction, cell_depth, keep_prob, cell_clip, num_proj, time_major, activation, is_training)
        self.cell_type = checks.one_of("cell_type", checks.instance("cell_type", cell_type, str), ["LSTM"])
        self.use_peephole = checks.flag("use_peephole", use_peephole)
        self.forget_bias = checks.instance("forget_bias", forget_bias, float)
        checks.unsupported("use_peephole", use_peephole, False)

    @op
    def __call__(
        self, x: Tensor, w: Tensor, b: Tensor, seq_length: None, init_h: Tensor, init_c: Tensor
    ) -> tuple[Tensor, ...]:
        _refuse_lengths(seq_length)
        inputs, weight, bias, h_0, c_0 = _floats(x=x, w=w, b=b, init_h=init_h, init_c=init_c)
        h, *rest = packed_recurrent.lstm_with_gates(
            inputs, weight, bias, h_0.squeeze(0), c_0.squeeze(0), self.forget_bias
        )
        dtype = unwrap(b).dtype
        return wrap_all((h.to(dtype), h.to(unwrap(x).dtype, copy=True), *(t.to(dtype) for t in rest)))


@declare.no_effect("is_training", "The results are the same in both modes")
class DynamicGRUV2(_Dynamic):
    """One GRU layer. It gives `y`, `h`, the update, reset and new gates, and `w_hn h + b_hn`, each at every step."""

    @api
    def __init__(
        self,
        direction: str = "UNIDIRECTIONAL",
        cell_depth: int = 1,
        keep_prob: float = 1.0,
        cell_clip: float = -1.0,
        num_proj: int = 0,
        time_major: bool = True,
        activation: str = "tanh",
        gate_order: str = "rzh",
        reset_after: bool = True,
        is_training: bool = True,
    ) -> None:
        super().__init__(direction, cell_depth, keep_prob, cell_clip, num_proj, time_major, activation, is_training)
        self.gate_order = checks.one_of("gate_order", gate_order, ("zrh", "rzh"))
        self.reset_after = checks.flag("reset_after", reset_after)
        checks.unsupported("reset_after", reset_after, True)

    @op
    def __call__(
        self,
        x: Tensor,
        weight_input: Tensor,
        weight_hidden: Tensor,
        bias_input: Tensor | None,
        bias_hidden: Tensor | None,
        seq_length: None,
        init_h: Tensor,
    ) -> tuple[Tensor, ...]:
        _refuse_lengths(seq_length)
        inputs, h_0, *weights = _floats(x=x, init_h=init_h, weight_input=weight_input, weight_hidden=weight_hidden)
        weights += [
            h_0.new_zeros(3 * h_0.shape[-1]) if b is None else widen(unwrap(b)) for b in (bias_input, bias_hidden)
        ]
        dtype = next(unwrap(t).dtype for t in (bias_input, bias_hidden, init_h) if t is not None)
        h, *gates = (t.to(dtype) for t in packed_recurrent.gru_with_gates(inputs, weights, h_0, self.gate_order))
        return wrap_all((h, h.clone(), *gates))


class BasicLSTMCell(Primitive):
    """One step of `DynamicRNN`. It gives `c`, `h` in float16, the gates `i`, `j`, `f` and `o`, and `tanh(c)`."""

    @api
    def __init__(
        self, keep_prob: float = 1.0, forget_bias: float = 1.0, state_is_tuple: bool = True, activation: str = "tanh"
    ) -> None:
        super().__init__()
        self.keep_prob = checks.real("keep_prob", checks.instance("keep_prob", keep_prob, float), 0, 1)
        self.forget_bias = checks.instance("forget_bias", forget_bias, float)
        self.state_is_tuple = checks.flag("state_is_tuple", state_is_tuple)
        self.activation = checks.one_of("activation", activation, ["tanh"])
        checks.unsupported("keep_prob", keep_prob, 1.0)
        checks.unsupported("state_is_tuple", state_is_tuple, True)

    @op
    def __call__(self, x: Tensor, h: Tensor, c: Tensor, w: Tensor, b: Tensor) -> tuple[Tensor, ...]:
        inputs, weight, bias, h_0, c_0 = _floats(x=x, w=w, b=b, h=h, c=c)
        steps = packed_recurrent.lstm_with_gates(
            checks.rank("x", inputs, 2)[None], weight, bias, h_0, c_0, self.forget_bias
        )
        new_h, new_c, *gates = (t[0].to(unwrap(c).dtype) for t in steps)
        return wrap_all((new_c, new_h.half(), *gates))
