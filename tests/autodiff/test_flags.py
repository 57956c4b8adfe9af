"""Replays `cases_flags.py`. Each mode of MindSpore fails on some combinations, and then the other decides."""

import pytest

from tests.autodiff.cases_flags import TABLE
from tests.oracle import outcomes

RECORDINGS = {release: outcomes.load(release, "autodiff.flags") for release in outcomes.RELEASES}


def is_wrong(release, spelling, sample):
    """Whether a recorded result holds one of the bugs that `docs/gradients.md` lists."""
    eager = "PYNATIVE" in spelling
    misplaces_ids = "get_by_position" in sample and "return_ids" in sample and "get_by_list" in sample
    shuffles_weights = release == "2.10" and "get_by_list" in sample and "'none'" in sample
    return eager and (shuffles_weights or (misplaces_ids and ("count=0" in sample or "'empty'" in sample)))


def expected(row, release, spelling, sample):
    """The result in this mode, from this release or the other, or else that in the other mode."""
    for text in sorted(row.spellings, key=spelling.__ne__):
        for source in sorted(RECORDINGS, key=release.__ne__):
            outcome = RECORDINGS[source][row.key("eager", sample, text)]
            if "result" in outcome and not is_wrong(source, text, sample):
                return outcome["result"]
    return None


def without_ids(result):
    items = result.get("tuple")
    if items is None:
        return result
    return items[1] if items and isinstance(items[0], int | str) else {"tuple": [without_ids(item) for item in items]}


@pytest.mark.parametrize(
    ("row", "spelling"),
    [(row, spelling) for row in TABLE for spelling in row.spellings],
    ids=lambda value: getattr(value, "name", None),
)
def test_every_combination(release, row, spelling):
    faults = []
    for sample in row.samples:
        actual, wanted = row.run("eager", sample, spelling)["result"], expected(row, release, spelling, sample)
        if wanted is None:  # no release can give ids here, but the rest is as without them
            actual, wanted = without_ids(actual), expected(row, release, spelling, sample.replace(" return_ids", ""))
        faults += outcomes.differences(wanted, actual, sample)
    assert not faults, "\n".join(faults)
