"""Summaries, written for TensorBoard."""

from ms_compat.train.summary.summary_record import SummaryRecord as SummaryRecord
