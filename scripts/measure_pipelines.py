"""Measure data pipelines beside real MindSpore.

    python scripts/measure_pipelines.py [--workers 1 2] [--releases 2.0 2.10] [--turns 5] [-k REGEX]

Each side keeps one iterator, and in each turn reads on from it, across the ends of epochs. A first turn is not counted.
The real releases are those that scripts/conformance/setup.sh installs.
"""

import argparse
import re
import statistics
import tempfile
import time
from pathlib import Path

import _turns
import numpy as np

JPEGS, DIGITS, BATCH, TURN_SECONDS = 1024, 20_000, 32, 0.75
reading = {}


def write_files(root):
    from PIL import Image

    random = np.random.RandomState(0)
    for index in range(JPEGS):
        path = root / "jpeg" / f"class{index % 8}" / f"{index}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        blotches = Image.fromarray(random.randint(0, 256, (60, 80, 3), np.uint8))
        blotches.resize((500, 375), Image.BICUBIC).save(path, quality=90)
    _turns.write_digits(root, DIGITS)


def jpeg(ds, workers, first=None):
    vision = ds.vision
    steps = first or [vision.Decode(), vision.RandomCrop(224)]
    steps += [vision.RandomHorizontalFlip(), vision.Normalize([124, 116, 104], [58, 57, 57]), vision.HWC2CHW()]
    images = ds.ImageFolderDataset("jpeg", num_parallel_workers=workers)
    return images.map(steps, "image", num_parallel_workers=workers).batch(BATCH, num_parallel_workers=workers)


def jpeg_resized(ds, workers):
    return jpeg(ds, workers, [ds.vision.RandomCropDecodeResize(224)])


def jpeg_mixed(ds, workers):
    return jpeg(ds, workers, [ds.vision.Decode(), ds.vision.RandomCrop(224), lambda image: 255 - image])


def mnist(ds, workers):
    steps = [ds.vision.Resize(32), ds.vision.Rescale(1 / 255, 0), ds.vision.HWC2CHW()]
    digits = ds.MnistDataset(".", num_parallel_workers=workers).map(steps, "image", num_parallel_workers=workers)
    digits = digits.map(ds.transforms.TypeCast(np.dtype("int32")), "label", num_parallel_workers=workers)
    return digits.shuffle(1000).batch(BATCH, num_parallel_workers=workers)


def generator(ds, workers):
    rows = list(zip(np.ones((DIGITS, 128), np.float32), range(DIGITS)))
    return ds.GeneratorDataset(rows, ["x", "y"], num_parallel_workers=workers).batch(BATCH)


PIPELINES = {function.__name__: function for function in (jpeg, jpeg_resized, jpeg_mixed, mnist, generator)}


def begin(name, workers):
    import mindspore.dataset as ds

    if reading:
        reading.pop("batches").stop()
    reading["batches"] = PIPELINES[name](ds, workers).create_tuple_iterator(num_epochs=-1)
    next(reading["batches"])
    rate()


def rate():
    rows, start = 0, time.perf_counter()
    while True:
        for batch in reading["batches"]:
            rows += batch[0].shape[0]
            if (seconds := time.perf_counter() - start) >= TURN_SECONDS:
                return rows / seconds


def compare(name, workers, sides, turns):
    for side in sides.values():
        side.call(begin, name, workers)
    rates = _turns.in_turns(sides, rate, turns)
    medians = {side: statistics.median(found) for side, found in rates.items()}
    line = f"{name}, {workers} workers: " + ", ".join(f"{side} {found:,.0f}" for side, found in medians.items())
    best = max(medians.keys() - {_turns.OURS}, key=medians.get, default=None)
    ratio = f"; {_turns.paired(rates[_turns.OURS], rates[best])} of {best}" if best else ""
    print(f"{line} rows/s{ratio}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--releases", nargs="*", default=["2.0", "2.10"])
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("-k", default="", metavar="REGEX", help=f"of {', '.join(PIPELINES)}")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        with _turns.sides(__file__, args.releases, folder) as sides:
            for name in filter(re.compile(args.k).search, PIPELINES):
                for workers in args.workers:
                    compare(name, workers, sides, args.turns)


if __name__ == "__main__":
    _turns.run(main, begin, rate)
