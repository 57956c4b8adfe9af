"""MindAudio: features of a waveform, and a speaker's embedding from them."""

import mindaudio
import mindspore as ms
import numpy as np
from _job import filled, normal, report, train
from mindaudio.models.ecapatdnn import EcapaTDNN

waves = normal(4, 3200) / 4
report("fbank", features := mindaudio.fbank(waves, n_mels=10))
report("MFCC", mindaudio.mfcc(waves))
report("mel spectrogram", mindaudio.melspectrogram(waves))
report("spectral centroid", mindaudio.spectral_centroid(waves, 16000))

sizes = {"channels": (8, 8, 8, 8, 24), "attention_channels": 4, "res2net_scale": 2, "se_channels": 4}
net, x = filled(EcapaTDNN(10, 6, **sizes)), ms.Tensor(np.float32(features).transpose(0, 2, 1) / 10)
report("ECAPA-TDNN output", net(x))
train("ECAPA-TDNN", net, lambda x: (net(x) ** 2).mean(), x, rate=1e-3)
