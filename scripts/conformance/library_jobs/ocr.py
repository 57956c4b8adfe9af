"""MindOCR: a recognizer with its CTC loss, and a detector with its loss."""

import mindspore as ms
import numpy as np
from _job import filled, normal, report, tensor, train
from mindocr.losses import build_loss
from mindocr.models import build_model

ms.set_context(mode=ms.PYNATIVE_MODE)

parts = {
    "backbone": {"name": "rec_vgg7", "pretrained": False},
    "neck": {"name": "RNNEncoder", "hidden_size": 16},
    "head": {"name": "CTCHead", "out_channels": 7},
}
lines = tensor(2, 3, 32, 32)
report("CRNN output", filled(build_model(parts))(lines))

# MindOCR runs its LSTM in float16, where the CPU's gradients in MindSpore are NaN.
crnn = filled(build_model({**parts, "neck": {"name": "Img2Seq"}}))
report("CTC output", output := crnn(lines))
ctc = build_loss("CTCLoss", pred_seq_len=output.shape[1], max_label_len=3, batch_size=2)
labels = ms.Tensor([[0, 1, 2], [3, 3, 6]], ms.int32)
train("CTC", crnn.set_train(), lambda x: ctc(crnn(x), labels), lines, rate=1e-4)

parts = {
    "backbone": {"name": "det_resnet18", "pretrained": False},
    "neck": {"name": "DBFPN", "out_channels": 16},
    "head": {"name": "DBHead", "k": 50, "adaptive": True},
}
dbnet, pages = filled(build_model(parts)), tensor(2, 3, 64, 64)
report("DBNet output", dbnet(pages))
text, everywhere = normal(2, 1, 64, 64) > 1, np.ones((2, 64, 64))
maps = [ms.Tensor(np.float32(x)) for x in (text, everywhere, 0.3 + 0.4 * text[:, 0], everywhere)]
loss = build_loss("DBLoss")
train("DBNet", dbnet.set_train(), lambda x: loss(dbnet(x), *maps), pages, rate=1e-6)
