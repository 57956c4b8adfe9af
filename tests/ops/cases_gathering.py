from tests.oracle import BOTH_MODES, Bug, Operator

TABLE = [
    Operator(
        "gather",
        ["ops.gather(x, i, axis)", "ops.Gather()(x, i, axis)", "x.gather(i, axis)"],
        [
            "x=floats(4, 3), i=given([[0, 3], [3, 1]], 'int32'), axis=0",
            "x=floats(2, 4, 2), i=given([2, 0], 'int64'), axis=-2",
            "x=floats(4, 3), i=given(1, 'int32'), axis=1",
            "x=ints(3), i=given([-1], 'int32'), axis=0",
            "x=ints(3, dtype='uint32'), i=given([2], 'int32'), axis=0",
        ],
        ["x=floats(3), i=floats(2), axis=0", "x=floats(3), i=ints(1, high=2), axis=1"],
    ),
    Operator(
        "gather_past_the_end",
        ["x.gather(i, 0)", "x[i]"],
        [],
        ["x=floats(3, 2), i=given([3, 1], 'int32')"],
        modes=BOTH_MODES,
    ),
    Operator(
        "gather_batches",
        ["ops.gather(x, i, axis, batch)", "ops.Gather(batch)(x, i, axis)"],
        [
            "x=floats(2, 4), i=ints(2, 3, high=4), axis=1, batch=1",
            "x=floats(2, 3, 4, 2), i=ints(2, 2, high=4), axis=2, batch=1",
        ],
        ["x=floats(2, 4), i=ints(3, 3, high=4), axis=1, batch=1"],
    ),
    Operator(
        "gather_elements",
        [
            "ops.gather_elements(x, dim, i)",
            "ops.GatherD()(x, dim, i)",
            "x.gather_elements(dim, i)",
            "x.gather(dim, i)",
            "mint.gather(x, dim, i)",
        ],
        [
            "x=floats(2, 4), dim=1, i=ints(2, 3, high=4)",
            Bug("x=floats(3, 2), dim=0, i=given([[-1, 0]], 'int64')", "2.10", "overwrites negative indices"),
        ],
    ),
    Operator(
        "index_select", ["ops.gather(x, i, 1)", "mint.index_select(x, 1, i)"], ["x=floats(2, 4), i=ints(3, high=4)"]
    ),
    Operator(
        "Embedding",
        ["nn.Embedding(4, 3, embedding_table=floats(4, 3), **kw)(i)"],
        [
            "i=ints(2, 2, low=0, high=4), kw={}",
            "i=given([0, 1], 'int64'), kw=dict(padding_idx=0)",
            "i=given([-1, 2, 4], 'int32'), kw=dict(use_one_hot=True)",
            "i=given([1], 'int32'), kw=dict(dtype=ms.float16)",
        ],
        [
            "i=ints(1, high=4), kw=dict(padding_idx=5)",
            "i=floats(2), kw={}",
            "i=given([4], 'int32'), kw={}",
            "i=ints(1, high=4), kw=dict(use_one_hot=1)",
        ],
    ),
]
