"""Operators that torch chooses only on a GPU. Tracers and exporters meet them there, so they appear here too."""

import torch

__name__ = "torch._simulated_gpu"  # they stand for C++, which `--compile` must not take for the user's Python


def register():
    """The kernels last as long as the result."""
    library = torch.library.Library("aten", "IMPL")
    library.impl("batch_norm", _batch_norm, "AutogradCUDA")
    library.impl("cudnn_batch_norm", _cudnn_batch_norm, "CUDA")
    library.impl("cudnn_batch_norm_backward", _cudnn_batch_norm_backward, "CUDA")
    library.impl("record_stream", lambda t, stream: None, "CUDA")
    library.impl("_thnn_fused_lstm_cell", _lstm_cell, "AutogradCUDA")
    library.impl("_thnn_fused_gru_cell", _gru_cell, "AutogradCUDA")
    return library


def _batch_norm(x, weight, bias, mean, variance, training, momentum, eps, may_use_cudnn):
    rest = weight, bias, mean, variance, training, momentum, eps
    suits_cudnn = x.ndim > 2 and x.numel() and weight is not None and bias is not None and x.dtype is not torch.bfloat16
    if may_use_cudnn and suits_cudnn:
        return torch.cudnn_batch_norm(x.contiguous(), *rest)[0]
    return torch._batch_norm_impl_index(x, *rest, False)[0]


def _cudnn_batch_norm(x, *rest):
    return *torch.native_batch_norm(x, *rest), x.new_empty(0, dtype=torch.uint8)


def _cudnn_batch_norm_backward(x, dy, weight, mean, variance, saved_mean, saved_variance, eps, reserve):
    statistics = mean, variance, saved_mean, saved_variance
    return torch.ops.aten.native_batch_norm_backward(dy, x, weight, *statistics, True, eps, [True] * 3)


def _lstm_cell(of_x, of_h, c, x_bias=None, h_bias=None):
    i, f, g, o = (_biased(of_x, x_bias) + _biased(of_h, h_bias)).chunk(4, 1)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c, c.detach()


def _gru_cell(of_x, of_h, h, x_bias=None, h_bias=None):
    (xr, xz, xn), (hr, hz, hn) = _biased(of_x, x_bias).chunk(3, 1), _biased(of_h, h_bias).chunk(3, 1)
    new = (xn + (xr + hr).sigmoid() * hn).tanh()
    return new + (xz + hz).sigmoid() * (h - new), h.detach()


def _biased(gates, bias):
    return gates if bias is None else gates + bias
