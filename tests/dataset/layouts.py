"""Tiny made-up versions of the named data sets. Each maps a file's name to its content, or to None for a picture."""

import io
import json
import wave

import numpy as np
from PIL import Image

from tests.dataset.samples import new_folder, picture, pixels, write


def made(files):
    root = new_folder()
    for seed, (name, content) in enumerate(files.items()):
        picture(root / name, seed) if content is None else write(root / name, content)
    return str(root)


def pictures(names):
    return dict.fromkeys(names.split())


def matlab(**arrays):
    from scipy.io import savemat

    savemat(file := io.BytesIO(), arrays)
    return file.getvalue()


def sound(rate, seed=0):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(pixels(seed, 8).tobytes())
    return file.getvalue()


def sheet():
    Image.fromarray(pixels(0, 128, 1024)).save(file := io.BytesIO(), "BMP")
    return file.getvalue()


def table(count):
    return {
        f"{part}.csv": "".join(",".join(f'"{part} {i},{j} ""é"""' for j in range(count)) + "\n" for i in range(2))
        for part in ("train", "test")
    }


def texts(pattern, parts="train valid test"):
    return {pattern.format(part): f" {part} one \n\n{part} two\n" for part in parts.split()}


def tagged(pattern, parts, gap):
    return {pattern.format(part): f"A B C\n{part} E F\n\nG H I\n\n".replace(" ", gap) for part in parts.split()}


def talks(folder, year, sets):
    files = {}
    for language in ("de", "en"):
        files[f"{folder}/train.tags.de-en.{language}"] = f"<url>x</url>\n {language} 1\n{language} 2 \n"
        for name in sets:
            segments = f'<seg id="1"> {language} &amp; {name} </seg>'
            files[f"{folder}/IWSLT{year}.TED.{name}.de-en.{language}.xml"] = f"<a><b><doc>{segments}</doc></b></a>"
    return files


def squad(answers):
    questions = [{"question": "Why?", "answers": answers}, {"question": "How?", "answers": []}]
    return json.dumps({"data": [{"paragraphs": [{"context": "So.", "qas": questions}]}]})


def boundaries():
    from scipy.sparse import csc_matrix

    masks = np.empty((20, 1), object)
    for index in range(20):
        masks[index, 0] = csc_matrix(pixels(index, 1, 2) % 2)
    return matlab(GTcls={"Boundaries": masks, "Segmentation": pixels(1, 2, 3)})


def usps(label):
    return f"{label} " + "".join(f"{i + 1}:{value / 128 - 1:.6f} " for i, value in enumerate(pixels(label, 256))) + "\n"


def semeion(label):
    digits = [f"{value % 2}.0000" for value in pixels(label, 256)] + [str(int(i == label)) for i in range(10)]
    return " ".join(digits) + " \n"


SPHERE = b"NIST_1A\n   1024\nsample_rate -i 4\nsample_byte_format -s2 10\nend_head\n".ljust(1024, b"\0")
_CAR = "Car 0.5 1 -1.5 1 2 3 4 1.5 1.6 3.9 0.1 0.2 0.3 1.57\n"
_CLUE = {"id": 7, "idx": 3, "label": "1", "label_des": "a", "label_desc": "b", "keyword": ["x", "yz"]}
_CLUE.update({key: f"{key}中" for key in ("sentence", "sentence1", "sentence2", "keywords", "abst", "text")})
_CLUE["target"] = {"span1_index": 0, "span2_index": 4, "span1_text": "c", "span2_text": "d"}

