"""Image files as users have them, and the functions that read and write them."""

from mindspore.dataset import vision
from PIL import Image

from tests.dataset._transform_rows import NAMES, calls, file_of, rows


def turned(kind):
    """A file whose EXIF data says that the camera was on its side."""
    exif = Image.Exif()
    exif[0x0112] = 6
    return file_of(NAMES["pil"], kind, exif=exif)


def read(data, *mode):
    data.tofile("图 1.JPG")
    return vision.read_image("图 1.JPG", *mode)


def written(write, *args):
    write("./out", *args)
    return vision.read_file("out")


FILES = [
    "jpeg",
    *(f"file_of(pil, 'JPEG', {option})" for option in ("progressive=True", "subsampling=0", "subsampling=1")),
    *(f"file_of(pil_grey, '{kind}')" for kind in ("JPEG", "PNG", "BMP")),
    *(f"file_of(pil, '{kind}')" for kind in ("PNG", "BMP", "TIFF", "PPM")),
    *(f"file_of(pil.convert('{mode}'), 'PNG')" for mode in ("P", "1", "LA")),
    "file_of(pil_rgba, 'PNG')",
    "file_of(Image.frombytes('CMYK', (53, 37), rgba.tobytes()), 'JPEG')",
    "turned('JPEG')",
    "turned('PNG')",
    "np.append(jpeg, noise(9))",
]
DEEP = "file_of(Image.fromarray(grey.astype(np.uint16) * 200), 'PNG')"
BROKEN = ["jpeg[:2]", "jpeg[9:]", "noise(99)", "file_of(pil, 'PNG')[:-200]"]

TABLE = [
    *rows(
        "Decode",
        calls(["V.Decode()", "V.Decode(True)"], *FILES, "jpeg.tobytes()"),
        calls("V.Decode()", DEEP),
        calls(["CV.Decode()", "CV.Decode(True)", "PV.Decode()"], "jpeg"),
        bad=[
            *calls(["V.Decode()", "V.Decode(True)"], *BROKEN, "rgb", "pil", "'a.jpg'"),
            *["V.Decode(1)", "CV.Decode(False)(jpeg)"],
        ],
        turned=turned,
    ),
    *rows(
        "read_image",
        calls("read", *FILES),
        calls(
            "read",
            *(
                f"{data}, V.ImageReadMode.{mode}"
                for data in [*FILES[::4], "turned('JPEG')"]
                for mode in ("GRAYSCALE", "COLOR")
            ),
        ),
        bad=[
            "read(noise(99))",
            "read(jpeg[:300])",
            "read(jpeg, 1)",
            "V.read_image('none')",
            "V.read_file('.')",
            "V.read_file(1)",
        ],
        read=read,
        turned=turned,
    ),
    *rows(
        "writing",
        calls("V.Decode()", *calls(["V.encode_jpeg", "V.encode_png"], "rgb", "grey", "grey1", "rgb, 3", "Tensor(rgb)")),
        calls("V.Decode()", *calls("written", "V.write_jpeg, rgb, 40", "V.write_png, rgb", "V.write_file, jpeg")),
        bad=[
            *calls(["V.encode_jpeg", "V.encode_png"], "rgba", "unit", "pil", "rgb, 101", "rgb, 1.5"),
            *calls("V.write_file", "'out', rgb", "'no/folder', jpeg", "1, jpeg"),
        ],
        written=written,
    ),
    *rows(
        "measures",
        calls(["V.get_image_size", "V.get_image_num_channels"], "rgb", "grey", "pil", "pil_grey", "pil_rgba"),
        bad=calls(["V.get_image_size", "V.get_image_num_channels"], "jpeg", "[[1]]"),
    ),
]
