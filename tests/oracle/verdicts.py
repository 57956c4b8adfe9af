"""Which recorded outcome a call must match, and whether it does."""

import dataclasses
import functools

from tests.oracle import cases, outcomes

MISSING_NAME = ("AttributeError", "NameError")
REFUSALS = ("IndexError", "NotImplementedError", "RuntimeError", "TypeError", "ValueError")
ROUNDING = 1e-5
"""Samples and cotangents are near 1. A gradient that is all below this is what is left of terms that cancel."""

load = functools.cache(outcomes.load)


def recorded(release, topic, key):
    assert key in load(release, topic), f"{key!r} is not recorded for {release}: run scripts/record.py"
    return load(release, topic)[key]


def attempt(function, *args):
    try:
        return function(*args)
    except Exception as error:
        return {"error": type(error).__name__, "message": str(error)}


@dataclasses.dataclass
class Call:
    """One spelling of a row on one sample, as one release."""

    topic: str
    row: cases.Operator
    release: str
    mode: str
    sample: str
    spelling: str

    def __str__(self):
        return f"{self.spelling} on {self.sample}"

    def run(self):
        return attempt(self.row.run, self.mode, self.sample, self.spelling)

    def oracles(self):
        """Where the right outcomes come from, and those outcomes.

        That is the release's own. If the release lacks the spelling or the kernel, it is the other release's, or that
        of the row's first spelling. Where the two releases raise different types, it is either.
        """
        (other,) = set(outcomes.RELEASES) - {self.release}
        own, others = self._usable(self.release, self.spelling), self._usable(other, self.spelling)
        if own:
            return "its own", own + [outcome for outcome in others if "error" in outcome and "error" in own[0]]
        if self.sample in self.row.edges:
            return "the other release's" if others else "none", others
        spellings = self.row.spellings_for(self.sample)
        kin = [x for source in (self.release, other) for text in spellings for x in self._usable(source, text)]
        return "the other release's" if others else "another spelling's", others + kin[:1]

    def _usable(self, release, spelling):
        outcome = recorded(release, self.topic, self.row.key(self.mode, self.sample, spelling))
        lacking = outcome.get("error") in MISSING_NAME if self.sample in self.row.bad else "error" in outcome
        return [] if lacking or release == getattr(self.sample, "release", None) else [outcome]

    def has_recorded_gradients(self):
        found = self.oracles()[1]
        return bool(found) and all("gradients" in x for x in found) and not isinstance(self.sample, cases.WrongGradient)

    def faults(self, actual):
        """How `actual` departs from the oracle that it comes closest to. An edge may be refused, as there."""
        source, expected = self.oracles()
        if self.sample in self.row.edges and source != "its own":
            if "error" in actual:
                return [] if _is_refusal(actual) else [f"{actual['error']}: {actual['message']}, which is no refusal"]
            expected = expected or [actual]
        return min((list(self.departures(x, actual)) for x in expected), key=len, default=["no release can run this"])

    def departures(self, expected, actual):
        if "error" in expected or "error" in actual:
            if expected.get("error") != actual.get("error"):
                found = f"{actual['error']}: {actual['message']}" if "error" in actual else "a result"
                yield f"{found}, expected {expected.get('error', 'a result')}"
            return
        for part in ("result", "changed"):
            yield from outcomes.differences(expected[part], actual[part], part)
        if "gradients" in expected and not isinstance(self.sample, cases.WrongGradient):
            found = actual.get("gradients", actual.get("gradient error"))
            yield from outcomes.differences(without_rounding(expected["gradients"]), found, "gradients")


def without_rounding(described):
    """With zeros in the place of each array of floats that is all below `ROUNDING`."""
    if isinstance(described, list):
        return [without_rounding(item) for item in described]
    if not isinstance(described, dict):
        return described
    if "dtype" not in described:
        return {key: without_rounding(item) for key, item in described.items()}
    is_rounding = all(isinstance(value, float) and abs(value) < ROUNDING for value in described["values"])
    return {**described, "values": [0.0] * len(described["values"])} if is_rounding else described


def _is_refusal(outcome):
    """Whether an error is one of MindSpore's kinds, and names the API."""
    return outcome["error"] in REFUSALS and outcome["message"].startswith("For '")
