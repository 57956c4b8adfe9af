"""Record the signatures and the keys of the settings of a real MindSpore, under tests/recordings.

Run it with the Python of each real release:

    path/to/mindspore-2.7/bin/python scripts/record_surface.py
"""

import sys

from record import mindspore, run_in_child

from tests.oracle import settings, signatures


def refusals_of(name, key):
    """From a process of its own, since one setting can change what another takes."""
    return run_in_child([lambda: {"refusals": settings.refusals(name, key)}])[0].get("refusals")


def main():
    release = ".".join(mindspore.__version__.split(".")[:2])
    if mindspore.__package__ != "mindspore" or release not in signatures.RELEASES:
        sys.exit(f"This needs real MindSpore {' or '.join(signatures.RELEASES)}.")
    mindspore.set_context(device_target="CPU")
    keys = [(name, key) for name in settings.FUNCTIONS for key in settings.real_keys(name)]
    entries = {".".join(pair): [settings.default(*pair), refusals_of(*pair)] for pair in keys}
    signatures.store(release, "settings", entries)
    signatures.store(release, "signatures", signatures.surface())


if __name__ == "__main__":
    main()
