"""Losses that MindSpore runs only on a GPU or Ascend, or gets wrong on a CPU, against their definitions."""

import itertools

import mindspore as ms
import numpy as np
import pytest
from mindspore import mint, nn, ops
from numpy.testing import assert_allclose

from tests.oracle.samples import floats, given, positive

F = mint.nn.functional
REDUCTIONS = pytest.mark.parametrize(
    ("reduction", "reduce"), [("none", np.asarray), ("sum", np.sum), ("mean", np.mean)]
)


def assert_all(results, expected):
    for result in results:
        assert result.shape == np.shape(expected)
        assert_allclose(result.asnumpy(), expected, rtol=1e-4, atol=1e-5)


def log_softmax(x):
    return x - np.logaddexp.reduce(x, -1, keepdims=True)


def numeric_gradient(function, x):
    steps = np.eye(x.size).reshape(-1, *x.shape) * 1e-6
    return np.reshape([function(x + step) - function(x - step) for step in steps], x.shape) / 2e-6


@REDUCTIONS
def test_soft_margin(reduction, reduce):
    x, y = given([0.5, -2, 200]), given([1, 1, -1])
    layers = ops.SoftMarginLoss, nn.SoftMarginLoss, mint.nn.SoftMarginLoss
    results = [ops.soft_margin_loss(x, y, reduction), *(layer(reduction)(x, y) for layer in layers)]
    assert_all(results, reduce(np.logaddexp(0, [-0.5, 2, 200])))


@REDUCTIONS
def test_multilabel_margin(reduction, reduce):
    x, y = floats(3, 4), given([[3, 0, -1, 1], [-1, 2, 0, 0], [2, 1, 0, -1]], "int32")
    right = np.array([[1, 0, 0, 1], [0, 0, 0, 0], [1, 1, 1, 0]], bool)
    expected = [
        np.maximum(0, 1 - row[on, None] + row[~on]).sum() / 4 for row, on in zip(x.asnumpy(), right, strict=True)
    ]
    losses, listed = ops.MultilabelMarginLoss(reduction)(x, y)
    results = [losses, ops.multilabel_margin_loss(x, y, reduction), nn.MultilabelMarginLoss(reduction)(x, y)]
    assert_all(results, reduce(expected))
    assert (listed.dtype, listed.asnumpy().tolist()) == (ms.int32, right.tolist())


@REDUCTIONS
@pytest.mark.parametrize(("p", "swap"), [(2, False), (1, True)])
def test_triplet_margin(reduction, reduce, p, swap):
    points = [floats(4, 3, 2, seed=seed) for seed in range(3)]
    a, b, c = (x.asnumpy() for x in points)
    near, far, across = (np.linalg.norm(d + 0.01, p, axis=1) for d in (a - b, a - c, b - c))
    results = [
        ops.triplet_margin_loss(*points, 0.5, p, 0.01, swap, reduction),
        ops.TripletMarginLoss(p, swap, 0.01, reduction)(*points, given(0.5)),
        nn.TripletMarginLoss(p, swap, 0.01, reduction, 0.5)(*points, 7.0),
        nn.TripletMarginLoss(p, swap, 0.01, reduction)(*points, given(0.5)),
    ]
    assert_all(results, reduce(np.maximum(0, near - (np.minimum(far, across) if swap else far) + 0.5)))


@pytest.mark.parametrize("log_target", [False, True])
def test_mint_kl_div(log_target):
    x, y = floats(2, 3), positive(3)
    losses = y.asnumpy() * (np.log(y.asnumpy()) - x.asnumpy())
    target = ops.log(y) if log_target else y
    assert_all([F.kl_div(x, target, "none", log_target)], losses)
    assert_all([mint.nn.KLDivLoss("batchmean", log_target)(x, target)], losses.sum() / 2)


def test_binary_cross_entropy_of_one_element_and_with_a_broadcast_weight():
    assert_all([nn.BCELoss()(given([0.5]), given([1]))], np.log(2))
    losses = ops.binary_cross_entropy(given([[0.5, 0.5]] * 2), given([[1, 0]] * 2), given([2, 3]), "none")
    assert_all([losses], np.log(2) * np.array([[2, 3], [2, 3]]))


def test_binary_cross_entropy_has_higher_derivatives_and_can_be_mapped():
    slope = ms.grad(lambda p: ops.binary_cross_entropy(p, given(1)))
    assert_all([ms.vmap(ms.grad(slope))(given([0.5, 0.25]))], [4, 16])


@pytest.mark.parametrize("loss", [ops.cross_entropy, ops.nll_loss])
@pytest.mark.parametrize("label", [-1, 3])
@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_a_label_that_is_no_class_is_refused(loss, label, smoothing):
    with pytest.raises(IndexError, match=f"{loss.__name__}.*{label}"):
        loss(floats(2, 3), given([0, label], "int32"), label_smoothing=smoothing).asnumpy()


