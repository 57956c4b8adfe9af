"""Time each transform of an ImageNet pipeline here and on real MindSpore, as CPU time for one call on one thread.

python scripts/measure_transforms.py path/to/mindspore/bin/python
"""

import argparse
import io
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROUNDS, CALLS = 7, 40


def microseconds(transform, image) -> float:
    def one_round() -> float:
        start = time.process_time()
        for _ in range(CALLS):
            transform(image)
        return (time.process_time() - start) / CALLS

    return 1e6 * min(one_round() for _ in range(ROUNDS))


def measure(vision) -> dict[str, float]:
    coarse = np.random.RandomState(0).randint(0, 256, (94, 125, 3), np.uint8)
    photo = Image.fromarray(coarse).resize((500, 375), Image.BICUBIC)
    photo.save(stream := io.BytesIO(), "JPEG", quality=90)
    jpeg, large = np.frombuffer(stream.getvalue(), np.uint8), np.array(photo)
    small = large[:224, :224].copy()
    steps = {
        "Decode": (vision.Decode(), jpeg),
        "RandomCropDecodeResize": (vision.RandomCropDecodeResize(224), jpeg),
        "RandomResizedCrop": (vision.RandomResizedCrop(224), large),
        "Resize": (vision.Resize(256), large),
        "CenterCrop": (vision.CenterCrop(224), large),
        "RandomCrop": (vision.RandomCrop(224), large),
        "RandomHorizontalFlip": (vision.RandomHorizontalFlip(1.0), small),
        "RandomColorAdjust": (vision.RandomColorAdjust(0.4, 0.4, 0.4, 0.1), small),
        "RandomRotation": (vision.RandomRotation(30), small),
        "RandAugment": (vision.RandAugment(), small),
        "Normalize": (vision.Normalize([124, 116, 104], [58, 57, 57]), small),
        "HWC2CHW": (vision.HWC2CHW(), small.astype(np.float32)),
        "ToTensor": (vision.ToTensor(), small),
    }
    return {name: microseconds(*step) for name, step in steps.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", nargs="?", help="the Python of a real release")
    parser.add_argument("--real", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.real:
        from mindspore.dataset import vision

        print(json.dumps(measure(vision)))
        return
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    import cv2

    from ms_compat.dataset import vision

    cv2.setNumThreads(0)
    ours = measure(vision)
    real = args.python and subprocess.check_output([args.python, __file__, "--real"]).splitlines()[-1]
    theirs = json.loads(real) if real else dict.fromkeys(ours, float("nan"))
    print(f"{'':24}{'ours, us':>10}{'MindSpore':>11}{'ratio':>7}")
    for name, cost in ours.items():
        print(f"{name:24}{cost:10.0f}{theirs[name]:11.0f}{cost / theirs[name]:7.2f}")


if __name__ == "__main__":
    main()
