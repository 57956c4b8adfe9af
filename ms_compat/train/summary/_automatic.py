"""`ms-compat run --logdir`: a record for a script that has summary operators but opens none."""

import atexit
import itertools

from ms_compat._core import summaries
from ms_compat.train.summary.summary_record import SummaryRecord


class Collector:
    """Records what is pending after each update of an optimizer, and at exit, unless the script has a record open."""

    def __init__(self, log_dir: str) -> None:
        self._log_dir = log_dir
        self._steps = itertools.count(1)
        self._record: SummaryRecord | None = None
        summaries.after_update.append(self.collect)
        atexit.register(self.collect)

    def collect(self) -> None:
        step = next(self._steps)
        if summaries.open_record is not None or not summaries.SUMMARY_TENSOR_CACHE:
            return
        if self._record is None:
            self._record = SummaryRecord(self._log_dir)
            summaries.open_record = None  # the script may still open its own
            atexit.unregister(self._record.close)  # which would come before the last `collect`
        self._record.record(step)
