"""Runs the operator tables on torch's `meta` device, which has shapes and types but no values.

A tensor made on the wrong device fails there, as does a trip through NumPy or a read of a value.
"""

import os

import pytest

import ms_compat
from ms_compat._core import device
from tests.oracle import cases

ROWS = [
    pytest.param(row, id=f"{topic}-{row.name}")
    for topic, members in cases.collect(os.environ.get("TOPICS", "")).items()
    for row in members
    if isinstance(row, cases.Operator) and row.samples and not row.has_own_test and not row.reads_values
]


def layout(value, place):
    """The shape and type of each tensor in `value`, which must be on the device `place`."""
    if isinstance(value, tuple | list):
        return [layout(item, place) for item in value]
    if isinstance(value, ms_compat.Tensor):
        assert ms_compat.to_torch(value).device.type == place
        return value.shape, value.dtype
    return type(value)


def layouts(row, place, monkeypatch):
    monkeypatch.setenv("MS_COMPAT_DEVICE", place)
    monkeypatch.setattr(device, "_device", None)
    found = {}
    for sample in row.samples:
        for spelling in row.spellings_for(sample):
            try:
                found[sample, spelling] = layout(row.call(sample, spelling), place)
            except Exception as error:
                found[sample, spelling] = f"{type(error).__name__}: {error}"
    return found


@pytest.mark.parametrize("row", ROWS)
def test_shapes_and_types_need_no_values(row, release, monkeypatch):
    expected, actual = (layouts(row, place, monkeypatch) for place in ("cpu", "meta"))
    faults = [f"{key[1]} on {key[0]}: {actual[key]}" for key in expected if actual[key] != expected[key]]
    assert not faults, "\n".join(faults)
