"""`mindspore.train.summary.summary_record`."""

from typing import Any

from ms_compat._core import summaries

__all__ = ["_get_summary_tensor_data"]


def _get_summary_tensor_data() -> dict[str, Any]:
    """Take what the summary operators have captured, under names such as "tag[:Tensor]"."""
    return {f"{tag}[:{operator.removesuffix('Summary')}]": value for operator, tag, value in summaries.take()}
