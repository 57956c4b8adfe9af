"""Which names real MindSpore has, by the index that `scripts/record_names.py` writes."""

import functools
import json
import lzma
from pathlib import Path


@functools.cache
def _index() -> dict[str, str]:
    return json.loads(lzma.decompress(Path(__file__).with_name("mindspore_names.json.xz").read_bytes()))


def members_of(kind: str) -> list[str]:
    """Those that any release gives the class, if it is one that the index lists."""
    module, _, name = kind.rpartition(".")
    homes = [entry.partition("=")[2] for entry in _index()[module].split() if entry.startswith(f"{name}=")]
    return [member for home in homes for member in _index()[home].split()]


@functools.cache
def is_in_no_release(name: str) -> bool:
    """False too where the index cannot tell, as for the members of most classes."""
    index, owners = _index(), {"mindspore"}
    for part in name.split(".")[1:]:
        listed = {entry for owner in owners for entry in index[owner].split()}
        if not owners or "*" in listed or part.startswith("__"):
            return False
        if part not in listed:
            return True
        homes = {entry.partition("=")[2] for entry in listed if entry.startswith(f"{part}=")}
        owners = (homes | {f"{owner}.{part}" for owner in owners}) & index.keys()
    return False
