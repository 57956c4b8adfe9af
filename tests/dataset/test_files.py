"""Files as users have them load like clean ones. A cut or corrupt one gives an error that names it."""

import gzip
import re
import shutil
from pathlib import Path

import mindspore.dataset as ds
import numpy as np
import pytest

from tests.dataset import samples
from tests.dataset.samples import lists, picture, pixels, rows, write

RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: f"\ufeff{text}",
    "no last line end": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
}
resaved = pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)


def table(text, **options):
    return lists(ds.CSVDataset(write("größe [1].CSV", text), shuffle=False, **options))


@resaved
def test_csv(resave):
    assert table(resave("n,name\n1,é\n2,名\n"), column_defaults=[0]) == [[1, "é"], [2, "名"]]
    assert ds.CSVDataset(write("a.csv", resave('"n","a,b"\n1,2\n'))).get_col_names() == ["n", "a,b"]


def test_csv_with_empty_rows_and_long_fields():
    assert table("a,b\n,\n1,2\n,\n", column_defaults=[0, 0.0]) == [[1, 2]]
    assert table("a\n" + "x" * 200000) == [["x" * 200000]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b\n1,2\n3\n", "line 3: ',' parts it into 1 fields"),
        ('a,b\n1,2\n3,"4\n', "line 3: unexpected end"),
        ('a,b\n1,"2,5"\n', "line 2: '2,5' in column 'b' is no float32"),
        ("a,b\n1e3,2\n", "line 2: '1e3' in column 'a' is no int32"),
        ("a,b\n3000000000,2\n", "line 2: '3000000000' in column 'a' is no int32"),
        ("a;b\n1;2\n", "line 1: the columns ['a;b']"),
        ("a,b\n1,2\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_csv(text, reason):
    with pytest.raises(RuntimeError, match=rf"größe \[1\].CSV.*{re.escape(reason)}"):
        table(text, column_defaults=[0, 0.0])


def test_csv_files_must_agree_on_their_columns():
    with pytest.raises(RuntimeError, match=r"2\.csv, line 1: its columns are \['b', 'a'\]"):
        rows(ds.CSVDataset([write("1.csv", "a,b\n1,2"), write("2.csv", "b,a\n2,1")]))


@resaved
def test_text(resave):
    assert lists(ds.TextFileDataset(Path(write("é.txt", resave("a b\né\n"))), shuffle=False)) == [["a b"], ["é"]]


LISTS = {
    "manifest": (
        lambda: Path(samples.manifest()).parent,
        lambda root, **k: ds.ManifestDataset(root / "data.manifest", **k),
    ),
    "celeba": (samples.celeba, lambda root, **k: ds.CelebADataset(root, usage="train", **k)),
    "voc": (samples.voc, lambda root, **k: ds.VOCDataset(root, "Detection", **k)),
    "coco": (lambda: samples.coco("Detection")[0], lambda root, **k: ds.CocoDataset(root, root / "notes.json", **k)),
}


@resaved
@pytest.mark.parametrize("kind", LISTS)
def test_lists_and_annotations(kind, resave):
    make, load = LISTS[kind]
    root = Path(make())
    clean = lists(load(root, shuffle=False))
    for path in root.rglob("*"):
        if path.suffix in (".txt", ".manifest", ".json", ".xml"):
            write(path, resave(path.read_text("utf-8")))
    assert lists(load(root, shuffle=False)) == clean


def test_images_of_any_mode_and_suffix():
    for name, mode in {"1.JPG": "RGB", "2.PNG": "RGBA", "3 é.png": "L", "4": "RGB"}.items():
        picture(Path("root/猫") / name, mode=mode)
    rgb, rgba, grey, unnamed = (row["image"] for row in rows(ds.ImageFolderDataset("root", shuffle=False, decode=True)))
    assert rgb.tolist() == rgba.tolist() == unnamed.tolist() == pixels(0, 2, 3, 3).tolist()
    np.testing.assert_allclose(grey, np.dstack([rgb @ [0.299, 0.587, 0.114]] * 3), atol=1)
    assert len(ds.ImageFolderDataset("root", extensions=[".png", ".jpg"])) == 3


def test_strays_in_an_image_folder_change_nothing(capsys):
    root = samples.image_folder()
    clean = lists(ds.ImageFolderDataset(root, shuffle=False, decode=True))
    for name in (
        ".ipynb_checkpoints/a.png",
        "__MACOSX/a",
        "dog/.DS_Store",
        "dog/._2.png",
        "Cat/Thumbs.db",
        "dog/a.txt",
    ):
        write(f"{root}/{name}", "stray")
    picture(Path(root, "dog/nested/3.png"))
    assert lists(ds.ImageFolderDataset(root, shuffle=False, decode=True)) == clean
    assert re.search(r"(?s)\.ipynb_checkpoints and 1 more.*Thumbs\.db and 4 more", capsys.readouterr().err)


def test_folders_of_other_data_are_read_whole():
    write("root/a/1.bin", b"\1\2")
    assert lists(ds.ImageFolderDataset("root")) == [[[1, 2], 0]]


def test_archives_beside_mnist_change_nothing():
    root = samples.mnist()
    clean = lists(ds.MnistDataset(root, shuffle=False))
    for path in list(Path(root).iterdir()):
        write(f"{path}.gz", gzip.compress(path.read_bytes()))
        write(path.with_name(f"._{path.name}"), "stray")
        path.rename(path.with_name(path.name.replace("-idx", ".idx")))
    assert lists(ds.MnistDataset(root, shuffle=False)) == clean


def test_the_python_version_of_cifar_is_refused():
    write("root/data_batch_1", "a pickle")
    with pytest.raises(RuntimeError, match=r"root has no unpacked file .*\.bin"):
        len(ds.Cifar10Dataset("root"))


DAMAGED = [
    (samples.image_folder, lambda root: ds.ImageFolderDataset(root, decode=True), "dog/a.png"),
    (samples.mnist, ds.MnistDataset, "train-images-idx3-ubyte"),
    (samples.mnist, ds.MnistDataset, "t10k-labels-idx1-ubyte"),
    (lambda: samples.cifar(["data_batch_1.bin"], 1, 3), ds.Cifar10Dataset, "data_batch_1.bin"),
    (*LISTS["manifest"], "data.manifest"),
    (*LISTS["celeba"], "list_eval_partition.txt"),
    (*LISTS["voc"], "Annotations/a.xml"),
    (*LISTS["coco"], "notes.json"),
]


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2 + 1], lambda data: b"\xfe" + data])
@pytest.mark.parametrize(("make", "load", "name"), DAMAGED)
def test_a_damaged_file_is_named(make, load, name, damage):
    root = Path(make())
    write(root / name, damage((root / name).read_bytes()))
    with pytest.raises(RuntimeError, match=re.escape(str(root / name))):
        rows(load(root))


def test_a_missing_file_is_named():
    root = samples.voc()
    shutil.rmtree(f"{root}/SegmentationClass")
    with pytest.raises(RuntimeError, match=r"SegmentationClass/d\.png"):
        rows(ds.VOCDataset(root, usage="val", shuffle=False))
