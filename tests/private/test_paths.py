import importlib
from pathlib import Path

import pytest

import ms_compat
from ms_compat._core import left_out
from ms_compat.ops._left_out import primitive

ROOT = Path(ms_compat.__file__).with_name("_private")
PATHS = sorted(
    {
        ".".join(f.relative_to(ROOT).with_suffix("").parts).removesuffix("__init__").strip(".")
        for f in ROOT.rglob("*.py")
    }
    - {""}
)


@pytest.mark.parametrize("path", PATHS)
def test_each_private_name_is_found_under_mindspores_path(path):
    ours, theirs = importlib.import_module(f"ms_compat._private.{path}"), importlib.import_module(f"mindspore.{path}")
    names = getattr(ours, "__all__", ())
    assert [name for name in names if getattr(theirs, name) is not getattr(ours, name)] == []


def test_a_name_that_is_left_out_is_declared_and_refuses_when_run():
    kind, function = primitive("Fused"), left_out.function("fused", left_out.ASCEND)
    operator = kind(3, mode="fast").shard(((1, 1),))
    for name, call in (("Fused", operator), ("fused", function)):
        with pytest.raises(NotImplementedError, match=f"'{name}': it exists only for Ascend"):
            call(1)
    assert [left_out.reason(x) for x in (kind, function, ms_compat.ops.Add)] == [left_out.ASCEND, left_out.ASCEND, None]
