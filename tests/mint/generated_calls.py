"""A call of each class of `ops.auto_generate`, and what it must equal in torch's terms."""

import numpy as np

_draw = np.random.RandomState(0)


def _floats(*shape):
    return _draw.standard_normal(shape).astype("float32")


ARRAYS = {
    "x": _floats(3, 4),
    "y": _floats(3, 4),
    "p": _draw.uniform(0.1, 0.9, (3, 4)).astype("float32"),
    "v": _floats(4),
    "u": _floats(3),
    "sq": _floats(4, 4),
    "s": np.float32(0.5).reshape(()),
    "z": (_floats(3) + 1j * _floats(3)).astype("complex64"),
    "n": _draw.randint(1, 9, (3, 4)),
    "m": _draw.randint(1, 9, (3, 4)),
    "i": np.array([2, 0, 1]),
    "ix": np.array([[1, 0], [3, 2], [0, 2]]),
    "b": _floats(3, 4) > 0,
    "x3": _floats(2, 4, 6),
    "y3": _floats(2, 6, 3),
    "x4": _floats(2, 4, 5, 6),
    "x5": _floats(1, 4, 3, 4, 5),
    "w3": _floats(3, 4, 2),
    "w4": _floats(4, 4, 2, 3),
    "w5": _floats(2, 4, 2, 2, 2),
}

