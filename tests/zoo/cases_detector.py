"""A two-stage detector head with its losses, written as the model zoo wrote networks."""

import mindspore.common.dtype as mstype
import numpy as np
from mindspore import Tensor, nn
from mindspore.ops import functional as F
from mindspore.ops import operations as P

from tests.oracle import BOTH_MODES, floats, given, scenario
from tests.zoo._fingerprint import fingerprint

SIDE, STRIDE, CHANNELS, CLASSES, PROPOSALS = 8, 8, 6, 3, 12


def anchors():
    centres = (np.stack(np.meshgrid(np.arange(SIDE), np.arange(SIDE)), -1).reshape(-1, 1, 2) + 0.5) * STRIDE
    halves = np.array([[7, 11], [14, 9]])
    return Tensor(np.concatenate([centres - halves, centres + halves], -1).reshape(-1, 4), mstype.float32)


class Neck(nn.Cell):
    def __init__(self, compute_type):
        super().__init__()
        self.lateral = nn.CellList([nn.Conv2d(n, CHANNELS, 1, has_bias=True).to_float(compute_type) for n in (3, 5)])
        self.smooth = nn.Conv2d(CHANNELS, CHANNELS, 3, pad_mode="pad", padding=1).to_float(compute_type)
        self.enlarge, self.relu = P.ResizeNearestNeighbor((SIDE, SIDE)), P.ReLU()

    def construct(self, fine, coarse):
        return F.cast(
            self.relu(self.smooth(self.lateral[0](fine) + self.enlarge(self.lateral[1](coarse)))), mstype.float32
        )


class Matcher(nn.Cell):
    """For each box: whether it covers an object, the nearest object, and the offsets to it."""

    def __init__(self):
        super().__init__()
        self.iou, self.best, self.gather_nd = P.IOU(), P.ArgMaxWithValue(), P.GatherNd()
        self.encode = P.BoundingBoxEncode(means=(0.0,) * 4, stds=(0.5, 0.5, 1.0, 1.0))
        self.at_least, self.expand_dims = P.GreaterEqual(), P.ExpandDims()

    def construct(self, boxes, objects):
        nearest, overlap = self.best(self.iou(boxes, objects))
        offsets = self.encode(boxes, self.gather_nd(objects, self.expand_dims(nearest, 1)))
        return self.at_least(overlap, 0.25), nearest, F.stop_gradient(offsets)


class Detector(nn.Cell):
    def __init__(self, compute_type):
        super().__init__()
        self.neck, self.matcher, self.anchors = Neck(compute_type), Matcher(), anchors()
        self.objectness, self.offsets = nn.Conv2d(CHANNELS, 2, 1), nn.Conv2d(CHANNELS, 8, 1)
        self.classifier = nn.SequentialCell([nn.Flatten(), nn.Dense(CHANNELS * 9, CLASSES)])
        self.limits = Tensor([SIDE * STRIDE, SIDE * STRIDE, 1], mstype.float32)
        self.transpose, self.reshape, self.cast, self.concat = P.Transpose(), P.Reshape(), P.Cast(), P.Concat(1)
        self.inside, self.both, self.select, self.tile = P.CheckValid(), P.LogicalAnd(), P.Select(), P.Tile()
        self.binary_loss, self.box_loss = P.SigmoidCrossEntropyWithLogits(), P.SmoothL1Loss(beta=1 / 9)
        self.class_loss, self.one_hot = P.SoftmaxCrossEntropyWithLogits(), P.OneHot()
        self.top, self.gather, self.sigmoid, self.sum = P.TopK(sorted=True), P.Gather(), P.Sigmoid(), P.ReduceSum()
        self.decode = P.BoundingBoxDecode((SIDE * STRIDE,) * 2, stds=(0.1, 0.1, 0.2, 0.2))
        self.suppress, self.align = P.NMSWithMask(0.3), P.ROIAlign(3, 3, 1 / STRIDE, 2)
        self.on, self.off = Tensor(1.0, mstype.float32), Tensor(0.0, mstype.float32)

    def rows(self, x, width):
        return self.reshape(self.transpose(x, (0, 2, 3, 1)), (-1, width))

    def first_stage_loss(self, logits, offsets, objects):
        covers, _, wanted = self.matcher(self.anchors, objects)
        inside = self.inside(self.anchors, self.limits)
        positive = self.cast(self.both(covers, inside), mstype.float32)
        total = self.sum(self.binary_loss(logits, positive) * self.cast(inside, mstype.float32))
        total += self.sum(self.box_loss(offsets, wanted) * self.tile(self.reshape(positive, (-1, 1)), (1, 4)))
        return total / self.sum(self.cast(inside, mstype.float32))

    def propose(self, logits, offsets):
        scores, order = self.top(self.sigmoid(logits), PROPOSALS)
        boxes = self.decode(self.gather(self.anchors, order, 0), self.gather(offsets, order, 0))
        ranked, _, kept = self.suppress(self.concat((boxes, self.reshape(scores, (-1, 1)))))
        return F.stop_gradient(ranked[:, :4]), F.stop_gradient(self.cast(kept, mstype.float32))

    def construct(self, fine, coarse, objects, classes):
        features = self.neck(fine, coarse)
        logits, offsets = self.rows(self.objectness(features), 1)[:, 0], self.rows(self.offsets(features), 4)
        boxes, kept = self.propose(F.stop_gradient(logits), F.stop_gradient(offsets))
        covers, nearest, _ = self.matcher(boxes, objects)
        labels = self.select(covers, self.gather(classes, nearest, 0), F.fill(mstype.int32, (PROPOSALS,), 0))
        regions = self.align(features, self.concat((F.zeros_like(boxes[:, :1]), boxes)))
        losses, _ = self.class_loss(self.classifier(regions), self.one_hot(labels, CLASSES, self.on, self.off))
        return self.first_stage_loss(logits, offsets, objects) + self.sum(losses * kept) / self.sum(kept)


def batch():
    objects = given([[5, 8, 27, 33], [30, 26, 60, 47], [12, 40, 30, 61]])
    return floats(1, 3, SIDE, SIDE), floats(1, 5, SIDE // 2, SIDE // 2), objects, given([1, 2, 1], "int32")


@scenario(modes=BOTH_MODES)
def in_float32():
    return fingerprint(Detector(mstype.float32), *batch())


@scenario(modes=BOTH_MODES)
def in_float16():
    return fingerprint(Detector(mstype.float16), *batch(), dtype=mstype.float16)
