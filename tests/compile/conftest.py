import itertools

import pytest
from functorch.compile import nop
from torch._functorch.aot_autograd import aot_module_simplified

import ms_compat as ms
from ms_compat._core import torch_internals
from ms_compat._core.state import settings


@pytest.fixture(autouse=True)
def compiling(monkeypatch):
    monkeypatch.setattr(settings, "compile", False)
    ms.set_compile()


@pytest.fixture
def runs(monkeypatch):
    """One entry for each run of a compiled graph after its trial. torch functionalizes it, but writes no C++."""
    found = []

    def without_inductor(module, inputs, options):
        compiled = aot_module_simplified(module, inputs, nop, keep_inference_input_mutations=True)
        calls = itertools.count()

        def run(*inputs):
            found.extend([module] if next(calls) else [])
            return compiled(*inputs)

        return run

    monkeypatch.setattr(torch_internals, "inductor", without_inductor)
    return found


@pytest.fixture
def replays(monkeypatch):
    """Like `runs`, for tests of the Python side alone. The graph runs as it was recorded, which is quicker."""
    found = []

    def as_recorded(module, inputs, options):
        calls = itertools.count()
        return lambda *inputs: (found.extend([module] if next(calls) else []), module(*inputs))[1]

    monkeypatch.setattr(torch_internals, "inductor", as_recorded)
    return found
