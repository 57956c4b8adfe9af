"""Data sets of speech and music. Each row starts with a "waveform" of (channels, samples), and its "sample_rate"."""

from __future__ import annotations

import re
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._named._base import SAMPLED, Listed, Row, files, lines, signature, subfolders
from ms_compat.dataset._values import Values, column

__all__ = [
    "CMUArcticDataset",
    "GTZANDataset",
    "LJSpeechDataset",
    "LibriTTSDataset",
    "SpeechCommandsDataset",
    "TedliumDataset",
    "YesNoDataset",
]


class _Sounds(Listed):
    """A listed row starts with what `_sound` reads. `_COLUMNS` are those after the sound's two."""

    _RATE: ClassVar[type] = np.int32

    def _columns(self) -> list[str]:
        return ["waveform", "sample_rate", *super()._columns()]

    def _read(self, index: int) -> Values:
        source, *notes = self._rows[index]
        samples, rate = self._sound(source)
        return samples.astype(np.float32) / 32767, np.array(rate, self._RATE), *map(column, notes)

    def _sound(self, source: Any) -> tuple[np.ndarray, int]:
        try:
            with wave.open(str(source)) as file:
                if file.getsampwidth() != 2:
                    raise wave.Error(f"its samples have {8 * file.getsampwidth()} bits")
                samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
                return samples.reshape(-1, file.getnchannels()).T.copy(), file.getframerate()
        except (wave.Error, EOFError) as error:
            raise ValueError(f"{source} must be a WAV file of 16-bit samples: {error}.") from None


class YesNoDataset(_Sounds):
    """Eight words of Hebrew in each row. The "label" has 1 for each yes."""

    _SIGNATURE = signature(**SAMPLED)
    _COLUMNS = "label"

    def _list(self) -> Iterator[Row]:
        return ((path, np.array(path.stem.split("_"), np.int32)) for path in files(self._root, ".wav"))


class LJSpeechDataset(_Sounds):
    """LJ Speech."""

    _SIGNATURE = signature(**SAMPLED)
    _COLUMNS = "transcription normalized_transcription"

    def _list(self) -> Iterator[Row]:
        for name, text, normalized in (line.split("|") for line in _files.lines(str(self._root / "metadata.csv"))):
            yield self._root / "wavs" / f"{name}.wav", text, normalized


class CMUArcticDataset(_Sounds):
    """CMU ARCTIC, as the speaker `name` reads it."""

    _SIGNATURE = signature(name=None, **SAMPLED)
    _CHOICES: ClassVar = {"name": "aew ahw aup awb axb bdl clb eey fem gka jmk ksp ljm lnh rms rxr slp slt"}
    _COLUMNS, _RATE = "transcript utterance_id", np.uint32
    name: str

    def _list(self) -> Iterator[Row]:
        folder = self._root / f"cmu_us_{self.name}_arctic"
        for line in lines(folder / "etc" / "txt.done.data"):
            if not (found := re.fullmatch(r'\(\s*(\S+)\s+"(.*)"\s*\)', line)):
                raise ValueError(f"the line {line!r} of txt.done.data must be a name and a quoted text, in brackets.")
            yield folder / "wav" / f"{found[1]}.wav", found[2], found[1].rpartition("_")[2]


class LibriTTSDataset(_Sounds):
    """LibriTTS."""

    _PARTS = "dev-clean dev-other test-clean test-other train-clean-100 train-clean-360 train-other-500"
    _SIGNATURE = signature(usage=None, **SAMPLED)
    _CHOICES: ClassVar = {"usage": f"all {_PARTS}"}
    _COLUMNS, _RATE = "original_text normalized_text speaker_id chapter_id utterance_id", np.uint32

    def _list(self) -> Iterator[Row]:
        for part in self._parts(self._PARTS):
            for path in sorted((self._root / part).rglob("[!.]*.trans.tsv")):
                for name, text, normalized in (line.split("\t") for line in _files.lines(str(path))):
                    yield path.with_name(f"{name}.wav"), text, normalized, *map(np.uint32, name.split("_")[:2]), name


class SpeechCommandsDataset(_Sounds):
    """Speech Commands. "train" is what the lists for validation and testing leave."""

    _SIGNATURE = signature(usage=None, **SAMPLED)
    _CHOICES: ClassVar = {"usage": "all train valid test"}
    _COLUMNS = "label speaker_id utterance_number"

    def _named(self, usage: str) -> set[Path]:
        if usage in ("valid", "test"):
            listing = "validation_list.txt" if usage == "valid" else "testing_list.txt"
            return {self._root / name for name in lines(self._root / listing)}
        words = [folder for folder in subfolders(self._root) if folder.name != "_background_noise_"]
        every = {path for folder in words for path in files(folder, ".wav")}
        return every if usage == "all" else every - self._named("valid") - self._named("test")

    def _list(self) -> Iterator[Row]:
        for path in sorted(self._named(self.usage), key=str):
            speaker, _, number = path.stem.rpartition("_nohash_")
            yield path, path.parent.name, speaker, np.int32(number)


