"""MindCV's models as a factory for `export` and `verify`, with weights that keep every branch in play."""

import importlib

import _values as values
import mindcv_models


def model(name):
    import mindspore as ms

    mindcv_models.expose_models_only()
    net = importlib.import_module("mindcv.models").create_model(name, num_classes=100)
    for path, parameter in net.parameters_and_names():
        if parameter.dtype == ms.float32 and (parameter.requires_grad or "moving_" in path):
            parameter.set_data(ms.Tensor(values.weight_for(path, parameter.shape)))
    return net