_ROWS = """
    AcosExt()(p) = p.acos()
    AcoshExt()(p + 1) = (p + 1).acosh()
    AddExt()(x, y, 2) = x + 2 * y
    AddScalar()(x, 3, 2) = x + 6
    AddcdivExt()(x, y, p, 2) = x + 2 * y / p
    AddcmulExt()(x, y, p, 2) = x + 2 * y * p
    AsinExt()(p) = p.asin()
    AsinhExt()(x) = x.asinh()
    Atan2Ext()(x, y) = x.atan2(y)
    AtanExt()(x) = x.atan()
    BitwiseAndScalar()(n, 3) = n & 3
    BitwiseAndTensor()(n, m) = n & m
    BitwiseNot()(n) = ~n
    BitwiseOrScalar()(n, 3) = n | 3
    BitwiseOrTensor()(n, m) = n | m
    BitwiseXorScalar()(n, 3) = n ^ 3
    BitwiseXorTensor()(n, m) = n ^ m
    BoolNot()(True) = False
    ClampScalar()(x, -0.5, 0.2) = x.clamp(-0.5, 0.2)
    ClampTensor()(x, None, y) = x.minimum(y)
    DivMod()(x, p, "floor") = (x / p).floor()
    DivMods()(x, 0.3, "trunc") = (x / 0.3).trunc()
    Divs()(n, 2) = n / 2
    EqScalar()(n, 3) = n == 3
    Exp2()(x) = 2**x
    FloorDivScalar()(n, 3) = n // 3
    FmodScalar()(x, 0.3) = x.fmod(0.3)
    FmodTensor()(x, p) = x.fmod(p)
    Frac()(x) = x.frac()
    GreaterEqualScalar()(n, 4) = n >= 4
    ImagView()(z) = z.imag
    IsNegInf()(x / 0) = x < 0
    LessScalar()(n, 4) = n < 4
    Log10()(p) = p.log10()
    Log2()(p) = p.log2()
    LogAddExp()(x, y) = x.logaddexp(y)
    LogAddExp2()(x, y) = x.logaddexp2(y)
    Muls()(x, 3) = x * 3
    PowScalarTensor()(3, x) = 3**x
    PowTensorScalar()(x, 3) = x**3
    RealView()(z) = z.real
    RemainderScalarTensor()(7, n) = 7 % n
    RemainderTensorScalar()(x, 0.3) = x % 0.3
    RemainderTensorTensor()(x, p) = x % p
    SelectV2()(b, x, y) = x.where(b, y)
    SubExt()(x, y, 2) = x - 2 * y
    SubScalar()(x, 3, 2) = x - 6
    XLogYScalarOther()(x, 3) = x.xlogy(3)
    XLogYScalarSelf()(3, p) = 3 * p.log()
    InplaceAddExt()(x, y, 2) = x.add_(2 * y)
    InplaceAddsExt()(x, 3, 2) = x.add_(6)
    InplaceClampScalar()(x, 0) = x.clamp_(0)
    InplaceClampTensor()(x, None, y) = x.clamp_(None, y)
    InplaceCopy()(x, v) = x.copy_(v)
    InplaceDiv()(x, p) = x.div_(p)
    InplaceDivMod()(x, p, "floor") = x.div_(p).floor_()
    InplaceDivMods()(x, 0.3, "trunc") = x.div_(0.3).trunc_()
    InplaceDivs()(x, 4) = x.div_(4)
    InplaceErfinv()(p) = p.erfinv_()
    InplaceExp()(x) = x.exp_()
    InplaceFillScalar()(x, 2) = x.fill_(2)
    InplaceFillTensor()(x, s) = x.fill_(s)
    InplaceFloor()(x) = x.floor_()
    InplaceFloorDivide()(n, m) = n.floor_divide_(m)
    InplaceFloorDivides()(n, 2) = n.floor_divide_(2)
    InplaceLog()(p) = p.log_()
    InplaceMul()(x, y) = x.mul_(y)
    InplaceMuls()(x, 3) = x.mul_(3)
    InplaceRemainderTensorScalar()(n, 3) = n.remainder_(3)
    InplaceRemainderTensorTensor()(n, m) = n.remainder_(m)
    InplaceSigmoid()(x) = x.sigmoid_()
    InplaceSign()(x) = x.sign_()
    InplaceSubExt()(x, y, 2) = x.sub_(2 * y)
    InplaceSubScalar()(x, 3, 2) = x.sub_(6)
    InplaceTanh()(x) = x.tanh_()
    InplaceZero()(x) = x.zero_()

    Arange()(1, 8, 3, float32) = torch.tensor([1.0, 4, 7])
    Empty()((0, 3), int32) = torch.empty(0, 3).int()
    EmptyLike()(x[:0], int32) = torch.empty(0, 4).int()
    FillScalar()((2, 3), 4, float32) = torch.full((2, 3), 4.0)
    FillTensor()((2, 3), s) = torch.full((2, 3), 0.5)
    FullLike()(x, 4, int32) = torch.full((3, 4), 4).int()
    LinSpaceExt()(0, 1, 5) = torch.linspace(0, 1, 5)
    NewEmpty()(n, (0, 2)) = n.new_empty(0, 2)
    NewFull()(n, (2,), 7) = n.new_full((2,), 7)
    NewOnes()(n, (2,), float32) = torch.ones(2)
    NewZeros()(n, (2,)) = n.new_zeros(2)
    OneHotExt()(i, 4, s, s * 0) = F.one_hot(i, 4) * s
    OneHotExt(0)(i, -1, s, -s) = F.one_hot(i).T - s
    OnesLikeExt()(x, int32) = torch.ones(3, 4).int()
    TupleToTensor()((1, 2), float32) = torch.tensor([1.0, 2])
    ZerosLikeExt()(x, int32) = torch.zeros(3, 4).int()
    Clone()(x) = x
    Contiguous()(x.T) = x.T
    Copy()(x) = x
    ToDtype()(x, int32) = x.int()
    TypeAs()(n, x) = n.float()
    BroadcastToView()(v, (2, 4)) = v.expand(2, 4)
    Chunk()(x, 2, 1) = x.chunk(2, 1)
    ChunkView()(x, 2) = x.chunk(2)
    ConstantPadND()(x, (1, 2), 3.0) = F.pad(x, (1, 2), value=3)
    DiagExt()(v, 1) = v.diag(1)
    Diagonal(1, 1, 2)(x3) = x3.diagonal(1, 1, 2)
    DiagonalView()(x, 1) = x.diagonal(1)
    ExpandAs()(v, x) = v.expand(3, 4)
    ExpandDimsView()(x, 1) = x[:, None]
    FlattenExt()(x4, 1, 2) = x4.flatten(1, 2)
    Narrow()(x, 1, 1, 2) = x[:, 1:3]
    NarrowView()(x, 0, 1, 2) = x[1:3]
    PixelShuffle()(x4, 2) = F.pixel_shuffle(x4, 2)
    ReflectionPad1D()(x3, (1, 2)) = F.pad(x3, (1, 2), "reflect")
    ReflectionPad2D()(x4, (1, 2, 0, 1)) = F.pad(x4, (1, 2, 0, 1), "reflect")
    ReflectionPad3D()(x5, (1, 2, 0, 1, 1, 0)) = F.pad(x5, (1, 2, 0, 1, 1, 0), "reflect")
    ReplicationPad1D()(x3, (1, 2)) = F.pad(x3, (1, 2), "replicate")
    ReplicationPad2D()(x4, (1, 2, 0, 1)) = F.pad(x4, (1, 2, 0, 1), "replicate")
    ReplicationPad3D()(x5, (1, 2, 0, 1, 1, 0)) = F.pad(x5, (1, 2, 0, 1, 1, 0), "replicate")
    Repeat()(x, (2, 1, 2)) = x.repeat(2, 1, 2)
    RepeatInterleaveInt()(x, 2, 1) = x.repeat_interleave(2, 1)
    RepeatInterleaveTensor()(x, i, 0, 3) = x.repeat_interleave(i, 0)
    SelectExtView()(x, 1, 2) = x[:, 2]
    SliceExt()(x3, -1, 1, 9, 2) = x3[..., 1::2]
    SliceExtView()(x3, 1, 0, -1, 1) = x3[:, :-1]
    SplitTensor()(x, 3, 1) = x.split(3, 1)
    SplitTensorView()(x, 2) = x.split(2)
    SplitWithSize()(x, (1, 3), -1) = x.split([1, 3], -1)
    SplitWithSizeView()(x, (1, 2)) = x.split([1, 2])
    StackExt(1)([x, y]) = torch.stack([x, y], 1)
    TExt()(x) = x.T
    TransposeExtView()(x3, 0, 2) = x3.transpose(0, 2)
    TransposeView()(x3, (1, 2, 0)) = x3.permute(1, 2, 0)
    TrilExt()(x, 1) = x.tril(1)
    UnstackExtView()(x, 1) = x.unbind(1)
    View()(x, (2, -1)) = x.view(2, 6)
    ViewAs()(x, y.T) = x.view(4, 3)
    ViewDtype()(x, int32) = x.view(int32)
    GatherNdExt()(sq, ix) = sq[ix[:, 0], ix[:, 1]]
    Index()(x, (i, i)) = x[i, i]
    IndexAddExt()(x, 0, i, y, 2) = x.index_add(0, i, 2 * y)
    IndexFillScalar()(x, 1, i, 2) = x.index_fill(1, i, 2)
    IndexFillTensor()(x, 1, i, s) = x.index_fill(1, i, s)
    IndexSelect()(x, 1, i) = x[:, i]
    InnerNonZero()(b) = b.nonzero().T
    MaskedFillScalar()(x, b, 2) = x.masked_fill(b, 2)
    NonZeroExt()(b) = torch.where(b)
    Scatter()(x, 1, ix, y) = x.scatter(1, ix, y)
    Scatter()(x, 1, ix, y, 0) = x.scatter(1, ix, y)
    Scatter()(x, 1, ix, y, 1) = x.scatter_add(1, ix, y)
    ScatterAddExt()(x, 1, ix, y) = x.scatter_add(1, ix, y)
    ScatterValue()(x, 1, ix, 2.0, "multiply") = x * torch.ones(3, 4).scatter(1, ix, 2)
    Take()(x, ix) = x.take(ix)
    InplaceFillDiagonal()(x, 2) = x.fill_diagonal_(2)
    InplaceIndexAddExt()(x, 0, i, y, 2) = x.index_add_(0, i, 2 * y)
    InplaceIndexCopy()(x, 0, i, y) = x.index_copy_(0, i, y)
    InplaceIndexFillScalar()(x, 1, i, 2) = x.index_fill_(1, i, 2)
    InplaceIndexFillTensor()(x, 1, i, s) = x.index_fill_(1, i, s)
    InplaceIndexPut()(x, (i, i), u, True) = x.index_put_((i, i), u, True)
    InplaceMaskedFillScalar()(x, b, 2) = x.masked_fill_(b, 2)
    InplaceMaskedFillTensor()(x, b, s) = x.masked_fill_(b, s)
    InplaceMaskedScatter()(x, b, y) = x.masked_scatter_(b, y)
    InplacePut()(x, i, u, True) = x.put_(i, u, True)
    InplaceScatterAdd()(x, 1, ix, y) = x.scatter_add_(1, ix, y)
    InplaceScatterSrc()(x, 1, ix, y) = x.scatter_(1, ix, y)
    InplaceScatterSrcReduce()(x, 1, ix, y, "add") = x.scatter_add_(1, ix, y)
    InplaceScatterValue()(x, 1, ix, 2.0) = x.scatter_(1, ix, 2)
    InplaceScatterValueReduce()(x, 1, ix, 2.0, "add") = x.add_(torch.zeros(3, 4).scatter(1, ix, 2))

    Any()(b) = b.any()
    AnyExt()(b, 1, True) = b.any(1, True)
    ArgMaxExt()(x, 1) = x.argmax(1)
    ArgMinExt()(x) = x.argmin()
    BincountExt()(i, u, 5) = i.bincount(u, 5)
    CountNonZero()(b, 1) = b.sum(1)
    CumminExt()(x, 1) = x.cummin(1)
    CumsumExt()(n, 1, float32) = n.cumsum(1).float()
    EqualExt()(x, y) = False
    HistcExt()(x, 4, -2, 2) = x.histc(4, -2, 2)
    LogSumExp()(x, 1, True) = x.logsumexp(1, True)
    Max()(x) = x.max()
    MaxDim()(x, 1, True) = x.max(1, True)
    MeanExt()(x, 1, True) = x.mean(1, True)
    MedianDim()(x, 0) = x.median(0)
    MedianExt()(x) = x.median()
    Min()(x) = x.min()
    MinDim()(x, 1) = x.min(1)
    Nansum()(x**0.5, 1) = x.sqrt().nansum(1)
    ProdExt()(x, 1, True) = x.prod(1, True)
    Std()(x, 1, 0, True) = x.std(1, False, True)
    StdMean()(x, 1) = x.std(1), x.mean(1)
    SumExt()(n, (0,), True, float32) = n.sum(0, True).float()
    Var()(x, 1, 0, True) = x.var(1, False, True)
    VarMean()(x, 1) = x.var(1), x.mean(1)
    ArgSort()(x, 0, True) = x.argsort(0, True)
    Kthvalue()(x, 2) = x.kthvalue(2)
    SortExt()(x, 0, True) = x.sort(0, True)
    TopkExt()(x, 2, 0, False) = x.topk(2, 0, False)
    Unique2()(n, True, True, True) = n.unique(True, True, True)
    UniqueDim()(n % 2, True, True, 1) = (n % 2).unique(True, True, True, 1)
    Addbmm()(u, x3, y3, 2, 3) = 2 * u + 3 * (x3 @ y3).sum(0)
    Addmm()(y, x, sq, 2, 3) = 2 * y + 3 * x @ sq
    Addmv()(u, x, v, 2, 3) = 2 * u + 3 * x @ v
    Baddbmm()(u, x3, y3, 2, 3) = 2 * u + 3 * x3 @ y3
    BatchMatMulExt()(x3, y3) = x3 @ y3
    Dot()(v, v) = v @ v
    EinsumExt()("ij,kj->ki", [x, sq]) = sq @ x.T
    InplaceAddmm()(y, x, sq, 2, 3) = y.mul_(2).add_(3 * x @ sq)
    InplaceAddr()(x, u, v, 2, 3) = x.mul_(2).add_(3 * u.outer(v))
    LinalgQr()(sq) = torch.linalg.qr(sq)
    LinalgVectorNorm()(x, 1, 1, True) = x.abs().sum(1, True)
    MatMulExt()(x, v) = x @ v
    MatrixInverseExt()(sq) = sq.inverse()
    Mm()(x, sq) = x @ sq
    Mv()(x, v) = x @ v
    Norm()(x, 3.0, 1) = x.norm(3, 1)
    Outer()(u, v) = u.outer(v)
    TraceExt()(sq) = sq.trace()
    TriangularSolve()(x.T, sq, False) = sq.tril().inverse() @ x.T, sq
    Vdot()(z, z) = z.vdot(z)
    FFTFreq()(5, 0.5) = torch.fft.fftfreq(5, 0.5)
    FFTShift()(x, 0) = torch.fft.fftshift(x, 0)
    IFFTShift()(x) = torch.fft.ifftshift(x)
    RFFTFreq()(5) = torch.fft.rfftfreq(5)

    EluExt(0.5)(x) = F.elu(x, 0.5)
    GeluExt()(x, "tanh") = F.gelu(x, approximate="tanh")
    Hardtanh()(x, -0.5) = x.clamp(-0.5, 1)
    InplaceElu()(x, 0.5) = F.elu_(x, 0.5)
    InplaceHardtanh()(x) = x.clamp_(-1, 1)
    InplaceReLU()(x) = x.relu_()
    InplaceSiLU()(x) = F.silu(x, True)
    InplaceThreshold()(x, 0.1, 5) = F.threshold_(x, 0.1, 5)
    LeakyReLUExt()(x, 0.2) = F.leaky_relu(x, 0.2)
    LogSigmoid()(x) = F.logsigmoid(x), (-x.abs()).exp()
    MishExt()(x) = F.mish(x)
    SeLUExt()(x) = F.selu(x)
    SiLU()(x) = F.silu(x)
    SoftplusExt()(x, 2, 1) = F.softplus(x, 2, 1)
    Swiglu()(x) = F.silu(x[:, :2]) * x[:, 2:]
    Threshold()(x, 0.1, 5) = F.threshold(x, 0.1, 5)
    Col2ImExt()(x3, (3, 4), (2, 2)) = F.fold(x3, (3, 4), 2)
    Conv1DExt()(x3, w3, u, 2, 1) = F.conv1d(x3, w3, u, 2, 1)
    Conv1DPadding()(x3, w3) = F.conv1d(x3, w3)
    Conv2DExt()(x4, w4, v, 2, 1) = F.conv2d(x4, w4, v, 2, 1)
    Conv2DPadding()(x4, w4, v, 1, "same", 2) = F.conv2d(x4, w4, v, 1, "same", 2)
    Conv3DExt()(x5, w5, None, 1, 1) = F.conv3d(x5, w5, None, 1, 1)
    Conv3DPadding()(x5, w5) = F.conv3d(x5, w5)
    ConvTbc()(x3, y3, u, 1) = torch.conv_tbc(x3, y3, u, 1)
    ConvTranspose2D()(x4, w4, v, 2, 1, 1) = F.conv_transpose2d(x4, w4, v, 2, 1, 1)
    Convolution()(x4, w4, v, 2, 1, 2) = F.conv2d(x4, w4, v, 2, 1, 2)
    Convolution()(x4, w4, v, 2, 0, 1, True, 1) = F.conv_transpose2d(x4, w4, v, 2, 0, 1)
    Embedding()(ix, sq) = sq[ix]
    Im2ColExt()(x4, (2, 3), 1, 1) = F.unfold(x4, (2, 3), 1, 1)
    AdaptiveAvgPool1D()(x3, 4) = F.adaptive_avg_pool1d(x3, 4)
    AdaptiveAvgPool2DExt()(x4, (2, 4)) = F.adaptive_avg_pool2d(x4, (2, 4))
    AdaptiveAvgPool3DExt()(x5, (2, 2, 2)) = F.adaptive_avg_pool3d(x5, 2)
    AdaptiveMaxPool1D()(x3, 4) = F.adaptive_max_pool1d(x3, 4, True)
    AvgPool1D()(x3, 2) = F.avg_pool1d(x3, 2)
    AvgPool2D()(x4, 3, 2, 1) = F.avg_pool2d(x4, 3, 2, 1)
    AvgPool3DExt()(x5, 2) = F.avg_pool3d(x5, 2)
    MaxUnpool2DExt()(x[None], n[None] * 0, 2)[:, 1:] = torch.zeros(1, 5, 8)
    UpsampleBicubic2D()(x4, (7, 8)) = F.interpolate(x4, (7, 8), mode="bicubic")
    UpsampleBilinear2D()(x4, (7, 8), None, True) = F.interpolate(x4, (7, 8), None, "bilinear", True)
    UpsampleLinear1D()(x3, None, (2.0,)) = F.interpolate(x3, 12, mode="linear")
    UpsampleNearest1D()(x3, (9,)) = F.interpolate(x3, 9)
    UpsampleNearest2D()(x4, None, (2.0, 2.0)) = F.interpolate(x4, (10, 12))
    AddLayerNormV2()(x, y, v, v, 0.1, True) = (*torch.native_layer_norm(x + y, (4,), v, v, 0.1), x + y)
    AddRmsNorm()(x, y, v, 0.1)[::2] = F.rms_norm(x + y, (4,), v, 0.1), x + y
    BatchNormElemt()(x, v, v, v, v) = (x - v) * v * v + v
    BatchNormExt()(x, v, v, None, None, True) = torch.native_batch_norm(x, v, v, None, None, True, 0.1, 1e-5)
    BatchNormExt()(x, v, v, y[0], p[0])[0] = F.batch_norm(x, y[0], p[0], v, v)
    BatchNormGatherStatsWithCounts()(x, y[:1], p[:1], None, None, 0.1, 1e-5, s[None] * 6) = y[0], p[0]
    BatchNormStats()(x, 0.1) = x.mean(0), (x.var(0, False) + 0.1).rsqrt()
    GroupNorm()(x3, 2, v, v, 0.1) = torch.native_group_norm(x3, v, v, 2, 4, 6, 2, 0.1)
    LayerNormExt()(x, (4,), v, v, 0.1) = torch.native_layer_norm(x, (4,), v, v, 0.1)
    CosineEmbeddingLoss()(x, y, u.sign(), 0.1, "sum") = F.cosine_embedding_loss(x, y, u.sign(), 0.1, reduction="sum")
    IncreFlashAttention(4, "BNSD")(x4[:, :, :1], [x4], [x4]) = (x4[:, :, :1] @ x4.mT).softmax(-1) @ x4
    PromptFlashAttention(1, 0.5)(x3, x3, x3) = (0.5 * x3 @ x3.mT).softmax(-1) @ x3
    FormatCast()(x, 29) = x
    RotaryPositionEmbedding()(x4, x4 * 0, x4 * 0 + 1) = torch.cat([-x4[..., 3:], x4[..., :3]], -1)
    KLDiv()(x, p, "sum") = F.kl_div(x, p, reduction="sum")
    L1LossExt()(x, y, "none") = (x - y).abs()
    MSELossExt()(x, y) = F.mse_loss(x, y)
"""

