from tests.numpy._rows import Row, each

TABLE = [
    Row(
        "plain",
        each(
            "sum mean amax amin max min ptp count_nonzero sometrue nansum nanmean nanmax nanmin",
            "x, axis, keepdims=keep",
        ),
        [
            "x=floats(2, 3), axis=None, keep=False",
            "x=ints(2, 3), axis=-1, keep=True",
            "x=count(2, 3, 2, dtype='float16'), axis=(0, 2), keep=False",
        ],
        ["x=floats(2), axis=1, keep=False"],
    ),
    Row(
        "sum_and_mean",
        [
            *each("sum mean", "x"),
            *each("sum mean", "x, 0"),
            *each("sum mean nansum nanmean nanmax cumsum cumprod", "y, dtype=t"),
            "mnp.sum(y, initial=v)",
            "mnp.sum(z)",
            *each("sum mean", "empty, 0"),
            "mnp.mean(empty)",  # MindSpore's sum of all is not 0
        ],
        [
            "x=[[1, 2], [4, 4]]",
            "x=floats(2, dtype='float64')",
            "empty=floats(2, 0)",
            "y=ints(3), t=ms.float32",
            "y=floats(3), t=ms.float16",
            "y=floats(3), v=2",
            "z=bools(5)",
            "z=floats()",
            "z=2.5",
        ],
    ),
    Row(
        "extremes",
        [*each("amax amin", "x, axis, initial=v, where=w"), *each("argmax argmin", "x, axis")],
        [
            "x=floats(2, 3), axis=1, v=0.25, w=True",
            "x=ints(2, 3), axis=0, v=4, w=given([1, 0, 1], 'bool')",
            "x=floats(2, 3), axis=None",
            "x=[[1, 3, 3], [2, 0, 0]], axis=-1",
        ],
        [
            "x=floats(2), axis=0, v=None, w=bools(2)",
            "x=floats(0), axis=0, v=None, w=True",
            "x=floats(2), axis=0, v=ints(2), w=True",
        ],
    ),
    Row(
        "spread",
        [*each("var std nanvar nanstd", "x, axis, ddof=ddof, keepdims=keep")],
        [
            "x=floats(2, 3), axis=None, ddof=0, keep=False",
            "x=floats(2, 3, dtype='float16'), axis=-1, ddof=1, keep=True",
        ],
    ),
    Row(
        "with_nan",
        each("nansum nanmean nanvar nanstd nanmax nanmin nancumsum", "Tensor(x), axis"),
        ["x=[[1, nan, 4], [nan, 2, 3], [5, 7, -1]], axis=0", "x=[[1, nan, 4], [nan, 2, 3]], axis=None"],
    ),
    Row(
        "running",
        each("cumsum cumprod", "x, axis"),
        [
            "x=floats(2, 3), axis=None",
            "x=ints(2, 3, dtype='uint8'), axis=-1",
            "x=bools(3), axis=0",
            "x=ints(3, dtype='int64'), axis=0",
        ],
        ["x=floats(2), axis=1"],
    ),
    Row(
        "average",
        ["mnp.average(x, axis, w)", "mnp.average(x, axis, w, True)"],
        [
            "x=floats(2, 3), axis=None, w=None",
            "x=floats(2, 3), axis=1, w=None",
            "x=floats(2, 3), axis=-1, w=positive(3)",
            "x=ints(2, 3), axis=(0, 1), w=ints(2, 3, seed=1)",
            "x=ints(2, 3), axis=0, w=positive(2, 3)",
        ],
        ["x=floats(2, 3), axis=None, w=floats(3)"],
    ),
    Row(
        "norm",
        ["mnp.norm(x)", "mnp.norm(x, p, axis, keep)"],
        [
            "x=floats(2, 3, 2)",
            "x=ints(3)",
            "x=given([3, -4], 'float16')",
            "x=floats()",
            "x=[3.0, 4.0]",
            *[f"x=floats(2, 3), p={p}, axis=-1, keep=False" for p in ("None", 0, 1, 3, -1.5, "inf", "-inf")],
            *[f"x=floats(2, 3, 2), p={p}, axis=(2, 1), keep=False" for p in ("'fro'", 1, -1, "inf", "-inf")],
            "x=floats(2, 3), p=None, axis=None, keep=True",
            "x=floats(2, 3), p=1, axis=None, keep=True",
            "x=ints(2, 3, dtype='uint32'), p=inf, axis=None, keep=False",
            "x=floats(2, 3, dtype='float16'), p=None, axis=(0, 1), keep=False",
        ],
        [
            "x=floats(2), p='fro', axis=0, keep=False",
            "x=floats(2, 2), p=2, axis=None, keep=False",
            "x=floats(2, 2), p=3, axis=None, keep=False",
            "x=floats(2, 2, 2), p=1, axis=None, keep=False",
        ],
    ),
    Row(
        "products",
        [
            *each("dot inner outer kron matmul", "x, y"),
            *each("dot inner kron", "x, v"),
            "mnp.matmul(x, y, t)",
            "mnp.tensordot(x, y, axes)",
        ],
        [
            "x=floats(2, 2), y=floats(3, 2, 2)",
            "x=ints(3), y=ints(3, seed=1)",
            "x=floats(2, 3), y=floats(3)",
            "x=floats(2), v=floats()",
            "x=floats(1, 2), y=floats(2, 1), t=ms.float16",
            "x=floats(2, 3), y=floats(2, 3, 1), axes=2",
            "x=floats(2, 3), y=floats(3, 2), axes=([1, 0], [0, 1])",
            "x=floats(2), y=floats(3), axes=0",
        ],
        ["x=floats(2), y=floats(3)"],
    ),
    Row(
        "chains",
        ["mnp.multi_dot([x, y, z])", "mnp.multi_dot(x)", "mnp.matrix_power(x, n)"],
        [
            "x=floats(2), y=floats(2, 3), z=floats(3, 2)",
            "x=ints(1, 2), y=ints(2, 3), z=ints(3)",
            "x=floats(2, 2, 2), n=3",
            "x=ints(2, 2), n=0",
            "x=[[1, 1], [1, 0]], n=5",
        ],
        ["x=[[1]]", "x=floats(2, 3), n=2", "x=floats(2, 2), n=-1", "x=floats(2, 2), n=1.0"],
    ),
    Row(
        "cross",
        ["mnp.cross(x, y, **k)"],
        [
            "x=floats(2, 3), y=floats(3), k={}",
            "x=[1, 2], y=[3, 5, 7], k={}",
            "x=floats(3, 2), y=ints(2), k={}",
            "x=floats(3, 2), y=floats(3, 2, seed=1), k=dict(axis=0)",
            "x=floats(3, 2), y=floats(2, 2), k=dict(axisa=0, axisc=0)",
        ],
        ["x=floats(4), y=floats(4), k={}"],
    ),
]
