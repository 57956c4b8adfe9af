import pytest
from mindspore._c_expression.amp import AmpLevel, create_amp_strategy

import ms_compat as ms


@pytest.mark.parametrize(
    ("level", "name"), [("AmpO1", "white_list"), ("AmpO2", "black_list"), ("AmpAuto", "white_list")]
)
def test_lists_of_operators_are_refused(level, name):
    with pytest.raises(NotImplementedError, match=name):
        create_amp_strategy(AmpLevel[level], ms.float16, [("MatMul", [])], [("Exp", [])])
