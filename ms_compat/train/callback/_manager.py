"""The list of files through which a subclass of ModelCheckpoint removes its old checkpoints."""

import contextlib
import os
import re
from pathlib import Path


def remove(path: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # another process may share the folder
        path.chmod(0o600)
        path.unlink()


class CheckpointManager:
    """The numbered checkpoints that have one prefix, for a callback that keeps only some."""

    def __init__(self, format: str = "ckpt") -> None:
        self._ckpoint_filelist: list[str] = []
        self._format = format

    @property
    def ckpoint_filelist(self) -> list[str]:
        return self._ckpoint_filelist

    @property
    def ckpoint_num(self) -> int:
        return len(self._ckpoint_filelist)

    def update_ckpoint_filelist(self, directory: str, prefix: str) -> None:
        numbered = re.compile(rf"{re.escape(prefix)}-[\W\d_]*\.{self._format}")
        self._ckpoint_filelist = [os.path.join(directory, n) for n in os.listdir(directory) if numbered.fullmatch(n)]

    def remove_ckpoint_file(self, file_name: str) -> None:
        remove(Path(file_name))
        self._ckpoint_filelist = [name for name in self._ckpoint_filelist if name != file_name]

    def remove_oldest_ckpoint_file(self) -> None:
        self.remove_ckpoint_file(min(self._ckpoint_filelist, key=os.path.getmtime))

    def keep_one_ckpoint_per_minutes(self, minutes: float, cur_time: float) -> None:
        """Of those within the period, the first stays."""
        recent = [name for name in self._ckpoint_filelist if cur_time - os.path.getmtime(name) < 60 * minutes]
        for name in sorted(recent, key=os.path.getmtime)[1:]:
            self.remove_ckpoint_file(name)
