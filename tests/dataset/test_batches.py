"""A batch that is made all at once, against the same batch made row by row."""

import random

import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore.dataset import transforms, vision
from mindspore.dataset.transforms import py_transforms
from mindspore.dataset.vision import Border, Inter, c_transforms

from ms_compat.dataset import _random, _stacks
from ms_compat.dataset._execution import Run
from ms_compat.dataset._twister import wide_words
from ms_compat.dataset.transforms._base import batch_kernel

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TYPES = ["u1", "u1", "u1", "f4", "f4", "?", "i1", "i2", "u2", "i4", "u4", "i8", "f2", "f8"]
SHAPES = [(), (1,), (5,), (1, 4), (0, 3), (7, 9), (9, 7, 1), (8, 8, 3), (7, 11, 3), (3, 6, 7), (6, 5, 4), (2, 7, 6, 3)]
INTERPOLATIONS = [Inter.NEAREST, Inter.LINEAR, Inter.CUBIC, Inter.AREA, Inter.PILCUBIC]


def size(r):
    return r.choice([r.randint(1, 12), (r.randint(1, 12), r.randint(1, 12))])


def border(r):
    return {"fill_value": r.choice([0, 7, (1, 2, 3)]), "padding_mode": r.choice(list(Border))}


def statistics(r):
    count = r.choice([1, 3])
    return [r.uniform(0, 200) for _ in range(count)], [r.uniform(0.1, 70) for _ in range(count)]


WITH_KERNELS = {
    "TypeCast": lambda r: transforms.TypeCast(np.dtype(r.choice(TYPES))),
    "OneHot": lambda r: transforms.OneHot(r.choice([1, 256, 256]), r.choice([0.0, 0.1])),
    "Rescale": lambda r: vision.Rescale(r.uniform(-1, 1), r.uniform(-9, 9)),
    "Normalize": lambda r: vision.Normalize(*statistics(r), is_hwc=r.random() < 0.7),
    "HWC2CHW": lambda r: vision.HWC2CHW(),
    "ToTensor": lambda r: vision.ToTensor(np.dtype(r.choice(["f2", "f4", "f8", "u1"]))),
    "Resize": lambda r: vision.Resize(size(r), r.choice(INTERPOLATIONS)),
    "old Resize": lambda r: c_transforms.Resize(size(r)),
    "ResizedCrop": lambda r: vision.ResizedCrop(1, 2, 4, 3, size(r), r.choice(INTERPOLATIONS)),
    "Crop": lambda r: vision.Crop((1, 0), r.randint(1, 7)),
    "CenterCrop": lambda r: vision.CenterCrop(size(r)),
    "Pad": lambda r: vision.Pad([r.randint(0, 3) for _ in range(4)], **border(r)),
    "RandomCrop": lambda r: vision.RandomCrop(size(r), r.choice([None, 2]), r.random() < 0.5, **border(r)),
    "HorizontalFlip": lambda r: vision.HorizontalFlip(),
    "VerticalFlip": lambda r: vision.VerticalFlip(),
    "RandomHorizontalFlip": lambda r: vision.RandomHorizontalFlip(r.choice([0, 0.5, 0.5, 1])),
    "RandomVerticalFlip": lambda r: vision.RandomVerticalFlip(),
}
WITHOUT = [
    lambda r: [vision.RandomResizedCrop(size(r))],
    lambda r: [vision.RandomResize(size(r))],
    lambda r: [vision.RandomColorAdjust(0.4, 0.4, 0.4)],
    lambda r: [vision.RandomRotation(30)],
    lambda r: [vision.CutOut(2)],
    lambda r: [vision.NormalizePad(*statistics(r))],
    lambda r: [transforms.RandomApply([vision.Invert(), vision.RandomVerticalFlip()])],
    lambda r: [transforms.RandomChoice([vision.Resize(4), vision.Resize(5)])],
    lambda r: [vision.ToPIL(), vision.RandomCrop(5), vision.Resize(size(r))],
    lambda r: [vision.ToPIL(), vision.RandomHorizontalFlip(), vision.ToTensor(), vision.RandomErasing()],
]


