"""The recurrent operators that take their weights in a back end's own layout."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch

from ms_compat._core import checks, device
from ms_compat._ops.nn.recurrent import MODES, Stack, gru_step, lstm_step

__all__: list[str] = []


def unpack_lstm_weights(
    w: torch.Tensor, stack: Stack, input_size: int, hidden_size: int, proj_size: int
) -> tuple[list[torch.Tensor], bool]:
    """The weights for `stack` from one flat tensor, and whether that is laid out for MindSpore's CPU kernel.

    That kernel reads every `w_ih`, every `w_hh`, every `w_hr`, and one bias for each, and ignores the rest.
    """
    rows, width, count = 4 * hidden_size, proj_size or hidden_size, stack.layers * stack.directions
    w_ih = [(rows, input_size if i < stack.directions else width * stack.directions) for i in range(count)]
    w_hh, w_hr = [(rows, width)] * count, [(proj_size, hidden_size)] * count if proj_size else []
    biases = [(rows,)] * count if stack.has_bias else []
    for_cpu: list[tuple[int, ...]] = [*w_ih, *w_hh, *w_hr, *biases]
    size = sum(map(math.prod, for_cpu))
    runs_on_cpu = stack.layers == 1 or (stack.directions == 1 and input_size == width)
    if proj_size or (stack.has_bias and w.numel() == size) or (runs_on_cpu and device.target() == "CPU"):
        if stack.layers > 1 and stack.directions > 1:
            raise NotImplementedError(
                "ms_compat supports several bidirectional layers only in the GPU's layout of 'w'."
            )
        parts = _cut(w.flatten()[:size], for_cpu)
        weights = []
        for i in range(count):
            bias = [parts[i - count], w.new_zeros(rows)] if biases else []
            weights += [parts[i], parts[count + i], *bias, *([parts[2 * count + i]] if proj_size else [])]
        return weights, True
    return unpack_cudnn_weights(w, stack, input_size, hidden_size), False


def unpack_cudnn_weights(w: torch.Tensor, stack: Stack, input_size: int, hidden_size: int) -> list[torch.Tensor]:
    """The weights for `stack` from one flat tensor: each `w_ih` with its `w_hh`, and then two biases for each."""
    rows, count = MODES[stack.mode].gates * hidden_size, stack.layers * stack.directions
    inputs = [input_size if i < stack.directions else hidden_size * stack.directions for i in range(count)]
    shapes: list[tuple[int, ...]] = [(rows, columns) for size in inputs for columns in (size, hidden_size)]
    parts = _cut(w.flatten(), shapes + [(rows,)] * (2 * count * stack.has_bias))
    matrices, vectors = parts[: 2 * count], parts[2 * count :]
    return [t for i in range(0, 2 * count, 2) for t in (*matrices[i : i + 2], *vectors[i : i + 2])]


def _cut(flat: torch.Tensor, shapes: Sequence[tuple[int, ...]]) -> list[torch.Tensor]:
    sizes = list(map(math.prod, shapes))
    if len(flat) != sum(sizes):
        raise ValueError(f"'w' must have {sum(sizes)} elements, but got {len(flat)}.")
    return [part.view(shape) for part, shape in zip(flat.split(sizes), shapes, strict=True)]


def lstm_with_gates(
    x: torch.Tensor, w: torch.Tensor, b: torch.Tensor, h: torch.Tensor, c: torch.Tensor, forget_bias: float
) -> list[torch.Tensor]:
    """`h`, `c`, the gates `i`, `j`, `f` and `o`, and `tanh(c)` at each step. `w` and `b` have that order."""
    (_, batch, input_size), hidden_size = checks.rank("x", x, 3).shape, c.shape[-1]
    checks.shape_is("w", w, (input_size + hidden_size, 4 * hidden_size))
    checks.shape_is("b", b, (4 * hidden_size,))
    checks.shape_is("h", h, (batch, hidden_size))
    checks.shape_is("c", c, (batch, hidden_size))
    (w_i, w_j, w_f, w_o), (b_i, b_j, b_f, b_o) = w.chunk(4, 1), b.chunk(4)
    w, steps = torch.cat([w_i, w_f, w_j, w_o], 1), []
    w_hh = w[input_size:]
    for of_x in x @ w[:input_size] + torch.cat([b_i, b_f + forget_bias, b_j, b_o]):
        h, c, i, f, j, o, squashed = lstm_step(torch.addmm(of_x, h, w_hh), c)
        steps.append((h, c, i, j, f, o, squashed))
    return list(map(torch.stack, zip(*steps, strict=True)))


def gru_with_gates(
    x: torch.Tensor, weights: Sequence[torch.Tensor], h: torch.Tensor, gate_order: str
) -> list[torch.Tensor]:
    """What `gru_step` gives at each step. `weights` are two matrices and two biases, with gates on the last axis."""
    (_, batch, input_size), hidden_size = checks.rank("x", x, 3).shape, h.shape[-1]
    checks.shape_is("init_h", h, (batch, hidden_size))
    rows = {"weight_input": [input_size], "weight_hidden": [hidden_size], "bias_input": [], "bias_hidden": []}
    for (name, leading), t in zip(rows.items(), weights, strict=True):
        checks.shape_is(name, t, (*leading, 3 * hidden_size))
    w_ih, w_hh, b_ih, b_hh = (
        torch.cat([t.chunk(3, -1)[gate_order.index(gate)] for gate in "rzh"], -1) for t in weights
    )
    steps = []
    for of_x in x @ w_ih + b_ih:
        steps.append(gru_step(of_x, torch.addmm(b_hh, h, w_hh), h))
        h = steps[-1][0]
    return list(map(torch.stack, zip(*steps, strict=True)))