CALLS = dict(row.strip().split(" = ") for row in _ROWS.splitlines() if row)
CALLS.update(
    (
        f"{kind}FFT{axes}()(x, None, {dim}, 'ortho')",
        f"torch.fft.{kind.lower()}fft{axes.lower()}(x, None, {dim}, 'ortho')",
    )
    for kind in ("", "I", "R", "IR", "H", "IH")
    for axes, dim in (("", 0), ("2", (1, 0)), ("N", (0,)))
)

DRAWS = {
    "BernoulliExt()(ones * 0.25, *place)": (0.25, 0.433),
    "DropoutExt()(ones, 0.2, *place)[0]": (1, 0.5),
    "InplaceBernoulliScalar()(ones, 0.25, *place)": (0.25, 0.433),
    "InplaceBernoulliTensor()(ones, ones / 4, *place)": (0.25, 0.433),
    "InplaceExponential()(ones, 2, *place)": (0.5, 0.5),
    "InplaceNormal()(ones, 2, 0.5, *place)": (2, 0.5),
    "InplaceRandom()(ones, 1, 3, *place)": (1.5, 0.5),
    "InplaceUniform()(ones, 1, 3, *place)": (2, 0.577),
    "MultinomialExt()(ones[:2], len(ones), True, *place)": (0.5, 0.5),
    "NormalFloatFloat()(2.0, 0.5, ones.shape, *place)": (2, 0.5),
    "NormalFloatTensor()(2.0, ones, *place)": (2, 1),
    "NormalTensorFloat()(ones, 0.5, *place)": (1, 0.5),
    "NormalTensorTensor()(ones, ones / 2, *place)": (1, 0.5),
    "RandExt()(ones.shape, *place)": (0.5, 0.289),
    "RandInt()(1, 3, ones.shape, *place)": (1.5, 0.5),
    "RandIntLike()(ones, 1, 3, *place)": (1.5, 0.5),
    "RandLikeExt()(ones, *place)": (0.5, 0.289),
    "Randn()(ones.shape, *place)": (0, 1),
    "RandnLike()(ones, *place)": (0, 1),
    "RandpermExt()(len(ones), *place) / len(ones)": (0.5, 0.289),
    "UniformExt()(ones, 1, 3, *place)": (2, 0.577),
}
"""The mean and the deviation of what each random operator draws."""

FUSED = """
    FusedAddTopKDiv GroupedMatmul GroupedMatmulV4 MoeComputeExpertTokens MoeFinalizeRouting MoeGatingTopKSoftmax
    MoeInitRouting MoeInitRoutingV2 MoeTokenPermute MoeTokenUnpermute
"""
"""`tests/ops/nn/test_experts.py` calls these."""

NAMES = sorted({call.partition("(")[0] for call in [*CALLS, *DRAWS, *FUSED.split(), "AdamW"]})
