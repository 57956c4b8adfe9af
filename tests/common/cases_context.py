import mindspore as ms

from tests.oracle import raised, scenario


@scenario
def defaults_and_round_trips():
    defaults = [
        ms.get_context(name) for name in ("mode", "device_id", "save_graphs", "max_call_depth", "deterministic")
    ]
    ms.context.set_context(mode=ms.context.GRAPH_MODE, device_target="CPU", max_call_depth=2000)
    return ms.__version__, defaults, [ms.get_context(name) for name in ("mode", "device_target", "max_call_depth")]


@scenario
def bad_settings():
    settings = [
        {"colour": 1},
        {"mode": 2},
        {"mode": "graph"},
        {"device_target": "cpu"},
        {"device_id": -1},
        {"device_id": "0"},
    ]
    return [raised(ms.set_context, **setting) for setting in settings], raised(ms.get_context, "colour")


@scenario
def parallel_context():
    from mindspore.parallel import _utils
    from mindspore.parallel._auto_parallel_context import auto_parallel_context

    def read():
        names = ("parallel_mode", "device_num", "global_rank", "gradients_mean", "parameter_broadcast", "full_batch")
        return [ms.get_auto_parallel_context(name) for name in names]

    before = read()
    ms.set_auto_parallel_context(parallel_mode=ms.ParallelMode.DATA_PARALLEL, device_num=4, gradients_mean=True)
    auto_parallel_context().set_all_reduce_fusion_split_indices([2, 5])
    helpers = _utils._get_device_num(), _utils._get_gradients_mean(), _utils._get_parallel_mode()
    after = read(), helpers, auto_parallel_context().get_all_reduce_fusion_split_indices()
    faults = [
        raised(ms.set_auto_parallel_context, **bad) for bad in ({"x": 1}, {"parallel_mode": "x"}, {"device_num": "1"})
    ]
    ms.reset_auto_parallel_context()
    return before, after, faults, read(), ms.context.ParallelMode.MODE_LIST
