"""Every move of a matrix's pieces over a grid of 2 x 2, against slices of the whole. Four processes run this."""

import itertools

import mindspore as ms
import torch

from ms_compat._split import _mesh

WHOLE = torch.arange(32.0).view(4, 8)
CUTS = list(itertools.product((0, 1, None), repeat=2))
"""The axis that each dim of the grid cuts."""


def piece(cut):
    found = WHOLE
    for axis, half in zip(cut, divmod(ms.communication.get_rank(), 2), strict=True):
        found = found if axis is None else found.chunk(2, axis)[half]
    return found


def axes(cut):
    return tuple(tuple(dim for dim in (0, 1) if cut[dim] == axis) for axis in (0, 1))


def check():
    for source, target, partial in itertools.product(CUTS, CUTS, [(), (0,), (1,), (0, 1)]):
        if all(source[dim] is None for dim in partial):
            moved = _mesh.redistribute(piece(source), axes(source), axes(target), partial)
            assert torch.equal(moved, piece(target) * 2 ** len(partial)), (source, target, partial)


if __name__ == "__main__":
    ms.communication.init()
    with torch.autograd.profiler.profile() as profile:
        check()
    gathers = {
        event.key for event in profile.key_averages() if event.key.startswith("c10d::") and "gather" in event.key
    }
    assert gathers == {"c10d::allgather_"}, gathers
