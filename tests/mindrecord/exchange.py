"""The data sets that ms_compat and the real releases hand each other."""

from pathlib import Path

from tests.mindrecord import samples

RELEASED = Path(__file__).with_name("released")
"""What each real release wrote, as an archive. `scripts/check_mindrecord.py` makes them."""


def _only(*names):
    return {name: samples.SCHEMA[name] for name in names}


LAYOUTS = {
    "all_types": (samples.SCHEMA, 1, None),
    "图 shards": (samples.SCHEMA, 3, ["name", "label"]),
    "scalars": (_only("i", "name", "exact"), 1, ["i"]),
    "one_array": (_only("tokens"), 1, None),
    "one_image": (_only("image", "i"), 2, None),
}
"""Each one's schema, number of shards and index fields."""

_FIRST, _APPENDED = range(60), range(60, 72)


def _rows(name, numbers):
    """They are long enough to fill several raw and blob pages."""
    rows = [samples.row(i, filler=500) for i in numbers]
    return [{**{key: row[key] for key in LAYOUTS[name][0]}, **_long_name(name, row)} for row in rows]


def _long_name(name, row):
    return {"name": row["name"] * 300} if name in ("all_types", "scalars") else {}


def first_file(folder, name):
    return str(folder / name) + "0" * (LAYOUTS[name][1] > 1)


def write_all(folder):
    for name, (schema, shards, index) in LAYOUTS.items():
        samples.write(str(folder / name), _rows(name, _FIRST), schema, shards, index)


def append_all(folder):
    for name in LAYOUTS:
        samples.append(first_file(folder, name), _rows(name, _APPENDED))


def expected(name, appended):
    """Each write is cut into equal runs, one for each shard."""
    shards, writes = LAYOUTS[name][1], [_FIRST, _APPENDED] if appended else [_FIRST]
    runs = [rows[k * len(rows) // shards : (k + 1) * len(rows) // shards] for k in range(shards) for rows in writes]
    return [row for run in runs for row in _rows(name, run)]
