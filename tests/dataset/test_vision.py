"""What the real releases cannot show: damaged files, their bugs, and rules that hold for any image."""

import contextlib
import pickle

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore.dataset import transforms, vision
from mindspore.dataset.vision import c_transforms, py_transforms_util
from PIL import Image, ImageEnhance

from ms_compat.dataset.vision import _jpeg
from tests.dataset._transform_rows import NAMES, file_of, mapped, noise, picture
from tests.dataset.cases_vision_random import ON_ARRAYS, ON_BOTH

RGB, PIL, JPEG = NAMES["rgb"], NAMES["pil"], NAMES["jpeg"]
FILES = {
    "baseline": JPEG,
    "progressive": file_of(PIL, "JPEG", progressive=True),
    "cmyk": file_of(PIL.convert("CMYK"), "JPEG"),
    "png": file_of(PIL, "PNG"),
    "bmp": file_of(PIL, "BMP"),
}


def rows_of(data):
    return list(data.create_tuple_iterator(num_epochs=1, output_numpy=True))


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("share", [0, 0.01, 0.2, 0.6, 0.9])
def test_a_cut_file_is_refused(kind, share):
    data = FILES[kind][: int(share * len(FILES[kind]))]
    for transform in (vision.Decode(), vision.RandomCropDecodeResize(8)):
        with pytest.raises(RuntimeError, match=f"For '{type(transform).__name__}'.*cut or corrupt"):
            transform(data)
    with pytest.raises(ValueError, match="cut or corrupt"):
        vision.Decode(to_pil=True)(data)
    data.tofile("图.img")
    with pytest.raises(RuntimeError, match=r"图\.img.*cut or corrupt"):
        vision.read_image("图.img")


FLAT = Image.new("RGB", (40, 24), "teal")
JPEGS = {
    **{kind: FILES[kind] for kind in ("baseline", "progressive", "cmyk")},
    "grey": file_of(PIL.convert("L"), "JPEG", progressive=True),
    "flat": file_of(FLAT, "JPEG", optimize=True),
    "flat progressive": file_of(FLAT, "JPEG", progressive=True),
    "restarts": file_of(PIL, "JPEG", restart_marker_blocks=1),
    "progressive restarts": file_of(PIL, "JPEG", progressive=True, restart_marker_blocks=2),
    "thumbnail": file_of(PIL, "JPEG", exif=b"Exif\0\0" + Image.Exif().tobytes()[6:] + JPEG.tobytes()),
}