_GTZAN_PARTS = {  # the clips of "train", "valid" and "test", which keep each artist in one part
    "blues": ("29-49 73-97", "0-11 50-60", "12-28 61-72 98-99"),
    "classical": ("30-33 43-48 50-67 80-99", "0-10 68-76", "11-29 34-41 49 77-79"),
    "country": ("19-26 28-29 65-99", "0-7 9-18 27 41-42 45 49", "30-40 43-44 46-48 50-51 53-64"),
    "disco": (
        "5 15-20 22-37 39-45 47 49 53-54 56-57 59 61 70 73-74 89",
        "0 2-4 6-14 46 48 52 67-68 72 75 90 95",
        "1 21 58 62-66 69 76-88 91-94 96-97 99",
    ),
    "hiphop": ("2-25 28-29 31-38 41-42 55-61 77-80", "81-98", "0 26-27 30 40 43-45 51-54 62-75 99"),
    "jazz": ("0-1 11-24 41 47-72", "2-10 25-32", "73-99"),
    "metal": (
        "2-3 5 21 24 35 46-57 59-66 69 71-72 79-80 84 86 89-99",
        "0-1 6-11 16-20 36-37 68 76-77 81-82",
        "12-15 22-23 25-33 38-39 67 70 73-75 78 83 85 87-88",
    ),
    "pop": (
        "2-9 11-12 16-20 23-29 31-36 38-42 44 46 49-50 80 97-99",
        "10 53 55 58-62 81 83-86",
        "0-1 13-14 43 63-66 69-79 82 88-96",
    ),
    "reggae": (
        "0-2 4 6 9 11-12 14-32 42-45 49-51 54-60 63 69",
        "61-62 70 72 74 76-78 85 92-99",
        "34-40 46-48 52-53 64-68 71 79 82-84 87-90",
    ),
    "rock": ("0-9 16-26 57-70 91-99", "38 49-56 71-85", "10-15 27-37 39-48 86-90"),
}


class GTZANDataset(_Sounds):
    """GTZAN's genres. Its parts are those of Kereliuk, Sturm and Larsen, which leave out the faulty clips."""

    _SIGNATURE = signature(usage=None, **SAMPLED)
    _CHOICES: ClassVar = {"usage": "all train valid test"}
    _COLUMNS, _RATE = "label", np.uint32

    def _list(self) -> Iterator[Row]:
        for folder in (folder for folder in subfolders(self._root) if folder.name in _GTZAN_PARTS):
            clips = files(folder, ".wav")
            if self.usage != "all":
                spans = _GTZAN_PARTS[folder.name][("train", "valid", "test").index(self.usage)]
                ends = [list(map(int, span.split("-"))) for span in spans.split()]
                wanted = {f"{folder.name}.{i:05}" for span in ends for i in range(span[0], span[-1] + 1)}
                clips = [clip for clip in clips if clip.stem in wanted]
            yield from ((clip, folder.name) for clip in clips)


class TedliumDataset(_Sounds):
    """TED-LIUM, with a row for each segment of a talk. The third release has only the usage "all"."""

    _SIGNATURE = signature("dataset_dir release", usage=None, extensions=None, **SAMPLED)
    _CHOICES: ClassVar = {"release": "release1 release2 release3", "usage": "all train dev test", "extensions": ".sph"}
    _COLUMNS = "transcript talk_id speaker_id identifier"
    release: str

    def _check(self) -> None:
        if self.release == "release3":
            _arguments.choice("usage", self.usage, "all")

    def _list(self) -> Iterator[Row]:
        parts = ["data"] if self.release == "release3" else self._parts("train test dev")
        scripts = [(part, path) for part in parts for path in files(self._root / part / "stm", ".stm")]
        segments = [(str(i), path.stem, part, line) for part, path in scripts for i, line in enumerate(lines(path))]
        for _, name, part, line in sorted(segments):  # MindSpore's order
            talk, _, speaker, start, end, identifier, text = line.split(" ", 6)
            yield (self._root / part / "sph" / f"{name}.sph", float(start), float(end)), text, talk, speaker, identifier

    def _sound(self, source: Any) -> tuple[np.ndarray, int]:
        """A SPHERE file has 1024 bytes of lines such as "sample_rate -i 16000", and then its samples."""
        path, start, end = source
        with _files.reading(str(path)), open(path, "rb") as file:
            header = dict(re.findall(r"(\w+) +-\w+ +(\S+)", file.read(1024).decode("latin-1")))
            rate, dtype = int(header["sample_rate"]), "<i2" if header.get("sample_byte_format") == "01" else ">i2"
            first, last = int(start * rate), int(end * rate)
            return np.fromfile(file, dtype, last - first, offset=2 * first)[None], rate
