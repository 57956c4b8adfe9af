import pytest

import ms_compat as ms


@pytest.fixture(autouse=True)
def graph_mode(fresh_program):
    ms.set_context(mode=ms.GRAPH_MODE)
