from tests.oracle import BOTH_MODES, Operator

TABLE = [
    Operator(
        "describe",
        [
            "ops.shape(x), ops.rank(x), ops.size(x), ops.numel(x), ops.dtype(x)",
            "ops.Shape()(x), ops.Rank()(x), ops.Size()(x), ops.DType()(x)",
            "x.shape, x.size, x.ndim, x.dim(), x.numel(), x.itemsize, x.nbytes, x.dtype, x.T.strides",
        ],
        ["x=ints(2, 3)", "x=given(1, 'float16')"],
    ),
    Operator(
        "cast",
        ["ops.cast(x, t)", "ops.Cast()(x, t)", "x.astype(t)", "x.to(t)", "Tensor(x, t)"],
        [
            "x=given([1.7, -1.7, 0]), t=ms.int32",
            "x=given([1.7, -1.7, 0]), t=ms.bool_",
            "x=floats(3), t=ms.float16",
            "x=given([300, -1], 'int32'), t=ms.uint8",
            "x=bools(3), t=ms.float32",
            "x=given([70000, 3], 'int64'), t=ms.uint16",
        ],
    ),
    Operator("cast_number", ["ops.cast(x, t)"], ["x=2.5, t=ms.int32", "x=2, t=ms.float16"]),
    Operator("astype", ["count(2).astype(t)"], ["t=float", "t=int", "t='float16'", "t=np.uint8", "t='bool'"], ["t='text'", "t=3"]),
    Operator("named_casts", ["x.bool(), x.int(), x.long(), x.half(), x.float()"], ["x=given([0, 2], 'int16')"]),
    Operator(
        "reshape",
        ["ops.reshape(x, shape)", "ops.Reshape()(x, shape)", "x.reshape(shape)", "x.reshape(*shape)", "x.T.view(shape)", "mint.reshape(x, shape)"],
        ["x=floats(2, 3), shape=(3, 2)", "x=floats(2, 3), shape=(-1, 1, 2)", "x=ints(2, 3), shape=(6,)"],
        ["x=floats(2, 3), shape=(4, 2)", "x=floats(2, 3), shape=(-1, -1)", "x=floats(2, 3), shape=(2.0, 3)"],
    ),
    Operator("reshape_as", ["x.reshape_as(y)", "x.view_as(y)"], ["x=floats(2, 3), y=ints(3, 2)"]),
    Operator("view_as_type", ["x.view(ms.int32)"], ["x=count(2)"]),
    Operator(
        "permute",
        ["ops.transpose(x, axes)", "ops.Transpose()(x, axes)", "ops.permute(x, axes)", "x.permute(*axes)", "x.transpose(axes)", "x.transpose(*axes)"],
        ["x=floats(2, 3, 4), axes=(2, 0, 1)", "x=floats(2, 3, 4), axes=(0, -1, 1)"],
        ["x=floats(2, 3, 4), axes=(0, 0, 1)", "x=floats(2, 3, 4), axes=(0, 1, 3)"],
    ),
    Operator(
        "transpose_two_axes",
        ["x.transpose(a, b)"],
        ["x=floats(2, 3), a=0, b=1", "x=floats(2, 3), a=1, b=0"],
        ["x=floats(2, 3, 4), a=0, b=1"],
        modes=BOTH_MODES,
    ),
    Operator("reverse_axes", ["x.T", "x.transpose()"], ["x=floats(2, 3, 4)", "x=floats(3)"]),
    Operator("t", ["x.t()"], ["x=floats(2, 3)"], ["x=floats(2, 3, 4)"]),
    Operator(
        "swapaxes",
        ["ops.swapaxes(x, a, b)", "x.swapaxes(a, b)", "mint.transpose(x, a, b)", "x.transpose(dim0=a, dim1=b)"],
        ["x=floats(2, 3, 4), a=0, b=-1"],
    ),
    Operator(
        "flatten",
        ["ops.flatten(x)", "ops.Flatten()(x)", "nn.Flatten()(x)", "x.flatten()", "x.ravel()", "ops.ravel(x)", "x.flatten('F')", "ops.flatten(x, 'F')"],
        ["x=floats(2, 3, 4)", "x=ints(2, 3)"],
    ),
    Operator("flatten_vector", ["ops.flatten(x)", "ops.Flatten()(x)", "x.flatten()"], ["x=floats(3)"]),
    Operator(
        "flatten_between",
        ["ops.flatten(x, start_dim=a, end_dim=b)", "nn.Flatten(a, b)(x)", "x.flatten(start_dim=a, end_dim=b)", "mint.flatten(x, a, b)"],
        ["x=floats(2, 3, 2, 2), a=1, b=2", "x=floats(2, 3, 2), a=-2, b=-1"],
        ["x=floats(2, 3, 2), a=2, b=1", "x=floats(2, 3), a=0, b=2"],
    ),
    Operator(
        "squeeze",
        ["ops.squeeze(x)", "ops.Squeeze()(x)", "x.squeeze()", "ops.squeeze(x, axis)", "ops.Squeeze(axis)(x)", "x.squeeze(axis)"],
        ["x=floats(1, 3, 1)", "x=floats(1, 3, 1), axis=-1", "x=floats(1, 3, 1, 1), axis=(0, 2)"],
        ["x=floats(2, 3), axis=0", "x=floats(1, 3), axis=2"],
    ),
    Operator("squeeze_long_axis", ["x.squeeze(0)"], [], ["x=floats(2, 3)"], modes=BOTH_MODES),
    Operator(
        "expand_dims",
        ["ops.expand_dims(x, axis)", "ops.ExpandDims()(x, axis)", "x.expand_dims(axis)", "ops.unsqueeze(x, axis)", "x.unsqueeze(axis)"],
        ["x=floats(2, 3), axis=1", "x=floats(2, 3), axis=-1", "x=given(1), axis=0"],
        ["x=floats(2, 3), axis=3", "x=floats(2, 3), axis=0.5"],
    ),
    Operator(
        "broadcast_to",
        ["ops.broadcast_to(x, shape)", "ops.BroadcastTo(shape)(x)", "x.broadcast_to(shape)", "x.expand_as(ops.ones(shape))"],
        ["x=floats(3), shape=(2, 3)", "x=floats(2, 1), shape=(2, 2, 3)"],
        ["x=floats(3), shape=(2, 4)"],
    ),
    Operator("broadcast_keeping", ["ops.broadcast_to(x, (-1, 3))", "x.expand(Tensor([-1, 3]))"], ["x=floats(2, 1)"]),
]
