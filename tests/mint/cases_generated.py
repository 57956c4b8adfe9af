import inspect

from mindspore import ops

from tests.mint.generated_calls import NAMES
from tests.oracle import scenario

SERVING = ["ApplyRotaryPosEmb", "PagedAttention", "PagedAttentionMask", "ReshapeAndCache"]


def arguments(function):
    """The names of the arguments, and those defaults that are numbers, None or flags."""
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return ", ".join(
        f"{p.name}={p.default if p.default is None else float(p.default)}"
        if isinstance(p.default, (int, float, type(None)))
        else p.name
        for p in found
    )


@scenario(releases=("2.10",))
def arguments_of_the_classes():
    kinds = {name: getattr(ops.auto_generate, name) for name in [*NAMES, *SERVING]}
    return {name: [arguments(kind.__init__), arguments(kind.__call__)] for name, kind in kinds.items()}


@scenario(releases=("2.10",))
def names_of_the_instances():
    members = vars(ops.auto_generate).items()
    return {
        type(value).__name__: name for name, value in members if name[-3:] == "_op" and type(value).__name__ in NAMES
    }
