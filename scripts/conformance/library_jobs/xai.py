"""MindSpore XAI: maps of what a classifier looks at."""

import mindspore as ms
from _job import Classifier, filled, report, tensor
from mindspore_xai import explainer

ms.set_context(mode=ms.PYNATIVE_MODE)
image = tensor(1, 3, 8, 8)
for kind in (explainer.Gradient, explainer.Deconvolution, explainer.GuidedBackprop):
    report(kind.__name__, kind(filled(Classifier()))(image, 2, show=False))
report("GradCAM", explainer.GradCAM(filled(Classifier()), "conv")(image, 2, show=False))
report("Occlusion", explainer.Occlusion(filled(Classifier()), ms.nn.Softmax())(image, 2, show=False))
