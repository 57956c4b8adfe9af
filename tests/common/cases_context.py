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
