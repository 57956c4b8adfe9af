"""`mindspore.train.serialization`: checkpoints as lists of entries, for libraries that name the types themselves."""

import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from ms_compat import _split
from ms_compat._core import checks
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat.common import Tensor
from ms_compat.formats import ckpt
from ms_compat.formats.atomic import replacing
from ms_compat.formats.stored import read_spans

__all__ = ["_exec_save", "_get_merged_param_data", "_parse_ckpt_proto"]


@api
def _exec_save(ckpt_file_name: str, data_list: Mapping[str, Sequence[Any]], enc_key: None = None) -> None:
    """Write each `[dims, type label, values]` as it is given."""
    checks.absent(enc_key=enc_key)
    with replacing(Path(ckpt_file_name), stat.S_IRUSR) as scratch, scratch.open("wb") as file:
        for name, (dims, label, values) in data_list.items():
            array = values.asnumpy() if isinstance(values, Tensor) else np.asarray(values)
            file.writelines(ckpt._encode(name, dims, label.encode(), piece) for piece in ckpt.pieces(array))


@api
def _parse_ckpt_proto(
    ckpt_file_name: str, dec_key: None = None, dec_mode: str | None = None, crc_check: bool | None = False
) -> SimpleNamespace:
    """The entries of a file, under the field names of MindSpore's schema."""
    checks.absent(dec_key=dec_key)
    with open(ckpt_file_name, "rb") as file:
        entries, end = ckpt._entries(file)
        if crc_check:
            ckpt._verify_checksum(file, end)

        def message(entry: ckpt._Entry) -> SimpleNamespace:
            content = b"".join(read_spans(file, [entry.content]))
            tensor = SimpleNamespace(dims=list(entry.dims), tensor_type=entry.label.decode(), tensor_content=content)
            return SimpleNamespace(tag=entry.name, tensor=tensor)

        return SimpleNamespace(value=list(map(message, entries)))


def _get_merged_param_data(net: Any, *arguments: Any) -> Tensor:
    """The last arguments are `param_data`, which is a piece, and `integrated_save`. The name comes before them."""
    *_, name, piece, is_gathered = arguments
    parameter = net.parameters_dict().get(name)
    return wrap(_split.whole_values(parameter)) if is_gathered and _split.cut_of(parameter) is not None else piece