@pytest.mark.parametrize("kind", JPEGS)
@pytest.mark.parametrize("lost", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_mark(kind, lost):
    def decoded(data):
        data.tofile("a.jpg")
        crop = vision.RandomCropDecodeResize(8, scale=(1, 1), ratio=(50, 50))
        files = [vision.read_image("a.jpg", mode) for mode in vision.ImageReadMode.__members__.values()]
        return [vision.Decode()(data), np.array(vision.Decode(to_pil=True)(data)), crop(data), *files]

    np.testing.assert_equal(decoded(JPEGS[kind][:-lost]), decoded(JPEGS[kind]))


@pytest.mark.parametrize("kind", JPEGS)
def test_no_cut_of_a_jpeg_gives_other_pixels(kind):
    data, decode = JPEGS[kind], vision.Decode()
    near_marks = np.flatnonzero((data[:-1] == 0xFF) & (data[1:] != 0))[:, None] + [-1, 0, 2]
    for length in {*near_marks[-30:].ravel(), *range(len(data) - 16, len(data))}:
        with contextlib.suppress(RuntimeError):
            assert np.array_equal(decode(data[:length]), decode(data)), length


@pytest.mark.parametrize("kind", FILES)
def test_damaged_bytes_give_an_image_or_a_clear_error(kind):
    random = np.random.default_rng(0)
    for _ in range(60):
        data = FILES[kind].copy()
        data[random.integers(30, 700, 3)] = random.integers(0, 256, 3)
        try:
            image = vision.Decode()(data)
        except RuntimeError as error:
            assert "cut or corrupt" in str(error)
        else:
            assert (image.dtype, image.shape[2]) == (np.uint8, 3)


@pytest.mark.parametrize("kind", {**FILES, **JPEGS})
@pytest.mark.parametrize("interpolation", [vision.Inter.LINEAR, vision.Inter.CUBIC, vision.Inter.PILCUBIC])
def test_decoding_and_cropping_in_one_step_gives_the_pixels_of_two(kind, interpolation):
    def cropped(*steps):
        ds.config.set_seed(1)
        return rows_of(ds.GeneratorDataset([{**FILES, **JPEGS}[kind]] * 5, "x").map(list(steps)))

    options = {"size": (9, 13), "interpolation": interpolation}
    wanted = cropped(vision.Decode(), vision.RandomResizedCrop(**options))
    np.testing.assert_equal(cropped(vision.RandomCropDecodeResize(**options)), wanted)


@pytest.mark.parametrize("kind", JPEGS)
def test_an_ordinary_jpeg_is_one_that_pillow_has_nothing_to_add_to(kind, monkeypatch):
    data = JPEGS[kind]
    assert (_jpeg.is_ordinary(data), _jpeg.is_ordinary(data[:-1])) == (kind != "cmyk", False)
    found = vision.Decode()(data)
    with monkeypatch.context() as patch:
        patch.setattr(_jpeg, "is_ordinary", lambda data: False)
        assert np.array_equal(found, vision.Decode()(data))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(RuntimeError, match="decompression bomb"):
        vision.Decode()(data)


def test_a_size_that_an_image_file_cannot_hold():
    data = FILES["bmp"].copy()
    data[18:26] = np.array([2**19, 2**19], "<i4").view(np.uint8)
    with pytest.raises(RuntimeError, match="cut or corrupt"):
        vision.Decode()(data)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    vision.write_png("a.png", RGB)
    with pytest.raises(RuntimeError, match="1 or 3 channels"):
        vision.write_png("a.png", NAMES["rgba"])
    assert np.array_equal(vision.read_image("a.png"), RGB)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


@pytest.mark.parametrize("make", [vision.NormalizePad, c_transforms.NormalizePad])
def test_normalize_pad_adds_a_channel_of_zeros(make):
    result = make([1, 2, 3], [2, 4, 8])(RGB)
    assert np.array_equal(result, np.dstack([(RGB - [1, 2, 3]) / [2, 4, 8], np.zeros(RGB.shape[:2])]))


def test_hue_of_floats_turns_red_to_green():
    red = np.tile(np.float32([0.5, 0, 0]), (2, 2, 1))
    np.testing.assert_allclose(vision.AdjustHue(1 / 3)(red), np.roll(red, 1, 2), atol=1e-6)


def test_a_grey_pil_image_rotates_with_one_level_of_fill():
    result = vision.RandomRotation((25, 25), fill_value=9)(NAMES["pil_grey"])
    assert np.array_equal(result, NAMES["pil_grey"].rotate(25, fillcolor=9))


@pytest.mark.parametrize("source", [*ON_BOTH, *ON_ARRAYS, "V.Crop((0, 0), 9)", "V.CenterCrop((20, 24))", "V.Pad(0)"])
def test_strides_do_not_matter_and_the_input_stays(source):
    """Each also survives the trip to a spawned worker."""
    transform = eval(source, dict(NAMES))
    strided = picture(48, 20).transpose(1, 0, 2)[:, ::2, ::-1]
    dense = strided.copy()
    strided.flags.writeable = False
    for seed in range(4):
        ds.config.set_seed(seed)
        result = transform(dense)
        ds.config.set_seed(seed)
        assert np.array_equal(pickle.loads(pickle.dumps(transform))(strided), result)
        assert np.array_equal(dense, strided)
        assert not np.shares_memory(result, dense)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 300)])
def test_a_random_resized_crop_fits_any_image(shape):
    for image in (noise(*shape, 3), Image.fromarray(noise(*shape, 3))):
        assert {np.shape(vision.RandomResizedCrop((4, 5))(image)) for _ in range(30)} == {(4, 5, 3)}


