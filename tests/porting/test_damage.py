"""Cut and corrupt the input of each reader. It gives whole data or a ValueError, and asks for little memory."""

import collections
import contextlib
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import porting
from ms_compat.formats import mindspore_events
from ms_compat.porting._checkpoints import read_arrays
from ms_compat.porting._networks import make_inputs
from tests.porting._support import real_events, write

ARRAYS = {"conv.weight": np.arange(24, dtype=np.float32).reshape(2, 3, 4), "step": np.array(7), "权重": np.ones(3)}
TRIALS = 150
MAX_PEAK_BYTES = 16 << 20


def tensors(kind):
    return {name: kind(array) for name, array in ARRAYS.items()}


WRITERS = {
    "plain.ckpt": lambda name: ms.save_checkpoint(tensors(ms.Tensor), name),
    "checked.ckpt": lambda name: ms.save_checkpoint(tensors(ms.Tensor), name, crc_check=True),
    "plain.safetensors": lambda name: ms.save_checkpoint(tensors(ms.Tensor), name, format="safetensors"),
    "checked.pt": lambda name: torch.save(tensors(torch.tensor), name),
    "plain.pth": lambda name: torch.save(tensors(torch.tensor), name, _use_new_zipfile_serialization=False),
    "checked.npz": lambda name: np.savez(name, **ARRAYS),
    "checked.deflated.npz": lambda name: np.savez_compressed(name, **ARRAYS),
}


def cuts(data):
    return [data[:length] for length in random.Random(0).sample(range(len(data)), min(len(data), TRIALS))]


def corruptions(data):
    """A flipped bit, a run of ones as in a huge length, noise, or lost bytes."""
    rng = random.Random(0)
    for _ in range(TRIALS):
        at, length = rng.randrange(len(data)), rng.randint(1, 8)
        flipped = bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 : at + length]
        yield data[:at] + rng.choice([flipped, b"\xff" * length, rng.randbytes(length), b""]) + data[at + length :]


@contextlib.contextmanager
def little_memory():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MAX_PEAK_BYTES
    finally:
        tracemalloc.stop()


def listed(arrays):
    return [(name, x.dtype, x.shape, x.tobytes()) for name, x in arrays.items()]


def survivors(name, damage):
    """What the whole file gives, and what each damaged one gives that is not refused by name."""
    WRITERS[name](name)
    whole, results = listed(read_arrays(name)), []
    assert sorted(whole) == sorted(listed(ARRAYS))
    with little_memory():
        for data in damage(Path(name).read_bytes()):
            try:
                results.append(listed(read_arrays(write(f"bad-{name}", data))))
            except ValueError as error:
                assert str(error).startswith(f"cannot read bad-{name}: ")
    return whole, results


@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_checkpoint(name):
    """`.ckpt` has no end mark, so a cut between two tensors leaves a shorter file that is whole."""
    whole, results = survivors(name, cuts)
    assert all(name.endswith(".ckpt") and result == whole[: len(result)] for result in results)


@pytest.mark.parametrize("name", WRITERS)
def test_a_corrupt_checkpoint(name):
    """With no checksum, the damage may pass, but it reaches no other tensor."""
    whole, results = survivors(name, corruptions)
    for result in results:
        assert result == whole if "checked" in name else len(set(whole) - set(result)) <= 2 and len(result) == 3
    assert len(results) < TRIALS


def events_in(data):
    events = []
    with write("events", data).open("rb") as file:
        try:
            events.extend(mindspore_events.read(file, collections.Counter()))
        except (EOFError, ValueError) as error:
            return events, type(error)
    return events, None


def record_ends(data):
    end = 0
    while end < len(data):
        yield (end := end + 16 + int.from_bytes(data[end : end + 8], "little"))


@pytest.mark.parametrize("writer", ["2.0", "2.10"])
def test_a_cut_event_file_gives_every_whole_record(writer):
    whole, _ = events_in(data := real_events(writer))
    header, *ends = record_ends(data)
    for length in range(len(data)):
        expected = whole[: sum(end <= length for end in ends)], None if length in (header, *ends) else EOFError
        assert events_in(data[:length]) == expected


def test_a_corrupt_event_file_gives_the_records_before_the_damage():
    whole, _ = events_in(data := real_events("2.0"))
    _, *ends = record_ends(data)
    with little_memory():
        for damaged in corruptions(data):
            events, fault = events_in(damaged)
            assert events == whole[: sum(damaged[:end] == data[:end] for end in ends)]
            assert fault or damaged == data


def test_a_damaged_input_array():
    np.save("x.npy", ARRAYS["conv.weight"])
    data = Path("x.npy").read_bytes()
    with little_memory():
        for damaged in [*cuts(data), *corruptions(data)]:
            try:
                (array,) = make_inputs([str(write("x.npy", damaged))])
            except ValueError as error:
                assert str(error).startswith("cannot read x.npy")
            else:
                assert len(damaged) >= len(data) and array.tobytes() in damaged


def test_damaged_source_is_named_or_changed_in_its_imports_alone():
    text = "# coding: gbk\r\n'模型'; import mindspore as ms\r\nfrom mindspore.nn import (\r\n Dense)\r\nms.ops.add\r\n"
    data = text.encode("gbk")
    sources = {f"{index}.py": damaged for index, damaged in enumerate([*cuts(data), *corruptions(data)])}
    for name, damaged in sources.items():
        write(f"src/{name}", damaged)
    checked, converted = porting.check("src"), porting.convert("src", "out")
    assert checked.files + len(checked.errors) == converted.files == len(sources)
    assert {note.file for note in converted.errors} <= {note.file for note in checked.errors}
    for name, damaged in sources.items():
        restored = Path("out", name).read_bytes().replace(b"ms_compat", b"mindspore")
        assert restored.replace(b", mindspore as mindspore", b"").replace(b" as mindspore", b"") == damaged
    assert converted.changed and not porting.convert("out").changed