def values(r, shape, dtype):
    numbers = np.random.default_rng(r.getrandbits(32))
    low, high = r.choice([(0, 256), (0, 256), (-1e10, 1e10)])
    return np.asarray(numbers.uniform(low, high, shape) if dtype != "?" else numbers.random(shape) < 0.5).astype(dtype)


def exactly(array):
    return array.dtype, array.shape, array.tobytes()


@pytest.mark.parametrize("name", WITH_KERNELS)
def test_a_kernel_for_batches_gives_the_bytes_of_each_row_or_fails_with_one(name):
    r, compared = random.Random(name), 0
    for _ in range(300):
        transform, keys = WITH_KERNELS[name](r), [(r.getrandbits(32), 0) for _ in range(r.choice([1, 3, 19]))]
        batch = values(r, (len(keys), *r.choice(SHAPES)), r.choice(TYPES))
        before = batch.copy()
        try:
            found = batch_kernel(transform)(batch, _random.Rows(keys))
        except Exception:
            found = None
        if found is not None:
            rows = _random.Rows(keys).each(transform, [before[i, ...] for i in range(len(keys))])
            assert exactly(found) == exactly(np.stack(list(rows)))
            compared += 1
        assert exactly(batch) == exactly(before)
    assert compared > 25


def test_a_subclass_that_computes_otherwise_inherits_no_kernel():
    others = vision.NormalizePad([1], [1]), vision.RandomResize(3), vision.ResizeWithBBox(3), py_transforms.OneHotOp(3)
    others += vision.RandomCropWithBBox(3), vision.RandomHorizontalFlipWithBBox(), transforms.RandomChoice([*others])
    assert not any(map(batch_kernel, others))


def write_digits(folder, count=23):
    numbers = np.random.default_rng(0)
    for kind, array in ("images-idx3", numbers.integers(256, size=(count, 9, 8))), ("labels-idx1", np.arange(count)):
        header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
        (folder / f"train-{kind}-ubyte").write_bytes(header + array.astype(np.uint8).tobytes())
    return str(folder)


def source(r, folder):
    if (kind := r.choice(["packed", "drawn", "given", "given", "ragged"])) == "packed":
        return ds.MnistDataset(folder)
    if kind == "drawn":
        return ds.FakeImageDataset(23, (8, 9, 3), 10)
    shape, dtype = r.choice(SHAPES[5:] + [(8, 8, 3)] * 5), r.choice(TYPES + ["u1"] * 10)
    rows = [(values(r, shape, dtype), np.int32(i)) for i in range(23)]
    if kind == "ragged":
        rows[11] = r.choice([values(r, (12, 10, *shape[2:]), dtype), values(r, shape, "f8")]), np.int32(11)
    return ds.GeneratorDataset(rows, ["image", "label"])


def pipeline(r, folder, workers):
    data = source(r, folder)
    for _ in range(r.randint(1, 3)):
        steps = []
        for _ in range(r.randint(1, 2)):
            name = r.choice([name for name in WITH_KERNELS if name != "OneHot"])
            steps += [WITH_KERNELS[name](r)] if r.random() < 0.7 else r.choice(WITHOUT)(r)
        data = data.map(steps, "image", num_parallel_workers=workers)
        data = r.choice(
            [
                lambda d: d.shuffle(7),
                lambda d: d.repeat(2).skip(3),
                lambda d: d.project(["label", "image"]),
                lambda d: d.zip(ds.MnistDataset(folder).project("label").rename("label", "z")).project(
                    ["image", "label"]
                ),
                lambda d: d + d.map(vision.Rescale(1, 0), "image").take(6),
                lambda d: d.map(transforms.TypeCast(np.dtype("i8")), "label"),
                lambda d: d.map(np.copy, "label"),
            ]
        )(data)
    if r.random() < 0.3:
        data = data.map(transforms.Duplicate(), "image", ["image", "mask"])
        data = data.map([vision.RandomHorizontalFlip(), vision.RandomCrop(1)], ["image", "mask"])
    if r.random() < 0.3:
        data = data.map(transforms.OneHot(r.choice([20, 23, 23])), "label")
    data = data.batch(r.choice([1, 4, 6, lambda info: info.get_batch_num() + 1]))
    return r.choice([data] * 6 + [data.batch(1), data.map(vision.RandomHorizontalFlip(), "image")])


