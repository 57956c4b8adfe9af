"""Which classes have a function, and which of the classes in `ops` have an instance."""

_FUNCTIONS = """
    acos_ext=AcosExt acosh_ext=AcoshExt adaptive_avg_pool3d_ext=AdaptiveAvgPool3DExt add_ext=AddExt
    add_layernorm_v2=AddLayerNormV2 add_scalar=AddScalar argmax_ext=ArgMaxExt argmin_ext=ArgMinExt argsort_ext=ArgSort
    asin_ext=AsinExt asinh_ext=AsinhExt atan2_ext=Atan2Ext atan_ext=AtanExt avg_pool1d_ext=AvgPool1D
    batch_norm_elemt=BatchNormElemt batch_norm_gather_stats_with_counts=BatchNormGatherStatsWithCounts
    batch_norm_stats=BatchNormStats bincount_ext=BincountExt bmm_ext=BatchMatMulExt broadcast_to_view=BroadcastToView
    clamp_scalar=ClampScalar clamp_tensor=ClampTensor clone=Clone contiguous=Contiguous conv_tbc=ConvTbc
    convolution=Convolution copy=Copy cummin_ext=CumminExt cumsum_ext=CumsumExt diag_ext=DiagExt div_scalar_=InplaceDivs
    div_tensor_=InplaceDiv divmod_scalar_=InplaceDivMods divmod_tensor_=InplaceDivMod divs=Divs elu_ext=EluExt
    eq_scalar=EqScalar expand_dims_view=ExpandDimsView fill_diagonal_=InplaceFillDiagonal flatten_ext=FlattenExt
    floor_=InplaceFloor floor_div_scalar=FloorDivScalar fold_ext=Col2ImExt frac_ext=Frac gather_nd_ext=GatherNdExt
    histc_ext=HistcExt index=Index index_fill_scalar=IndexFillScalar index_fill_tensor=IndexFillTensor
    index_put_=InplaceIndexPut index_select_ext=IndexSelect inplace_add_ext=InplaceAddExt inplace_addr=InplaceAddr
    inplace_adds_ext=InplaceAddsExt inplace_bernoulli_scalar=InplaceBernoulliScalar
    inplace_bernoulli_tensor=InplaceBernoulliTensor inplace_clamp_scalar=InplaceClampScalar
    inplace_clamp_tensor=InplaceClampTensor inplace_copy=InplaceCopy inplace_elu=InplaceElu
    inplace_fill_scalar=InplaceFillScalar inplace_fill_tensor=InplaceFillTensor inplace_hardtanh=InplaceHardtanh
    inplace_mul=InplaceMul inplace_muls=InplaceMuls inplace_scatter_add=InplaceScatterAdd inplace_sign=InplaceSign
    inplace_silu=InplaceSiLU inplace_threshold=InplaceThreshold isneginf_ext=IsNegInf kthvalue=Kthvalue
    l1_loss_ext=L1LossExt leaky_relu_ext=LeakyReLUExt less_scalar=LessScalar linalg_qr=LinalgQr log10_ext=Log10
    log2_ext=Log2 logaddexp_ext=LogAddExp logsumexp_ext=LogSumExp masked_fill_scalar_=InplaceMaskedFillScalar
    masked_fill_tensor_=InplaceMaskedFillTensor matmul_ext=MatMulExt matrix_inverse_ext=MatrixInverseExt max_=Max
    max_unpool2d_ext=MaxUnpool2DExt mean_ext=MeanExt min_=Min mish_ext=MishExt mm_ext=Mm mse_loss_ext=MSELossExt
    muls=Muls outer_ext=Outer prod_ext=ProdExt select_v2=SelectV2 selu_ext=SeLUExt sort_ext=SortExt stack_ext=StackExt
    sub_ext=SubExt sub_scalar=SubScalar sub_scalar_=InplaceSubScalar sub_tensor_=InplaceSubExt sum_ext=SumExt t_ext=TExt
    topk_ext=TopkExt trace_ext=TraceExt transpose_ext_view=TransposeExtView transpose_view=TransposeView
    triangular_solve=TriangularSolve tril_ext=TrilExt tuple_to_tensor=TupleToTensor type_as=TypeAs unfold_ext=Im2ColExt
    vdot=Vdot view=View view_dtype=ViewDtype
"""

FUNCTIONS = dict(pair.split("=") for pair in _FUNCTIONS.split())

OLDER_CLASSES = """
    ACos Abs Acosh Add AddN Addcdiv Addcmul Angle Asin Asinh Assign AssignAdd AssignSub Atan Atan2 Atanh Betainc Cast
    Ceil Complex Conj Cos Cosh Dense Diag Div Equal Erf Erfc Erfinv Exp ExpandDims Expm1 Eye FastGeLU Flatten Floor
    FloorDiv FloorMod GatherD GatherNd Gcd GeLU Geqrf Greater GreaterEqual HSigmoid HSwish Identity IsFinite IsInf
    LeftShift Lerp LerpScalar Less LessEqual LinSpace Log Log1p LogMatrixDeterminant LogSoftmaxExt LogicalAnd LogicalNot
    LogicalOr LogicalXor MaskedFill MaskedScatter MaskedSelect MatrixDeterminant MatrixExp Maximum Minimum Mul
    NPUClearFloatStatusV2 NPUGetFloatStatusV2 Neg NextAfter NonZero NotEqual Ones OnesLike PReLU Polar Pow ReLU ReLU6
    Real RealDiv Reciprocal Reshape
    ReshapeAndCache RightShift Round Rsqrt ScalarCast ScatterNd Select Sigmoid Sign Sin Sinc Sinh Slice
    Sqrt Square Sub Tan Tanh TensorScatterAdd TensorShape Trace Transpose Trunc UnsortedSegmentSum UpsampleNearest3D
    Xlogy Zeros ZerosLike
"""