def test_a_pipeline_repeats_with_any_number_of_workers():
    def run(workers):
        ds.config.set_seed(3)
        steps = [vision.RandomCropDecodeResize(12), vision.RandAugment(), vision.RandomHorizontalFlip()]
        data = ds.GeneratorDataset([(JPEG,)] * 12, ["image"], shuffle=False)
        return np.array(rows_of(data.map(steps, num_parallel_workers=workers)))

    alone = run(1)
    assert np.array_equal(alone, run(2))
    assert len(np.unique(alone, axis=0)) == 12


def test_erasing_in_place_leaves_the_source_of_a_pipeline():
    data = ds.NumpySlicesDataset({"image": np.ones((4, 3, 9, 9))}, shuffle=False)
    erased = np.array(rows_of(data.map(vision.RandomErasing(1, inplace=True))))
    assert not erased.all()
    assert np.array(rows_of(data)).all()


def test_a_users_pillow_transform_keeps_the_chain_on_pillow():
    class Mirror(transforms.PyTensorOperation):
        def __init__(self):
            super().__init__()
            self.implementation = transforms.Implementation.PY

        def _execute_py(self, img):
            return img.transpose(Image.Transpose.FLIP_LEFT_RIGHT)

    (result,) = mapped([vision.ToPIL(), Mirror(), vision.Resize((9, 9))], RGB)
    assert np.array_equal(result, Image.fromarray(RGB[:, ::-1]).resize((9, 9), Image.Resampling.BILINEAR))


def test_the_pillow_helpers_that_programs_import():
    util = py_transforms_util
    enhancers = {
        "brightness": ImageEnhance.Brightness,
        "contrast": ImageEnhance.Contrast,
        "saturation": ImageEnhance.Color,
    }
    for name, enhancer in enhancers.items():
        assert np.array_equal(getattr(util, f"adjust_{name}")(PIL, 0.4), enhancer(PIL).enhance(0.4))
    assert np.array_equal(util.rotate(PIL, 90, vision.Inter.NEAREST, True, None, 0), np.rot90(RGB))
    assert np.array_equal(
        util.random_crop(PIL, (39, 55), 1, False, 0, "edge"), np.pad(RGB, [(1, 1), (1, 1), (0, 0)], "edge")
    )
    assert util.is_pil(PIL) and not util.is_pil(RGB)
    assert "ndarray" in util.augment_error_message.format(type(RGB))


def test_the_device_of_a_transform_changes_nothing():
    assert np.array_equal(vision.HorizontalFlip().device("Ascend")(RGB), RGB[:, ::-1])
    with pytest.raises(ValueError, match="'device_target'"):
        vision.Decode().device("GPU")


def test_a_tensor_is_no_image():
    with pytest.raises(TypeError, match="For 'Resize', the input must be a NumPy array or a PIL image"):
        vision.Resize(4)(ms.Tensor(RGB))


def test_mix_up_blends_with_the_previous_batch_of_a_pipeline():
    """Image i is all i and has label i, so a mixed label tells what the image must be."""
    data = ds.NumpySlicesDataset((np.arange(8.0).reshape(8, 1, 1, 1), np.eye(8)), ["image", "label"], shuffle=False)
    batches = rows_of(data.batch(2).map(vision.MixUp(2, 2.0, is_single=False), ["image", "label"]))
    assert [np.count_nonzero(labels[0]) for _, labels in batches] == [1, 2, 3, 4]
    for images, labels in batches:
        np.testing.assert_allclose(images.ravel(), labels @ np.arange(8))


def test_old_and_new_names_mix_in_a_pipeline():
    (result,) = mapped([c_transforms.RgbToBgr(), vision.HWC2CHW()], RGB)
    assert np.array_equal(result, RGB[..., ::-1].transpose(2, 0, 1))


def test_the_callers_boxes_stay(release):
    boxes = np.float32([[1, 1, 2, 2]])
    assert vision.RandomHorizontalFlipWithBBox(1)(RGB, boxes)[1].tolist() == [[50, 1, 2, 2]]
    assert boxes.tolist() == [[1, 1, 2, 2]]
