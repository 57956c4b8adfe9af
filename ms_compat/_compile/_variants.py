"""When a call is traced, when it is compiled, and when it runs eagerly."""

from __future__ import annotations

import collections
import dataclasses
import sys
import warnings
from collections.abc import Hashable
from typing import Any

import torch

from ms_compat._compile import _kernels
from ms_compat._compile._attempt import Attempt, Function
from ms_compat._compile._program import Program
from ms_compat._compile._signature import PlainSignature, Skeleton, modes, without_sizes
from ms_compat._compile._sizes import Compilation
from ms_compat._compile._watch import Place, users_place
from ms_compat._core import torch_internals
from ms_compat._core.state import open_tapes, override, settings, state

MAX_VARIANTS = 16
"""How many programs a function may have, sizes apart, and how many of its traces may go unrepeated."""
MAX_SIZES = 64
"""How many signatures that differ only in sizes are recorded."""
MAX_COMPILED_SIZES = 4
"""How many of those may cost a compilation."""
_MAX_UNRECORDED = 256
_UNDER_A_GRADIENT = "it is called inside a gradient transform that is not in a graph itself"


def may_compile() -> bool:
    """Whether a graph that starts here is the outermost."""
    if not settings.compile or settings.splits or torch.compiler.is_compiling():
        return False
    return not (state.in_program or state.graph or state.rehearsal)


def call(owner: Any, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], key: Hashable = None) -> Any:
    """`function(args, kwargs)`, compiled if it can be. Its programs live as long as `owner`, under `key`."""
    if (held := vars(owner).get("_compiled_programs")) is None:
        held = vars(owner)["_compiled_programs"] = _Cache()
    return (held.get(key) or held.setdefault(key, _Variants()))(function, args, kwargs)


