"""The private steps of `interpolate`, which MindONE's video models call."""

from tests.oracle import floats, scenario


@scenario(releases=("2.10",))
def finding_a_size():
    from mindspore.ops.function import nn_func

    x = floats(1, 1, 3, 4, 5)
    factors = [nn_func._interploate_ext_make_tuple(x, factor) for factor in (1.5, (1.0, 2.0, 0.7))]
    return factors, [nn_func._interpolate_ext_scale_factor_convert_size(x, factor) for factor in factors]
