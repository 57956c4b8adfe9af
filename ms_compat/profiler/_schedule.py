"""Which steps of a run are profiled."""

from __future__ import annotations

import enum

from ms_compat import log


class ProfilerAction(enum.Enum):
    NONE = 0
    WARM_UP = 1
    RECORD = 2
    RECORD_AND_SAVE = 3


class Schedule:
    """After `skip_first` steps, go through `wait`, `warmup` and `active` steps, `repeat` times or for 0 without end."""

    def __init__(self, *, wait: int, active: int, warmup: int = 0, repeat: int = 0, skip_first: int = 0) -> None:
        self.wait = _count("wait", wait)
        self.active = _count("active", active, least=1)
        self.warmup = _count("warmup", warmup)
        self.repeat = _count("repeat", repeat)
        self.skip_first = _count("skip_first", skip_first)

    def __call__(self, step: int) -> ProfilerAction:
        if step < 0:
            raise ValueError(f"For 'schedule', 'step' must not be negative, but got {step}.")
        length = self.wait + self.warmup + self.active
        cycle, place = divmod(step - self.skip_first, length)
        if cycle < 0 or (self.repeat and cycle >= self.repeat) or place < self.wait:
            return ProfilerAction.NONE
        if place == length - 1:
            return ProfilerAction.RECORD_AND_SAVE
        return ProfilerAction.WARM_UP if place < self.wait + self.warmup else ProfilerAction.RECORD

    def to_dict(self) -> dict[str, int]:
        return dict(vars(self))

    def __repr__(self) -> str:
        return f"Schedule({', '.join(f'{name}={count}' for name, count in self.to_dict().items())})"


def _count(name: str, value: int, least: int = 0) -> int:
    """As in MindSpore, a bad setting of the profiler does not end the training run."""
    if type(value) is int and value >= least:
        return value
    log.warning(f"For 'schedule', '{name}' must be an int of at least {least}, but got {value!r}. It is now {least}.")
    return least