class _Cache(dict[Hashable, "_Variants"]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Cache, ()  # a copy of a Cell has weights of its own


@dataclasses.dataclass
class _Family:
    """Signatures that differ only in sizes."""

    recorded: set[Hashable] = dataclasses.field(default_factory=set)
    compiled: set[Hashable] = dataclasses.field(default_factory=set)
    """Those that have cost a compilation."""
    left: set[Hashable] = dataclasses.field(default_factory=set)
    """Those that would have cost one too many."""
    unrecorded: set[Hashable] = dataclasses.field(default_factory=set)


class _Variants:
    """The programs of one function, by the signature of the call."""

    def __init__(self) -> None:
        self._programs: dict[Hashable, list[Program]] = {}
        self._families: dict[Hashable, _Family] = collections.defaultdict(_Family)
        self._compilations: list[Compilation] = []
        self._closed = False
        """No more calls are traced."""
        self._warned = False
        self._last: tuple[PlainSignature, Program] | None = None
        """What ran last, which most often runs next."""

    def __call__(self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._last is not None and not kwargs and _obstacle_around() is None:
            plain, program = self._last
            tensors = plain.tensors(args)
            if tensors is not None and program.fits(args) and not program.writes_to_shared_memory(tensors):
                return program.run(tensors)
        return self._by_signature(function, args, kwargs)

    def _by_signature(self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        given = Skeleton((args, kwargs) if kwargs else args)
        signature = modes(), given.key
        tensors = [x._t for x in given.tensors]
        if reason := _obstacle_around() or _obstacle_in(tensors):
            self._warn(users_place(), reason)
            return _eagerly(function, args, kwargs)
        known = self._find(signature, given)
        if known is not None and known.is_confirmed:
            if known.writes_to_shared_memory(tensors) or known.writes_through(given.tensors):
                self._warn(users_place(), "it writes to memory that two tensors share")
            elif known.compiled is not None or self._compile(signature, known, tensors):
                if not kwargs and (plain := PlainSignature.of(args, given)):
                    self._last = plain, known
                return known.run(tensors)
            return _eagerly(function, args, kwargs)
        # A profiler holds the hook that tracing needs.
        if self._closed or sys.getprofile() is not None or not self._is_worth_recording(signature):
            return _eagerly(function, args, kwargs)
        attempt = Attempt(function, args, kwargs, known)
        if (program := attempt.program()) is None:
            assert attempt.trace.obstacle is not None
            self._close(*attempt.trace.obstacle)
        elif known is not None or self._find(signature, given) is None:  # else the call has only put things back
            self._keep(signature, program, known)
        return attempt.output

    def _find(self, signature: Hashable, given: Skeleton) -> Program | None:
        for program in self._programs.get(signature, ()):
            if program.fits(given.tensors):
                return program
        return None

    def _is_worth_recording(self, signature: Hashable) -> bool:
        """Where sizes keep changing, as those of a growing cache do, one is recorded only if it comes back."""
        family = self._families[without_sizes(signature)]
        if signature in family.recorded:
            return signature not in family.left
        if len(family.recorded) >= MAX_SIZES or len(family.unrecorded) >= _MAX_UNRECORDED:
            self._warn(users_place(), f"it has had more than {MAX_SIZES} sizes or integers for arguments")
        if len(family.recorded) >= MAX_SIZES:
            return False
        if len(family.recorded) < 2 or signature in family.unrecorded:
            family.recorded.add(signature)
            return True
        if len(family.unrecorded) < _MAX_UNRECORDED:
            family.unrecorded.add(signature)
        return False

    def _compile(self, signature: Hashable, program: Program, arguments: list[torch.Tensor]) -> bool:
        family = self._families[without_sizes(signature)]
        try:
            if program.adopt(self._compilations, arguments):
                return True
            if len(family.compiled | {signature}) <= MAX_COMPILED_SIZES:
                family.compiled.add(signature)
                self._compilations.append(program.compile(self._compilations, arguments))
                return True
        except Exception as error:  # the compiler's have no common base, and nothing has changed yet
            self._programs[signature].remove(program)
            self._close(users_place(), f"inductor failed: {_first_paragraph(error)}")
            return False
        self._programs[signature].remove(program)
        family.left.add(signature)
        give_up = self._close if len(family.left) >= MAX_COMPILED_SIZES else self._warn
        give_up(users_place(), f"it has needed other kernels for more than {MAX_COMPILED_SIZES} sizes")
        return False

    def _keep(self, signature: Hashable, program: Program, earlier: Program | None) -> None:
        programs = self._programs.setdefault(signature, [])
        programs[:] = [program, *(p for p in programs if p is not earlier)]
        if max(self._count(is_confirmed=True), self._count(is_confirmed=False)) > MAX_VARIANTS:
            name = programs[1].snapshot.guards.changed() if len(programs) > 1 else None
            cause = repr(name) if name else "the types or the Python values of its arguments"
            self._close(users_place(), f"it has had more than {MAX_VARIANTS} variants, through {cause}")

    def _count(self, is_confirmed: bool) -> int:
        """The variants. Each family counts as its signature that has most."""
        counts = {key: sum(p.is_confirmed == is_confirmed for p in found) for key, found in self._programs.items()}
        return sum(max(counts.get(key, 0) for key in family.recorded) for family in self._families.values())

    def _close(self, place: Place, reason: str) -> None:
        """What is confirmed stays in use."""
        self._closed = True
        for programs in self._programs.values():
            programs[:] = [p for p in programs if p.is_confirmed]
        self._warn(place, reason)

    def _warn(self, place: Place, reason: str) -> None:
        if not self._warned:
            self._warned = True
            message = f"ms_compat cannot compile the call at {place.file}:{place.line}: {reason}. It runs eagerly."
            warnings.warn_explicit(message, UserWarning, *place)


def _obstacle_around() -> str | None:
    """Why this call is not for compiled code, whose kernels bypass torch's dispatcher."""
    if state.tape is not None or open_tapes or state.taylor:
        return _UNDER_A_GRADIENT
    if torch_internals.is_traced():
        return "it is called inside a transform or a tracer that is not in a graph itself"
    if torch.is_autocast_enabled("cpu") or torch.is_autocast_enabled("cuda"):
        return "it is called under torch.autocast"
    return None


def _obstacle_in(arguments: list[torch.Tensor]) -> str | None:
    if any(t.requires_grad for t in arguments):
        return _UNDER_A_GRADIENT
    return None if all(map(_kernels.is_plain, arguments)) else _kernels.NOT_PLAIN


def _first_paragraph(error: Exception) -> str:
    return " ".join(str(error).strip().partition("\n\n")[0].split())[:400]


def _eagerly(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    with override(in_program=True):
        return function(args, kwargs)
