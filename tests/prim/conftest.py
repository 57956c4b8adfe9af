import pytest

from ms_compat import prim


@pytest.fixture(autouse=True)
def primitives_on():
    prim.enable_prim()
    yield
    prim.disable_prim()
