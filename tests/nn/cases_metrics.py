import numpy as np
from mindspore import nn, train

from tests.oracle import Operator, floats, given, ints, raised, scenario


def twice(metric, *batches, **options):
    """The result after each of two batches, which have the same number of inputs."""
    half, results = len(batches) // 2, []
    for batch in (batches[:half], batches[half:]):
        metric.update(*batch)
        results.append(metric.eval(**options))
    return results


def row(name, spellings, samples, bad=()):
    return Operator(
        name, spellings, samples, bad, helpers={"twice": twice, "train": train}, reads_values="On the host."
    )


SCORES = "p=floats(6, 3), q=floats(4, 3)"
CLASSES = f"{SCORES}, a=ints(6, low=0, high=3), b=ints(4, low=0, high=3)"
ONE_HOT = f"{SCORES}, a=np.eye(3)[[0, 1, 2, 2, 1, 0]], b=np.eye(3)[[2, 2, 0, 1]]"
PIXELS = "p=floats(2, 3, 4), q=floats(1, 3, 4), a=ints(2, 4, low=0, high=3), b=ints(1, 4, low=0, high=3)"
FLAGS = ", ".join(f"{name}=ints(4, 2, 3, low=0, high=2, seed={seed})" for seed, name in enumerate("pqab"))
MASKS = ", ".join(f"{name}=ints(6, 7, low=0, high=3, seed={seed}) // 2" for seed, name in enumerate("pqab"))
RATES = ["tpr", "tnr", "ppv", "npv", "fnr", "fpr", "fdr", "for", "pt", "ts", "acc", "ba", "f1", "mcc", "fm", "bm", "mk"]


def each(*metrics, options=""):
    return [f"twice(train.{metric}, p, a, q, b{options})" for metric in metrics]


TABLE = [
    row(
        "classes",
        each("Accuracy()", "Precision()", "Recall()", "F1()") + each("Fbeta(2)", "Recall()", options=", average=True"),
        [CLASSES, ONE_HOT, PIXELS],
        [f"{SCORES}, a=ints(6, low=0, high=3), b=ints(4, 2)"],
    ),
    row("top_k", each("TopKCategoricalAccuracy(2)", "Top1CategoricalAccuracy()"), [CLASSES, ONE_HOT]),
    row(
        "many_labels",
        each("Accuracy('multilabel')", "Precision('multilabel')")
        + each("Recall('multilabel')", options=", average=True"),
        [FLAGS],
        [ONE_HOT],
    ),
    row("errors", each("MAE()", "MSE()", "Dice()"), [f"{SCORES}, a=floats(6, 3, seed=1), b=floats(4, 3, seed=1)"]),
    row("loss", ["twice(train.Loss(), p, q)"], ["p=floats(), q=floats(3)"], ["p=floats(), q=floats(2, 2)"]),
    row(
        "similarity",
        [f"train.CosineSimilarity({options})(p)" for options in ("", "'dot', 'mean'", "'cosine', 'sum', False")],
        ["p=floats(3, 4)"],
    ),
    row(
        "confusion_matrix",
        each(*(f"ConfusionMatrix(3, {kind!r})" for kind in ("no_norm", "target", "prediction", "all"))),
        [CLASSES, "p=floats(5), q=floats(3), a=ints(5, low=0, high=2), b=ints(3, low=0, high=2)"],
    ),
    row(
        "rates",
        each(
            *(f"ConfusionMatrixMetric(metric_name={name!r})" for name in RATES),
            "ConfusionMatrixMetric(False, 'Hit rate')",
            "ConfusionMatrixMetric(True, 'precision', True)",
            "ConfusionMatrixMetric(True, 'f1 score', True, 'sum')",
        ),
        [FLAGS],
    ),
    row(
        "roc",
        [
            "train.ROC(pos_label=2)(p, a)",
            "train.auc(*train.ROC()(p, a)[:2])",
            "train.auc(p.asnumpy(), a.asnumpy(), True)",
        ],
        ["p=given([0.2, 0.9, 0.2, 0.5, 0.7]), a=given([1, 2, 2, 1, 0], 'int32')"],
    ),
    row("roc_by_class", ["train.ROC(3)(p, a)"], ["p=floats(3, 3), a=given([2, 0, 1], 'int32')"]),
    row(
        "perplexity",
        each("Perplexity()", "Perplexity(1)"),
        ["p=positive(6, 3) / 2, q=positive(4, 3) / 2, a=ints(6, low=0, high=3), b=ints(4, low=0, high=3)"],
    ),
    row(
        "bleu",
        each("BleuScore(2)", "BleuScore(3, True)"),
        ["p=['abcab'], a=[['abcdef', 'cab']], q=['xyz', 'aa'], b=[['wxyzzz'], ['aaaa', 'a']]"],
    ),
    row(
        "surfaces",
        [
            f"train.{metric}(p, a, 1) + train.{metric}(q, b, 0)"
            for metric in (
                "HausdorffDistance()",
                "HausdorffDistance('taxicab', 60.0, True, False)",
                "MeanSurfaceDistance()",
                "MeanSurfaceDistance(True, 'chessboard')",
                "RootMeanSquareDistance()",
                "RootMeanSquareDistance(True)",
            )
        ],
        [MASKS],
    ),
]


@scenario
def occlusion():
    net = nn.SequentialCell([nn.Flatten(), nn.Dense(12, 2, floats(2, 12), floats(2))])
    metrics = train.OcclusionSensitivity(0.5, 1, 5), train.OcclusionSensitivity(b_box=[-1, -1, 1, 2, -1, 1])
    return [metric(net, floats(1, 1, 3, 4), np.array(1, "int32")).astype("float32") for metric in metrics]


class Largest(nn.Metric):
    def clear(self):
        self.largest = -np.inf

    @nn.rearrange_inputs
    def update(self, values):
        self.largest = max(self.largest, self._convert_data(values).max())

    def eval(self):
        return self.largest


@scenario
def top_5_and_a_metric_of_the_users():
    return nn.Top5CategoricalAccuracy()(floats(9, 8), ints(9, high=8)), Largest().set_indexes([1])(None, floats(3))


@scenario
def by_name_and_by_index():
    chosen = nn.Accuracy().set_indexes([2, 0])(ints(4, low=0, high=3), given(0), floats(4, 3))
    faults = [
        raised(nn.Accuracy().eval),
        raised(nn.Accuracy().update, floats(2, 2)),
        raised(nn.Accuracy().update, 1, 2),
        raised(nn.Accuracy().set_indexes, (0, 1)),
        raised(nn.Accuracy, "other"),
        raised(nn.get_metric_fn, "other"),
        raised(nn.get_metrics, ["acc"]),
        raised(nn.get_metrics, {"acc": 1}),
        raised(nn.TopKCategoricalAccuracy, 0),
    ]
    return chosen, nn.names(), type(nn.get_metric_fn("topk", 2)).__name__, faults
