"""Table rows whose spellings may use `mnp`."""

import functools

import mindspore.numpy as mnp

from tests.oracle import Operator

Row = functools.partial(Operator, helpers={"mnp": mnp})


def each(names, arguments):
    """One spelling for each of several functions that take the same arguments."""
    return [f"mnp.{name}({arguments})" for name in names.split()]
