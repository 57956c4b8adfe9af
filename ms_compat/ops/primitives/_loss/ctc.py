"""Primitives for sequences whose alignment with their labels is unknown."""

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._ops.loss import ctc
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["CTCGreedyDecoder", "CTCLoss", "CTCLossV2", "RNNTLoss"]


class CTCLoss(Primitive):
    """The CTC loss of logits with sparse labels, and its gradient. The last class is the blank."""

    @api
    def __init__(
        self,
        preprocess_collapse_repeated: bool = False,
        ctc_merge_repeated: bool = True,
        ignore_longer_outputs_than_inputs: bool = False,
    ) -> None:
        super().__init__()
        self.preprocess_collapse_repeated = checks.flag("preprocess_collapse_repeated", preprocess_collapse_repeated)
        self.ctc_merge_repeated = checks.flag("ctc_merge_repeated", ctc_merge_repeated)
        self.ignore_longer_outputs_than_inputs = checks.flag(
            "ignore_longer_outputs_than_inputs", ignore_longer_outputs_than_inputs
        )

    def __call__(
        self, x: Tensor, labels_indices: Tensor, labels_values: Tensor, sequence_length: Tensor
    ) -> tuple[Tensor, Tensor]:
        settings = self.preprocess_collapse_repeated, self.ctc_merge_repeated, self.ignore_longer_outputs_than_inputs
        return ctc.sparse_ctc_loss(x, labels_indices, labels_values, sequence_length, *settings)


class CTCLossV2(Primitive):
    """Primitive form of `ops.ctc_loss`, always unreduced."""

    @api
    def __init__(self, blank: int = 0, reduction: str = "none", zero_infinity: bool = False) -> None:
        super().__init__()
        self.blank = checks.integer("blank", blank)
        self.reduction = checks.one_of("reduction", checks.instance("reduction", reduction, str).lower(), ["none"])
        self.zero_infinity = checks.flag("zero_infinity", zero_infinity)

    def __call__(
        self, log_probs: Tensor, targets: Tensor, input_lengths: ctc.Lengths, target_lengths: ctc.Lengths
    ) -> tuple[Tensor, Tensor]:
        return ctc.ctc_loss(log_probs, targets, input_lengths, target_lengths, self.blank, "none", self.zero_infinity)


class CTCGreedyDecoder(Primitive):
    """Primitive form of `ops.ctc_greedy_decoder`."""

    @api
    def __init__(self, merge_repeated: bool = True) -> None:
        super().__init__()
        self.merge_repeated = checks.flag("merge_repeated", merge_repeated)

    def __call__(self, inputs: Tensor, sequence_length: Tensor) -> tuple[Tensor, ...]:
        return ctc.ctc_greedy_decoder(inputs, sequence_length, self.merge_repeated)


@declare.departure(
    "`RNNTLoss` applies `log_softmax` itself, which changes no loss of log-probabilities. `grads` is with respect "
    "to the logits"
)
class RNNTLoss(Primitive):
    """The transducer loss of each item, and its gradient."""

    @api
    def __init__(self, blank_label: int = 0) -> None:
        super().__init__()
        self.blank_label = checks.integer("blank_label", blank_label)

    def __call__(
        self, acts: Tensor, labels: Tensor, input_lengths: Tensor, label_lengths: Tensor
    ) -> tuple[Tensor, Tensor]:
        return ctc.rnnt_loss(acts, labels, input_lengths, label_lengths, self.blank_label)
