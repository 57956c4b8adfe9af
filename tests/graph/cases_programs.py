"""Generated programs, each run for five steps."""

import mindspore as ms

from tests.graph import programs
from tests.graph._tools import quietly
from tests.oracle import scenario


def _case(seed, modes):
    def case():
        return programs.run(seed, "graph" if ms.get_context("mode") == ms.GRAPH_MODE else "eager")

    case.__name__ = f"program_{seed}"
    return scenario(quietly(case), modes=modes)


WRONG_IN_MINDSPORE = {20}
"""Its gradient through a BatchNorm changes with a later write to a Parameter. See `test_memory.py`."""

TABLE = [
    _case(seed, ("eager", "graph") if seed < 20 else ("graph",)) for seed in range(40) if seed not in WRONG_IN_MINDSPORE
]
