import pytest
import torch

import ms_compat as ms
from ms_compat._core.state import settings


@pytest.fixture(autouse=True)
def compiling(monkeypatch):
    monkeypatch.setattr(settings, "compile", False)
    ms.set_compile()


@pytest.fixture
def runs(monkeypatch):
    """One entry for each run of a compiled graph. torch still traces and functionalizes it, but writes no C++."""
    compile, found = torch.compile, []

    def without_inductor(function, options, **settings):
        compiled = compile(function, backend="aot_eager", **settings)
        return lambda *inputs: (compiled(*inputs), found.append(function))[0]

    monkeypatch.setattr(torch, "compile", without_inductor)
    return found