def outcome(seed, folder, workers):
    """Two epochs, or as much as comes before the error."""
    ds.config.set_seed(seed)
    found, batches = [], pipeline(random.Random(seed), folder, workers).create_tuple_iterator(None, 2, True)
    try:
        for _ in range(2):
            found.extend(list(map(exactly, batch)) for batch in batches)
    except RuntimeError as error:
        return found, str(error).strip().rpartition("Dataset failed")[2]
    return found, None


@pytest.fixture
def made_at_once(monkeypatch):
    made, all_rows = [], Run._all_rows
    monkeypatch.setattr(Run, "_all_rows", lambda *given: made.append(all_rows(*given)) or made[-1])
    return made


@pytest.mark.parametrize(("workers", "seeds"), [(1, range(150)), (2, range(150, 170))])
def test_any_pipeline_gives_the_batches_and_errors_of_row_by_row(workers, seeds, tmp_path, monkeypatch, made_at_once):
    folder = write_digits(tmp_path)
    monkeypatch.setattr("ms_compat.dataset._execution._PATIENCE", float("inf"))
    found = [outcome(seed, folder, workers) for seed in seeds]
    assert workers > 1 or len(made_at_once) > 3 * len(seeds)
    assert len(seeds) / 10 < sum(error is None for _, error in found) < len(seeds)
    monkeypatch.setattr("ms_compat.dataset._recipes._levels", lambda *given: None)
    for seed, (batches, error) in zip(seeds, found, strict=True):
        wanted, wanted_error = outcome(seed, folder, 1)
        assert error == wanted_error, seed
        # A worker's error takes with it the batches that were in its chunk.
        assert batches == (wanted[: len(batches)] if error and workers > 1 else wanted), seed


def test_an_error_names_its_row(tmp_path):
    digits = ds.MnistDataset(write_digits(tmp_path), shuffle=False).map(transforms.OneHot(13), "label").batch(5)
    with pytest.raises(RuntimeError, match=r"MapDataset failed on row 13: .*'OneHot'.* got 13"):
        list(digits)


def test_large_rows_are_given_up_on_at_the_first(made_at_once, monkeypatch):
    calls, execute = [], vision.RandomResizedCrop._execute
    monkeypatch.setattr(vision.RandomResizedCrop, "_execute", lambda *given: calls.append(1) or execute(*given))
    ds.config.set_debug_mode(True)
    assert len(list(ds.FakeImageDataset(12, (8, 8, 3)).map(vision.RandomResizedCrop(200), "image").batch(4))) == 3
    assert (len(calls), made_at_once) == (12 + 1, [])


def test_a_batch_shares_no_memory(tmp_path, made_at_once):
    digits = ds.MnistDataset(write_digits(tmp_path), shuffle=False).map(transforms.Duplicate(), "image", ["a", "b"])
    a, b, label = next(digits.batch(23).create_tuple_iterator(output_numpy=True))
    a[:], label[:] = 0, 0
    again = next(digits.batch(23).create_tuple_iterator(output_numpy=True))
    assert made_at_once and b.any() and exactly(again[0]) == exactly(b) and again[2].tolist() == list(range(23))


@pytest.mark.parametrize("item", [np.array("text"), {"a": 1}, np.zeros(2, ">i4"), np.zeros((2, 3)).T])
def test_only_plain_numbers_are_joined(item):
    with pytest.raises(_stacks.Unfit):
        _stacks.join([(item,), (item,)])


def test_the_wide_twister_gives_the_word_that_the_cpp_standard_names():
    words = wide_words(5489)
    assert [next(words) for _ in range(10_000)][-1] == 9981545732273789042
