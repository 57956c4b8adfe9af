"""Inputs for the tables of transforms, and rows in which each call is one expression."""

import collections
import contextlib
import importlib
import io
import zlib

import mindspore as ms
import numpy as np
from mindspore.dataset import text, transforms, vision
from PIL import Image

from tests.oracle.cases import Bug, Operator

LISTED_VALUES = 130


def noise(*shape, dtype="uint8"):
    return np.random.RandomState(shape).randint(0, 256, shape).astype(dtype)


def picture(height, width, channels=3):
    """Slopes under some noise, with neither black nor white, so that contrast and interpolation both show."""
    y, x, c = np.ogrid[:height, :width, :channels]
    slopes = 70 * np.sin(x / (3 + c) + c) * np.cos(y / (5 + c))
    return (105 + slopes + noise(height, width, channels) // 5).astype(np.uint8)


def file_of(image, kind, **options):
    Image.Image.save(image, stream := io.BytesIO(), kind, **options)
    return np.frombuffer(stream.getvalue(), np.uint8)


def seen(value):
    """Every pixel of a large integer array counts, through a checksum. Large arrays of floats are sampled."""
    if isinstance(value, Image.Image):
        return {value.mode: seen(np.array(value))}
    if isinstance(value, (tuple, list)):
        return type(value)(map(seen, value))
    if isinstance(value, np.ndarray) and value.dtype.kind in "SU":
        return {value.dtype.kind: np.char.decode(value).tolist() if value.dtype.kind == "S" else value.tolist()}
    if not isinstance(value, np.ndarray) or value.size <= LISTED_VALUES:
        return value
    if value.dtype.kind == "f":
        return str(value.shape), value.ravel()[np.linspace(0, value.size - 1, 60).astype(int)]
    return f"{value.dtype}{value.shape}, sum {value.sum()}, CRC {zlib.crc32(value.tobytes()):08x}"


def mapped(operations, *columns, outputs=None):
    """The row that a pipeline makes of `columns`."""
    names = [f"in{index}" for index in range(len(columns))]
    data = ms.dataset.GeneratorDataset([columns], names, shuffle=False)
    data = data.map(operations, names, outputs and [f"out{index}" for index in range(outputs)])
    return next(data.create_tuple_iterator(num_epochs=1, output_numpy=True))


NAMES = {
    "V": vision,
    "T": transforms,
    "text": text,
    "Inter": vision.Inter,
    "Border": vision.Border,
    "Image": Image,
    **{function.__name__: function for function in (noise, picture, file_of, seen, mapped)},
    "rgb": picture(37, 53),
    "tall": picture(46, 29),
    "grey": picture(37, 53, 1)[..., 0],
    "grey1": picture(37, 53, 1),
    "rgba": picture(37, 53, 4),
    "unit": (picture(37, 53) / 255).astype(np.float32),
    "chw": (picture(37, 53) / 255).astype(np.float32).transpose(2, 0, 1).copy(),
    "clip": np.stack([picture(37, 53), noise(37, 53, 3)]),
    "pil": Image.fromarray(picture(37, 53)),
    "pil_tall": Image.fromarray(picture(46, 29)),
    "pil_grey": Image.fromarray(picture(37, 53, 1)[..., 0]),
    "pil_rgba": Image.fromarray(picture(37, 53, 4)),
    "jpeg": file_of(Image.fromarray(picture(37, 53)), "JPEG"),
}
with contextlib.suppress(ImportError):
    for short, module in dict(CV="vision.c", PV="vision.py", CT="transforms.c", PT="transforms.py").items():
        NAMES[short] = importlib.import_module(f"mindspore.dataset.{module}_transforms")


def calls(operations, *inputs):
    """Each of `operations`, which is a list or one of them, called on each of `inputs`."""
    operations = [operations] if isinstance(operations, str) else operations
    return [f"{operation}({arguments})" for operation in operations for arguments in inputs]


class Fresh(collections.UserDict):
    """Each call gets arrays of its own, since MindSpore writes to some inputs."""

    def __getitem__(self, name):
        return self.data[name].copy() if isinstance(self.data[name], np.ndarray) else self.data[name]


def rows(name, *groups, bad=(), bug=None, **helpers):
    """A row of calls that must give a release's result, and one of calls that must raise wherever it does.

    `bug` is a release whose result is wrong, and the reason.
    """
    shared = dict(helpers=Fresh(NAMES, **helpers), reads_values="transforms work on NumPy arrays")
    good = [f"seen({call})" for group in groups for call in group]
    refusals = [Operator(f"{name} refuses", [f"seen({call}) and None" for call in bad], [], [""], **shared)]
    return [Operator(name, good, [Bug("", *bug) if bug else ""], **shared), *(refusals if bad else [])]
