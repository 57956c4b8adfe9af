"""Resizing and detection against plain NumPy, where no CPU release has a kernel or a repeatable result."""

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, mint, ops


def resized(line, places):
    return np.interp(places, np.arange(len(line)), line)


@pytest.mark.parametrize("seed", range(8))
def test_bilinear_places_pixels_by_their_corners(seed):
    random = np.random.RandomState(seed)
    height, width, new_height, new_width = map(int, random.randint(1, 40, 4))
    expected = image = random.standard_normal((height, width))
    for axis, length in enumerate((new_height, new_width)):
        expected = np.apply_along_axis(resized, axis, expected, np.arange(length) * image.shape[axis] / length)
    actual = ops.ResizeBilinearV2()(Tensor(image[None, None]), (new_height, new_width))
    np.testing.assert_allclose(actual.asnumpy()[0, 0], expected, atol=1e-9)


def test_mint_places_pixels_by_the_factor_unless_it_is_recomputed():
    line = np.arange(5.0) ** 2
    for recompute, step in ((None, 1 / 1.7), (True, 5 / 8)):
        actual = mint.nn.functional.interpolate(Tensor(line[None, None]), None, 1.7, "linear", False, recompute)
        np.testing.assert_allclose(actual.asnumpy()[0, 0], resized(line, (np.arange(8) + 0.5) * step - 0.5))


def test_nearest_honours_half_pixel_centers():
    actual = ops.ResizeNearestNeighbor((1, 2), half_pixel_centers=True)(ops.arange(4).reshape(1, 1, 1, 4))
    assert actual.asnumpy().ravel().tolist() == [1, 3]


def overlap(a, b):
    shared = np.prod(np.clip(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0, None))
    return shared / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - shared)


@pytest.mark.parametrize(("threshold", "limit"), [(0.1, 300), (0.3, 300), (0.3, 7), (0.3, -1)])
def test_suppression_is_greedy_and_takes_either_pair_of_corners(threshold, limit):
    random = np.random.RandomState(0)
    corners, scores = random.uniform(0, 10, (300, 2)), random.randint(0, 50, 300).astype(np.float32)
    boxes, kept = np.hstack([corners, corners + random.uniform(1, 6, (300, 2))]).astype(np.float32), []
    for index in np.argsort(-scores, kind="stable"):
        if len(kept) < limit and scores[index] > 4 and all(overlap(boxes[index], boxes[k]) <= threshold for k in kept):
            kept.append(index)
    boxes[::2] = boxes[::2][:, [2, 1, 0, 3]]
    actual = ops.NonMaxSuppressionV3()(Tensor(boxes), Tensor(scores), limit, threshold, 4.0)
    assert (actual.dtype, actual.asnumpy().tolist()) == (ms.int32, kept)


def test_large_half_precision_boxes_do_not_overflow():
    boxes = Tensor([[0, 0, 399, 399, 0.9], [0, 0, 399, 299, 0.8]], ms.float16)
    assert ops.iou(boxes[:1, :4], boxes[1:, :4]).asnumpy().tolist() == [[0.75]]
    assert ops.NMSWithMask(0.5)(boxes)[2].asnumpy().tolist() == [True, False]


@pytest.mark.cpu_only("a GPU asserts, and names no argument")
def test_roi_align_gives_zeros_for_padding_and_refuses_a_missing_image():
    align, features = ops.ROIAlign(2, 2, 1.0), ops.ones((1, 1, 4, 4))
    assert align(features, Tensor([[0.0, 0, 0, 0, 0], [0, 0, 0, 1, 1]])).asnumpy().sum((1, 2, 3)).tolist() == [0, 4]
    assert align(features, ops.zeros((0, 5))).shape == (0, 1, 2, 2)
    for image in (-1.0, 1.0):
        with pytest.raises(ValueError, match="'rois' must name an image"):
            align(features, Tensor([[image, 0, 0, 1, 1]]))


@pytest.mark.filterwarnings("ignore:There is a performance drop")
def test_crops_map_over_images_boxes_and_indices():
    images, boxes = ops.arange(18.0).reshape(2, 1, 3, 3, 1), Tensor([[[0, 0, 1, 1]], [[0, 0, 0.5, 0.5]]])
    crops = ms.vmap(lambda *args: ops.crop_and_resize(*args, (2, 2)))(images, boxes, Tensor([[0], [0]]))
    assert crops.asnumpy().ravel().tolist() == [0, 2, 6, 8, 9, 10, 12, 13]


@pytest.mark.parametrize(("noise", "mean", "deviation"), [("uniform", 0, 3**-0.5), ("gaussian", 10, 0.5)])
def test_a_glimpse_outside_the_image_is_noise(noise, mean, deviation):
    ms.set_seed(0)
    glimpse = ops.ExtractGlimpse(False, False, False, noise)(ops.ones((1, 2, 2, 1)), (90, 90), Tensor([[-200.0, 0]]))
    np.testing.assert_allclose([glimpse.asnumpy().mean(), glimpse.asnumpy().std()], [mean, deviation], atol=0.03)


def test_a_distorted_box_meets_its_constraints():
    sample = ops.SampleDistortedBoundingBoxV2(1, 2, (0.5, 2.0), (0.1, 0.5))
    crops = set()
    for _ in range(30):
        results = sample(Tensor([100, 200, 3]), Tensor([[[0.2, 0.2, 0.6, 0.4]]]), Tensor([0.5]))
        (top, left, _), (height, width, channels), box = (result.asnumpy() for result in results)
        assert channels == -1
        assert 0.1 <= height * width / 20_000 <= 0.5
        assert 0.49 <= width / height <= 2.01
        assert (min(top + height, 60) - max(top, 20)) * (min(left + width, 80) - max(left, 40)) >= 800
        np.testing.assert_allclose(box[0, 0] * [100, 200, 100, 200], [top, left, top + height, left + width], atol=1e-4)
        crops.add((top, left, height, width))
    assert len(crops) == 30


def test_an_impossible_distorted_box_is_the_whole_image():
    sample = ops.SampleDistortedBoundingBoxV2(aspect_ratio_range=(9.0, 10.0), area_range=(0.9, 1.0))
    _, size, box = sample(Tensor([40, 50, 3], ms.uint8), Tensor([[[0.1, 0.1, 0.5, 0.5]]]), Tensor([0.5]))
    assert (size.asnumpy().tolist(), box.asnumpy().tolist()) == ([40, 50, 255], [[[0, 0, 1, 1]]])