def test_half_precision_means_do_not_overflow():
    scores, labels = given(np.tile([0, 20], (4096, 1)), "float16"), given([0] * 4096, "int32")
    assert_all([ops.cross_entropy(scores, labels), ops.l1_loss(scores[:, 1], scores[:, 0])], 20)


def ctc_by_enumeration(logits, labels, merge):
    log_probs, blank, total = log_softmax(logits), logits.shape[1] - 1, -np.inf
    for path in itertools.product(range(blank + 1), repeat=len(logits)):
        merged = [label for label, _ in itertools.groupby(path)] if merge else path
        if [label for label in merged if label != blank] == labels:
            total = np.logaddexp(total, log_probs[range(len(path)), path].sum())
    return -total


def sparse(items):
    places = [[row, column] for row, labels in enumerate(items) for column in range(len(labels))]
    return given(places, "int64"), given([label for labels in items for label in labels], "int32")


@pytest.mark.parametrize("merge", [True, False])
def test_ctc_sums_over_all_alignments(merge):
    x, items, steps = floats(4, 3, 3, dtype="float64"), [[0, 0], [], [1]], [4, 3, 2]
    losses, gradient = ops.CTCLoss(ctc_merge_repeated=merge)(x, *sparse(items), given(steps, "int32"))

    def expected(x):
        return np.array([ctc_by_enumeration(x[: steps[i], i], labels, merge) for i, labels in enumerate(items)])

    assert_all([losses], expected(x.asnumpy()))
    assert_all([gradient], numeric_gradient(lambda x: expected(x).sum(), x.asnumpy()))


@pytest.mark.parametrize("merge", [True, False])
def test_ctc_with_more_labels_than_steps(merge):
    inputs = floats(2, 2, 3), *sparse([[0, 1, 0], [1]]), given([2, 2], "int32")
    with pytest.raises(ValueError, match="too short"):
        ops.CTCLoss(False, merge)(*inputs)
    losses, gradient = ops.CTCLoss(False, merge, True)(*inputs)
    assert_all([losses], [0, ctc_by_enumeration(inputs[0].asnumpy()[:, 1], [1], merge)])
    assert_all([gradient[:, 0]], np.zeros((2, 3)))


def test_zero_infinity():
    labels = given([[1, 1]], "int32")
    assert ops.ctc_loss(floats(2, 1, 3), labels, (2,), (2,))[0] == np.inf
    loss, gradient = ms.value_and_grad(lambda x: nn.CTCLoss(zero_infinity=True)(x, labels, (2,), (2,)))(floats(2, 1, 3))
    assert_all([loss, gradient.abs().sum()], 0)


@pytest.mark.parametrize(("labels", "steps", "name"), [([[3]], 2, "targets"), ([[1]], 3, "input_lengths")])
def test_ctc_never_reads_out_of_bounds(labels, steps, name):
    with pytest.raises(ValueError, match=name):
        ops.ctc_loss(floats(2, 1, 3), given(labels, "int32"), (steps,), (1,))


def test_rnnt_sums_over_all_alignments():
    x, labels, steps, counts = floats(2, 3, 3, 3, dtype="float64"), [[2, 0], [0, 7]], [3, 2], [2, 1]

    def rest(log_probs, i, t, u):
        if t == steps[i]:
            return 0 if u == counts[i] else -np.inf
        emit = log_probs[t, u, labels[i][u]] + rest(log_probs, i, t, u + 1) if u < counts[i] else -np.inf
        return np.logaddexp(emit, log_probs[t, u, 1] + rest(log_probs, i, t + 1, u))

    def expected(x):
        return -np.array([rest(log_softmax(x[i]), i, 0, 0) for i in range(2)])

    def loss(x):
        return ops.RNNTLoss(1)(x, given(labels, "int32"), given(steps, "int32"), given(counts, "int32"))

    assert_all([loss(x)[0]], expected(x.asnumpy()))
    assert_all([loss(x)[1], ms.grad(loss)(x)], numeric_gradient(lambda x: expected(x).sum(), x.asnumpy()))


def test_sampled_softmax_over_all_classes_counts_the_true_one_twice():
    w, b, x, labels = floats(4, 2), floats(4), floats(3, 2), [0, 3, 1]
    chances = np.exp(log_softmax(x.asnumpy() @ w.asnumpy().T + b.asnumpy()))[range(3), labels]
    losses = nn.SampledSoftmaxLoss(4, 4, remove_accidental_hits=False)(w, b, given(labels, "int32"), x)
    assert_all([losses], -np.log(chances / (1 + chances)))