LAYOUTS = {
    "Caltech101": lambda: {
        **pictures("101_ObjectCategories/Faces/image_0001.jpg 101_ObjectCategories/ant/image_0001.jpg"),
        "101_ObjectCategories/BACKGROUND_Google/image_0001.jpg": None,
        "Annotations/Faces_2/annotation_0001.mat": matlab(obj_contour=np.eye(2)),
        "Annotations/ant/annotation_0001.mat": matlab(obj_contour=np.ones((2, 3))),
    },
    "Caltech256": lambda: {**pictures("002.b/1.jpg 001.a/2.jpg 001.a/1.jpg"), "001.a/notes": "x"},
    "Cityscapes": lambda: {
        **pictures("leftImg8bit/train/ulm/ulm_1_leftImg8bit.png leftImg8bit/train/bonn/bonn_2_leftImg8bit.png"),
        **pictures("gtFine/train/ulm/ulm_1_gtFine_instanceIds.png gtFine/train/bonn/bonn_2_gtFine_instanceIds.png"),
        "gtCoarse/train/ulm/ulm_1_gtCoarse_polygons.json": '{"b": [1, 2.5], "a": "é"}',
        "gtCoarse/train/bonn/bonn_2_gtCoarse_polygons.json": "{}",
    },
    "DIV2K": lambda: pictures(
        "DIV2K_train_HR/0001.png DIV2K_valid_HR/0801.png DIV2K_train_LR_bicubic/X2/0001x2.png"
        " DIV2K_valid_LR_bicubic/X2/0801x2.png DIV2K_train_LR_x8/0001x8.png DIV2K_train_LR_mild/0001x4m.png"
    ),
    "Flickr": lambda: {**pictures("b.jpg a.jpg"), "captions": "b.jpg#0\tA dog .\na.jpg#0\tA cat\nb.jpg#1\tA hound\n"},
    "Flowers102": lambda: {
        **{f"{kind}_0000{i}.jpg": None for kind in ("jpg/image", "segmim/segmim") for i in (1, 2, 3)},
        "imagelabels.mat": matlab(labels=np.uint8([[77, 1, 5]])),
        "setid.mat": matlab(trnid=np.uint16([[3]]), valid=np.uint16([[1]]), tstid=np.uint16([[2]])),
    },
    "Food101": lambda: {
        **pictures("images/pie/1.jpg images/soup/2.jpg"),
        "meta/train.txt": "soup/2\n",
        "meta/test.txt": "pie/1\n",
    },
    "KITTI": lambda: {
        **{f"data_object_image_2/{name}.png": None for name in ("training/image_2/000000", "training/image_2/000001")},
        "data_object_image_2/testing/image_2/000000.png": None,
        "data_object_label_2/training/label_2/000000.txt": "DontCare -1 -1 -10 5 6 7 8 -1 -1 -1 -9 -9 -9 -10\n" + _CAR,
        "data_object_label_2/training/label_2/000001.txt": _CAR,
    },
    "LFW": lambda: {
        **pictures("lfw_funneled/Al/Al_0001.jpg lfw_funneled/Al/Al_0002.jpg lfw_funneled/Bo/Bo_0001.jpg"),
        "lfw-names.txt": "Al\t2\nBo\t1\n",
        "peopleDevTrain.txt": "1\nBo\t1\n",
        "peopleDevTest.txt": "1\nAl\t2\n",
        "pairs.txt": "1\t1\nAl\t1\t2\nBo\t1\tAl\t2\n",
    },
    "LSUN": lambda: pictures("tower_train/1.jpg bedroom_train/2.jpg bedroom_val/3.jpg"),
    "Omniglot": lambda: pictures(
        "images_background/B/c1/1.png images_background/A/c2/1.png images_evaluation/C/c/1.png"
    ),
    "PhotoTour": lambda: {
        "liberty/patches0000.bmp": sheet(),
        "liberty/info.txt": "0 0\n1 0\n",
        "liberty/m50_100000_100000_0.txt": "1 5 0 17 5 0 0\n0 4 0 1 5 0 0\n",
    },
    "Places365": lambda: {
        **pictures("data_256_standard/a/arch/1.jpg val_large/2.jpg"),
        "categories_places365.txt": "/a/arch 0\n",
        "places365_train_standard.txt": "/a/arch/1.jpg 0\n",
        "places365_val.txt": "2.jpg 9\n",
    },
    "RenderedSST2": lambda: pictures("valid/negative/1.png train/negative/2.png train/negative/10.png"),
    "SB": lambda: {"img/a.jpg": None, "cls/a.mat": boundaries(), "train.txt": "a\n", "val.txt": "a\n"},
    "SBU": lambda: {
        "sbu_images/m_27_b.jpg": None,
        "SBU_captioned_photo_dataset_urls.txt": "".join(f"http://static.flickr.com/27/{x}.jpg\n" for x in "ab"),
        "SBU_captioned_photo_dataset_captions.txt": "Gone\nA boat \n",
    },
    "Semeion": lambda: {"semeion.data": semeion(3) + semeion(9)},
    "STL10": lambda: {
        **{f"{part}_X.bin": pixels(len(part), 3, 96, 96).tobytes() for part in ("train", "test", "unlabeled")},
        "train_y.bin": b"\x01",
        "test_y.bin": b"\x0a",
    },
    "SUN397": lambda: {
        **pictures("b/bay/sun_1.jpg a/alley/sun_2.jpg a/alley/x.jpg"),
        "ClassName.txt": "/b/bay\n/a/alley\n",
    },
    "SVHN": lambda: {"train_32x32.mat": matlab(X=pixels(0, 32, 32, 3, 2), y=np.uint8([[10], [3]]))},
    "USPS": lambda: {"usps": usps(1) + usps(10), "usps.t": usps(4)},
    "WIDERFace": lambda: {
        **pictures("WIDER_train/images/0--A/a.jpg WIDER_val/images/0--A/b.jpg WIDER_test/images/2--C/c.jpg"),
        "wider_face_split/wider_face_train_bbx_gt.txt": "0--A/a.jpg\n2\n1 2 3 4 5 6 7 8 9 10 \n9 8 7 6 5 4 3 2 1 0 \n",
        "wider_face_split/wider_face_val_bbx_gt.txt": "0--A/b.jpg\n0\n0 0 0 0 0 0 0 0 0 0 \n",
    },
    "AGNews": lambda: table(3),
    "AmazonReview": lambda: table(3),
    "DBpedia": lambda: table(3),
    "SogouNews": lambda: table(3),
    "YahooAnswers": lambda: table(4),
    "YelpReview": lambda: table(2),
    "CLUE": lambda: {"rows.json": json.dumps(_CLUE, ensure_ascii=False) + "\n"},
    "CoNLL2000": lambda: tagged("{}.txt", "train test", " "),
    "UDPOS": lambda: tagged("en-ud-tag.v2.{}.txt", "train dev test", "\t"),
    "EnWik9": lambda: texts("enwik9", "one"),
    "PennTreebank": lambda: texts("ptb.{}.txt"),
    "WikiText": lambda: texts("wiki.{}.tokens"),
    "IMDB": lambda: {
        f"{part}/{mood}/1.txt": f"{part} {mood}." for part in ("train", "test") for mood in ("pos", "neg")
    },
    "IWSLT2016": lambda: talks("texts/de/en/de-en", 16, ["tst2013", "tst2014"]),
    "IWSLT2017": lambda: talks("texts/DeEnItNlRo/DeEnItNlRo/DeEnItNlRo-DeEnItNlRo", 17, ["dev2010", "tst2010"]),
    "Multi30k": lambda: {
        f"{name}.{language}": f"{name} {language}\n{language} 2\n"
        for name in ("training/train", "validation/val", "mmt16_task1_test/test")
        for language in ("en", "de")
    },
    "SQuAD": lambda: {"train-v2.0.json": squad([{"text": "So", "answer_start": 0}] * 2), "dev-v1.1.json": squad([])},
    "SST2": lambda: {
        "train.tsv": "sentence\tlabel\ngood , yes \t1\nbad\t0\n",
        "test.tsv": "index\tsentence\n0\tfine\n",
    },
    "CMUArctic": lambda: {
        "cmu_us_aew_arctic/wav/arctic_a0001.wav": sound(16000),
        "cmu_us_aew_arctic/etc/txt.done.data": '( arctic_a0001 "Well, hello." )\n',
    },
    "GTZAN": lambda: {f"{x}/{x}.000{i}.wav": sound(22050, i) for x, i in (("rock", 10), ("blues", 29), ("jazz", 11))},
    "LibriTTS": lambda: {
        "dev-clean/19/198/19_198_0_1.wav": sound(24000),
        "dev-clean/19/198/19_198.trans.tsv": "19_198_0_1\tIn 1803.\tIn eighteen o three.\n",
    },
    "LJSpeech": lambda: {"wavs/LJ1.wav": sound(22050), "metadata.csv": 'LJ1|"2" men|"two" men\n'},
    "SpeechCommands": lambda: {
        **{f"{name}.wav": sound(16000, len(name)) for name in ("no/ab_nohash_1", "go/c_nohash_0", "go/de_nohash_12")},
        "_background_noise_/hum.wav": sound(16000),
        "testing_list.txt": "no/ab_nohash_1.wav\n",
        "validation_list.txt": "go/c_nohash_0.wav\n",
    },
    "Tedlium": lambda: {
        "data/stm/Al.stm": "Al 1 al_1 0.5 1.5 <o,f0,male> so it goes\n",
        "data/sph/Al.sph": SPHERE + np.arange(8, dtype=">i2").tobytes(),
    },
    "YesNo": lambda: {"0_1_1_0_0_0_1_1.wav": sound(8000)},
}
