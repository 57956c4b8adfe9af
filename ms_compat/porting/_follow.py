"""Our side of `compare`: running the script against the reference's record, each step from the reference's state."""

from __future__ import annotations

import dataclasses
import itertools
import json
import math
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ms_compat import Parameter, Tensor, ops
from ms_compat.porting import _measures
from ms_compat.porting._compare import StepComparison
from ms_compat.porting._measures import Change
from ms_compat.porting._probe import tensors_in
from ms_compat.porting._script import machine
from ms_compat.porting._script.patches import around
from ms_compat.porting._script.record import described, is_array
from ms_compat.porting._script.watch import Watcher

Saved = Sequence[str]
"""The type of one of the reference's tensors, and its file."""

_SMALL_LOSS = 1e-2
"""A loss near 0 is what is left of larger terms, and has their rounding."""
_STATISTICS_SHARE = 0.1
"""Of the tolerance for updates. No slope of a kink goes into a statistic."""


class Follower(Watcher):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._theirs = json.loads((folder.parent / "reference" / "reply.json").read_text(encoding="ascii"))
        self.reply.update(comparisons=[], warnings=[])
        self._fixes_chance = not self.job["keep_randomness"]
        self._before: dict[str, np.ndarray] = {}
        self._torch_state = torch.get_rng_state()
        self._has_outputs = False

    @property
    def _record(self) -> dict[str, Any]:
        return self._theirs["record"][self.step - 1]

    def install(self) -> None:
        def drop_nothing(original: Any, *args: Any) -> Any:
            with torch.random.fork_rng(devices=[]):
                return original(*args)

        super().install()
        machine.fall_back_to_cpu(self._theirs["refused"])
        for target in self._theirs["refused"]:
            self._warn(f"the script asks for {target}, which the reference lacks, so both sides ran it on the CPU")
        for primitive in (ops.Dropout, ops.Dropout2D, ops.Dropout3D) if self._fixes_chance else ():
            around(primitive, "__call__", drop_nothing)  # it still draws a mask, which is no cause for a warning

    def _add(self, kind: str, name: str, error: float, tolerance: float, note: str | None = None) -> None:
        comparison = StepComparison(self.step, kind, name, error, not error <= tolerance, note)
        self.reply["comparisons"].append(dataclasses.asdict(comparison))

    def _warn(self, warning: str) -> None:
        if warning not in self.reply["warnings"]:
            self.reply["warnings"].append(warning)

    def _fits(self, kind: str, name: str, ours: tuple[str, np.ndarray] | None, saved: Saved | None) -> bool:
        here = "absent" if ours is None else f"{ours[0]}{list(ours[1].shape)}"
        there = "absent" if saved is None else f"{saved[0]}{list(_load(saved).shape)}"
        if here != there:
            self._add(kind, name, math.inf, 0, f"it is {here} here, and {there} in the reference")
        return here == there

    # Batches.

    def on_row(self, place: str, columns: dict[str, Any]) -> dict[str, Any]:
        if place not in self._theirs["rows"]:
            self._warn("some rows of a dataset were not compared, as the reference's record does not have them")
            return columns
        row = self._theirs["rows"][place]
        is_random = self._fixes_chance and any(self.folder.parent.glob("*/drawn"))
        for column in {**row, **{name: None for name, value in columns.items() if is_array(value)}}:
            name, saved = f"column {column} in {place}", row.get(column)
            ours = described(columns[column]) if column in columns else None
            is_text = ours and saved and ours[1].dtype.kind in "SU"  # its type holds its length
            has_type = ours and saved and (is_text or ours[0] == saved[0])
            if not (is_text or (is_random and has_type) or self._fits("batch", name, ours, saved)):
                continue
            assert ours is not None
            theirs = _load(saved)
            error = _measures.largest_error(ours[1], theirs) if ours[1].shape == theirs.shape else math.inf
            if is_random and error > self.job["tolerance"]:
                self._warn("the data pipeline draws random numbers, so columns that differ were copied, not compared")
            else:
                self._add("batch", name, error, self.job["tolerance"])
            columns[column] = Tensor(theirs) if isinstance(columns[column], Tensor) else theirs
        return columns

    # Starting weights.

    def on_set(self, call: str, values: dict[str, np.ndarray]) -> None:
        calls = self._record["calls"]
        now = calls.index(call) if call in calls else len(calls)
        for key, value in values.items():
            if not (versions := self._record["set"].get(key)):
                continue
            saved = next((saved for when, saved in reversed(versions) if when <= now), versions[0][1])
            is_new = key not in self._before
            if (theirs := self._counterpart("starting weight", key, value, saved)) is None:
                continue
            may_be_drawn = self._fixes_chance and key not in self._theirs["loaded"]
            error = _measures.largest_error(value, theirs)
            is_drawn = may_be_drawn and error > self.job["tolerance"] and _measures.are_two_draws(value, theirs)
            if is_drawn and (is_new or self.step == 1):
                self._add("starting weight", key, 0, 0, "drawn at random, from a like distribution")
            elif is_new:
                self._add("starting weight", key, error, self.job["tolerance"])
            else:
                continue  # what the script has made of it belongs to this step
            self._take(key, theirs)
        self._torch_state = torch.get_rng_state()

    def _counterpart(self, kind: str, key: str, value: np.ndarray, saved: Saved) -> np.ndarray | None:
        """The reference's value of a Parameter, if it fits. Releases differ in the rank of an optimizer's counters."""
        theirs = _load(saved)
        is_counter = value.size == theirs.size == 1 and key in self._optimizer_state()
        ours = str(self.parameters[key].dtype), value.reshape(theirs.shape) if is_counter else value
        return theirs.reshape(value.shape) if self._fits(kind, key, ours, saved) else None

    def _trained(self) -> set[str]:
        return {self.key(p) for optimizer in self.optimizers for p in optimizer.parameters}

    def _optimizer_state(self) -> set[str]:
        return {self.key(p) for optimizer in self.optimizers for p in optimizer.get_parameters()} - self._trained()

    def _take(self, key: str, value: np.ndarray) -> None:
        self.set_value(key, value)
        self._before[key] = value

    # What goes into a call, and what comes out.

    def on_call(self, call: str, side: str, tensors: Any) -> None:
        if (expected := self._record[side].get(call)) is None:
            return
        ours = [described(tensor) for tensor in tensors_in(tensors)]
        callee = call.removesuffix(" #1")
        floor = _measures.floor_of(_measures.size(array) for array in map(_load, expected) if array.dtype.kind == "f")
        for index, (mine, saved) in enumerate(itertools.zip_longest(ours, expected)):
            is_loss = mine is not None and mine[1].dtype.kind == "f" and mine[1].size == 1
            is_loss = is_loss and (index == 0 or mine[1].ndim == 0)
            kind = "batch" if side == "inputs" else "loss" if is_loss else "output"
            name = f"{'input' if side == 'inputs' else 'result'} {index + 1} of {callee}"
            if not self._fits(kind, name, mine, saved):
                continue
            value, theirs = mine[1], _load(saved)
            if kind == "loss":
                error = _measures.largest_error(value, theirs, _SMALL_LOSS)
                self._add(
                    kind, name, error, self.job["tolerance"], f"{value.item():.7g} here, {theirs.item():.7g} there"
                )
            elif kind == "batch" or theirs.dtype.kind not in "fc":
                self._add(kind, name, _measures.largest_error(value, theirs), self.job["tolerance"])
            else:
                error = _measures.mean_error(_measures.distance(value, theirs), max(_measures.size(theirs), floor))
                self._add(kind, name, error, self.job["update_tolerance"])
        self._has_outputs |= side == "outputs" and bool(expected)

    # Updates.

    def ends_step(self, call: str, changed: set[str]) -> bool:
        return call == self._record["last_call"] or super().ends_step(call, changed)

    def on_step(self, call: str, values: dict[str, np.ndarray]) -> None:
        expected = self._record["values"]
        if not self._has_outputs:
            self._warn("a step's loss was not compared, as no call gave one on both sides")
        if not torch.equal(self._torch_state, torch.get_rng_state()):
            self._warn("a random operator ran, and its numbers are not the reference's")
        if any(cell._float_type in (torch.float16, torch.bfloat16) for cell in self.cells()):
            self._warn("some Cells compute in half precision, whose rounding may pass the default tolerances")
        trained, changes = self._trained(), {}
        for key in sorted(trained.symmetric_difference(self._record["trained"])):
            self._add(
                "Parameter", key, math.inf, 0, f"only {'ms_compat' if key in trained else 'the reference'} trains it"
            )
        for key in (key for key in values if key in self._before and key in expected):
            if (theirs := self._counterpart("Parameter", key, values[key], expected[key])) is not None:
                changes[key] = Change(self._before[key], values[key], theirs)
        if lone := sorted(values.keys() - changes.keys() | expected.keys() - changes.keys()):
            self._warn(f"Parameters with no counterpart were not compared: {textwrap.shorten(', '.join(lone), 200)}")
        if not all(np.isfinite(change.theirs).all() for key, change in changes.items() if key in trained):
            self._warn("the reference's weights are not finite, so an agreement says little")
        self.on_changes(changes)
        for key, change in changes.items():
            self._take(key, change.theirs)
        self._torch_state, self._has_outputs = torch.get_rng_state(), False

    def on_changes(self, changes: dict[str, Change]) -> None:
        np.savez(self.folder / f"{self.step}.npz", *(change.ours for change in changes.values()))  # for `_shake`
        self.compare_changes(changes)

    def compare_changes(self, changes: dict[str, Change]) -> None:
        """In the order of computation: the statistics, the weights from last to first, and the optimizers' state."""
        errors: dict[str, float] = {}
        for optimizer in self.optimizers:
            weights, *states = ([self.key(p) for p in group] for group in _groups(optimizer))
            errors.update(_measures.update_errors(changes, weights, states, self.job["update_tolerance"]))
        trained = self._trained()
        owned = self._optimizer_state() | errors.keys()
        fixed = [key for key in changes if key not in owned and not self.parameters[key].requires_grad]
        for group in (fixed, [key for key in changes if key not in owned and self.parameters[key].requires_grad]):
            errors.update(_measures.errors_of({key: changes[key] for key in group}))
        errors.update({key: change.error(0) for key, change in changes.items() if key not in errors})
        state = [key for key in reversed(changes) if key in owned and key not in trained]
        learned = [key for key in reversed(changes) if key not in fixed and key not in state]
        for kind, keys in (("moving statistic", fixed), ("Parameter", learned), ("optimizer state", state)):
            tolerance = self.job["update_tolerance"] * (_STATISTICS_SHARE if keys is fixed else 1)
            for key in keys:
                if errors[key] or changes[key].size:
                    self._add(kind, key, errors[key], tolerance, changes[key].remark())


def _groups(optimizer: Any) -> Iterator[Sequence[Parameter]]:
    """Its weights, and then each kind of state that has one member for each weight."""
    yield optimizer.parameters
    shapes, weights = [p.shape for p in optimizer.parameters], set(map(id, optimizer.parameters))
    for member in vars(optimizer).values():
        is_state = isinstance(member, tuple | list) and all(isinstance(p, Parameter) for p in member)
        if is_state and [p.shape for p in member] == shapes and not weights.intersection(map(id, member)):
            yield member


def _load(saved: Saved) -> np.ndarray:
    return np.load(saved[1])


if __name__ == "__main__":
    Follower(Path(sys.argv[1])).run()
