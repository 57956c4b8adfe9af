from mindspore import nn

from tests.oracle import BOTH_MODES, Bug, Operator, given, scenario

STATE = "m=Parameter(floats(3), 'm'), v=Parameter(positive(3), 'v'), w=positive(3, seed=1), b=floats(3, seed=1)"


def without_epsilon(sample):
    return Bug(sample, "2.0", "leaves epsilon out of the gradient")


TABLE = [
    Operator(
        "batch_norm",
        [
            "ops.batch_norm(x, m, v, w, b, training, 0.2, 1e-3)",
            "ops.BatchNorm(training, 1e-3, 0.2)(x, w, b, m, v)",
            "F.batch_norm(x, m, v, w, b, training, 0.2, 1e-3)",
        ],
        [
            f"x=floats({shape}), {STATE}, training={training}"
            for shape in ("4, 3", "2, 3, 2, 2")
            for training in (False, True)
        ],
        [f"x=floats(4, 2), {STATE}, training=False"],
    ),
    Operator(
        "BatchNorm",
        ["getattr(nn, name)(3, **kw).set_train(training)(x)"],
        [
            "name='BatchNorm1d', x=floats(4, 3), kw={}, training=True",
            "name='BatchNorm1d', x=floats(4, 3, 2), kw=dict(eps=0.1), training=True",
            "name='BatchNorm1d', x=floats(1, 3), kw={}, training=True",
            "name='BatchNorm2d', x=floats(2, 3, 2, 2), kw=dict(gamma_init=2.0, beta_init='ones'), training=True",
            "name='BatchNorm2d', x=floats(2, 3, 2, 2), kw=dict(moving_mean_init=1, moving_var_init=4), training=False",
            "name='BatchNorm2d', x=floats(2, 3, 2, 2, dtype='float16'), kw={}, training=True",
        ],
        [
            "name='BatchNorm2d', x=floats(4, 3), kw={}, training=True",
            "name='BatchNorm1d', x=floats(4, 3), kw=dict(momentum=2), training=True",
            "name='BatchNorm1d', x=floats(4, 3), kw=dict(use_batch_statistics='yes'), training=True",
            "name='BatchNorm1d', x=floats(4, 3), kw=dict(data_format='NCW'), training=True",
        ],
    ),
    Operator(
        "layer_norm",
        ["ops.LayerNorm(norm, params, 1e-3)(x, w, b)[0]", "nn.LayerNorm(w.shape, norm, params, w, b, 1e-3)(x)"],
        [
            without_epsilon("x=floats(2, 3, 4), w=floats(4), b=floats(4, seed=1), norm=-1, params=-1"),
            without_epsilon("x=floats(2, 3, 4), w=floats(3, 4), b=floats(3, 4, seed=1), norm=1, params=1"),
            without_epsilon("x=floats(2, 3, 4), w=floats(4), b=floats(4, seed=1), norm=1, params=2"),
            without_epsilon("x=floats(2, 3, 4), w=floats(3, 4), b=floats(3, 4, seed=1), norm=2, params=1"),
        ],
        ["x=floats(2, 2), w=floats(2, 2), b=floats(2, 2), norm=-1, params=-1"],
    ),
    Operator(
        "layer_norm_statistics", ["ops.LayerNorm()(x, ops.ones((3, 2)), ops.zeros((3, 2)))"], ["x=floats(2, 3, 2)"]
    ),
    Operator(
        "layer_norm_function",
        ["ops.LayerNorm(1, 1, 1e-5)(x, w, b)[0]", "ops.layer_norm(x, (3,), w, b)", "F.layer_norm(x, (3,), w, b)"],
        [without_epsilon("x=floats(2, 3), w=floats(3), b=floats(3, seed=1)")],
    ),
    Operator(
        "LayerNorm",
        ["nn.LayerNorm(shape)(given([[0, 0.002]]))"],
        ["shape=(2,)", "shape=[2]"],
        ["shape=2", "shape=(2, 2)"],
    ),
]


@scenario(modes=BOTH_MODES)
def moving_statistics():
    """Momentum weights the old value. `use_batch_statistics` overrides the mode, and `affine` only freezes."""
    results = []
    for training, options in [
        (True, {}),
        (False, {}),
        (True, {"momentum": 0.5, "affine": False}),
        (False, {"use_batch_statistics": True}),
        (True, {"use_batch_statistics": False}),
    ]:
        layer = nn.BatchNorm1d(1, **options).set_train(training)
        y = layer(given([[1], [2], [3], [6]]))
        results.append((y, [(p.name, p.requires_grad, p.asnumpy().copy()) for p in layer.get_parameters()]))
    return results
