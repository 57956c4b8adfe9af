"""How to make and call an instance of each Cell, optimizer and callback."""

import ast
import inspect
import re

import mindspore as ms

from tests.oracle.samples import NAMESPACE

_REQUIRED = """dict(
    axis=1, backbone=nn.Dense(4, 4), backup_dir="backup", central_fraction=0.5, d_model=4, decay_rate=0.5,
    decay_steps=4, defaults={"lr": 0.1}, downscale_factor=2, embed_dim=4, embedding_dim=4, embedding_size=4,
    end_learning_rate=0.01, field_size=2, fn=nn.ReLU(), groups=2, hidden_size=3, in1_channels=4, in2_channels=4,
    in_channels=4, in_features=4, input_size=4, kernel_size=2, ksizes=[1, 2, 2, 1], layer=nn.Dense(4, 2),
    learning_rate=0.1, learning_rate_function=max, loss_fn=nn.MSELoss(), loss_scale_value=8.0, lr=0.1, max_lr=0.1,
    micro_size=2, min_lr=0.01, network=nn.Dense(4, 4), nhead=2, norm_type=2, normalized_shape=(4,), num_channels=4,
    num_classes=5, num_embeddings=5, num_features=4, num_groups=2, num_heads=2, num_layers=1, num_sampled=2,
    out_channels=2, out_features=2, output_size=2, padding=1, paddings=((1, 0), (0, 1)), power=2.0, rates=[1, 1, 1, 1],
    scale=0.5, scale_factor=2, scale_sense=given(8), scale_window=2, shift=1, start=3, strides=[1, 1, 1, 1],
    summary_dir="summary", threshold=0.1, time_axis=1, unflattened_size=(2, 2), upscale_factor=2, value=0.5,
    vocab_size=5, warmup_steps=4,
)"""
_REQUIRED = {k.arg: ast.unparse(k.value) for k in ast.parse(_REQUIRED, mode="eval").body.keywords}
_WEIGHTS = "[Parameter(floats(2, 3), name='w')]"
_MADE = {
    "params": _WEIGHTS,
    "parameters": _WEIGHTS,
    "param": f"{_WEIGHTS}[0]",
    "optimizer": f"nn.Momentum({_WEIGHTS}, 0.1, 0.9)",
    "decoder_layer": "nn.TransformerDecoderLayer(4, 2, 8)",
    "encoder_layer": "nn.TransformerEncoderLayer(4, 2, 8)",
}
_SETTINGS = {
    r"nn\.(ASGD|AdaMax|Adam|LazyAdam|RMSProp|Rprop|SGD|Adadelta|Adagrad|FTRL|ProximalAdagrad|AdaFactor)": (
        f"params={_WEIGHTS}"
    ),
    r"nn\.Lamb": f"params={_WEIGHTS}, learning_rate=0.1",
    r"nn\.Momentum": f"params={_WEIGHTS}, learning_rate=0.1, momentum=0.9",
    r"nn\.LARS": f"optimizer={_MADE['optimizer']}",
    r"nn\.Conv\dd(Transpose|BnAct)?": "has_bias=True",
    r"nn\.(Avg|Max)Pool\dd": "kernel_size=2",
    r"nn\.Fractional.*": "output_size=2",
    r".*Upsampl.*": "size=(6, 6)",
    r"nn\.Transformer": "d_model=4, nhead=2, num_encoder_layers=1, num_decoder_layers=1, dim_feedforward=8",
    r"nn\.Transformer\w+Layer": "dim_feedforward=8",
    r"nn\.(RNN|GRU|LSTM)": "input_size=4, hidden_size=3",
    r"nn\.OneHot": "depth=5",
    r"nn\.SSIM": "filter_size=3",
    r"nn\.Dropout(\dd)?": "p=0.25",
    r"nn\.MaxPool2dExt|mint.nn.MaxPool2d": "kernel_size=2",
}
_INPUTS = {
    r".*optim\..*|nn\.(ASGD|Ada[a-oq-zA-Z].*|Lamb|LazyAdam|Momentum|RMSProp|Rprop|SGD|FTRL|ProximalAdagrad|LARS)": (
        "(floats(2, 3, seed=1),),"
    ),
    r".*LR": "given(2, 'int32'),",
    r".*(Embedding|EmbeddingExt|EmbeddingLookup|OneHot)": "ints(2, 3, high=5),",
    r".*\.(CrossEntropy|NLL|MultiMargin)Loss": "floats(3, 4), ints(3, high=4)",
    r".*(CosineEmbedding)Loss": "floats(2, 4), floats(2, 4, seed=1), given([1, -1])",
    r".*(MarginRanking|Triplet\w+|GaussianNLL)Loss": "floats(2, 4), floats(2, 4, seed=1), positive(2, 4)",
    r".*Loss(Ext|Cell)?|.*(WithLogits|BiDense|LBeta|IGamma|EvalCell)": "positive(2, 4) / 2, positive(2, 4, seed=1) / 2",
    r".*(PSNR|SSIM)": "positive(1, 1, 4, 4) / 2, positive(1, 1, 4, 4, seed=1) / 2",
    r"nn\.MatMul": "floats(4, 4), floats(4, 4, seed=1)",
    r".*(RNN|GRU)Cell": "floats(2, 4), floats(2, 3)",
    r".*LSTMCell": "floats(2, 4), (floats(2, 3), floats(2, 3, seed=1))",
    r".*Attention": "floats(3, 2, 4), floats(3, 2, 4, seed=1), floats(3, 2, 4, seed=2)",
    r".*Transformer(Decoder.*)?": "floats(3, 2, 4), floats(3, 2, 4, seed=1)",
    r".*ClipByNorm": "floats(2, 4), given([0.5])",
    r".*(Gamma|MatDet|MatInverse)": "positive(4, 4),",
    r"nn\.BatchNorm1d": "floats(3, 4),",
    r".*(1d.*|Encoder.*|RNN|GRU|LSTM|TimeDistributed)": "floats(2, 4, 4),",
    r".*3d.*": "floats(2, 4, 4, 4, 4),",
    r".*(2d.*|Shuffle|Unshuffle|Unfold|LRN|Upsample|GroupNorm|Crop|Gradients|SyncBatchNorm)": "floats(2, 4, 4, 4),",
    r".*": "floats(3, 4) * 3,",
}


def _evaluated(text):
    return eval(text, {**NAMESPACE, "ms": ms})


def settings_for(name, kind):
    """The arguments that the constructor needs, and a few that make a call more telling."""
    text = next((text for pattern, text in _SETTINGS.items() if re.fullmatch(pattern, name)), "")
    settings = _evaluated(f"dict({text})")
    for p in list(inspect.signature(kind.__init__).parameters.values())[1:]:
        if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD and p.name not in settings:
            settings[p.name] = _evaluated(_MADE.get(p.name) or _REQUIRED[p.name])
    return settings


def inputs_for(name):
    return _evaluated(next(text for pattern, text in _INPUTS.items() if re.fullmatch(pattern, name)))
