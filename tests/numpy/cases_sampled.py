from tests.numpy._rows import Row, each

TABLE = [
    Row(
        "diff",
        ["mnp.diff(x, *a)", "mnp.ediff1d(x, end, begin)"],
        [
            "x=floats(2, 3), a=()",
            "x=ints(4, 2), a=(2, 0)",
            "x=bools(5), a=()",
            "x=ints(2, 2), a=(1, -1, 0.5, ints(2, 1))",
            "x=ints(2), a=(0,)",
            "x=floats(2, 2), end=None, begin=None",
            "x=ints(3), end=[1.5, 2], begin=9",
        ],
        ["x=floats(2), a=(2,)", "x=floats(2), a=(-1,)", "x=floats(2), a=(1, 0, [1])"],
    ),
    Row(
        "gradient",
        ["mnp.gradient(x, *h, **k)"],
        [
            "x=[1, 2, 4, 7], h=(), k={}",
            "x=floats(2, 3), h=(2,), k={}",
            "x=floats(3, 3), h=(2, 0.5), k=dict(axis=(1, 0))",
            "x=floats(2, 3, dtype='float16'), h=(), k=dict(axis=-1)",
        ],
        [
            "x=floats(1), h=(), k={}",
            "x=floats(3), h=(1, 2), k={}",
            "x=floats(3), h=([1, 2, 3],), k={}",
            "x=floats(3), h=(), k=dict(edge_order=2)",
        ],
    ),
    Row(
        "trapz",
        ["mnp.trapz(y, x, dx, axis)"],
        [
            "y=[1, 2, 4], x=None, dx=2, axis=-1",
            "y=floats(3, 2), x=floats(3), dx=1.0, axis=0",
            "y=floats(2, 3), x=floats(2, 3, seed=1), dx=1.0, axis=1",
            "y=floats(3, dtype='float64'), x=None, dx=0.5, axis=0",
        ],
        ["y=floats(3), x=None, dx=1.0, axis=1"],
    ),
    Row(
        "unwrap",
        ["mnp.unwrap(x, *a)"],
        ["x=given([0, 1, 7, 20, 3]), a=()", "x=[[0, 4], [9, 0], [13, 1]], a=(5.0, 0)"],
        ["x=floats(2), a=('1',)"],
    ),
    Row(
        "interp",
        ["mnp.interp(x, [1, 2, 4], fp, *ends)"],
        [
            "x=[0, 1, 1.5, 3, 4, 9], fp=[3, 2, 0], ends=()",
            "x=[[0, 2], [3, 9]], fp=[3, 2, 0], ends=(-1, 7.5)",
            "x=given([1.5, 3]), fp=floats(3), ends=()",
            "x=given([1.5, 3], 'float64'), fp=[3, 2, 0], ends=()",
        ],
        ["x=[1], fp=[1, 2], ends=()"],
    ),
    Row(
        "searchsorted",
        ["mnp.searchsorted(a, v, side, order)", "mnp.digitize(v, a, right)"],
        [
            "a=[1, 2, 2, 5], v=[[0, 2], [3, 9]], side='left', order=None",
            "a=[1, 2, 2, 5], v=[2.0, nan], side='right', order=None",
            "a=[5, 1, 3], v=[2, 4], side='left', order=given([1, 2, 0], 'int32')",
            *[f"a={a}, v=[0, 1, 2.5, 3, 9], right={right}" for a in ([1, 3, 4], [4, 3, 1]) for right in (False, True)],
        ],
        ["a=[[1]], v=1, side='left', order=None", "a=[1], v=1, side='up', order=None", "a=[[1]], v=1, right=False"],
    ),
    Row(
        "bincount_of_a_length",
        ["mnp.bincount(x, w, length=n)"],
        ["x=[0, 1, 1, -3, 7], w=None, n=3", "x=given([2, 0, 2], 'int64'), w=floats(3), n=4"],
        ["x=[1.0], w=None, n=2", "x=[[1]], w=None, n=2", "x=[1], w=[1, 2], n=2"],
    ),
    Row(
        "bincount",
        ["mnp.bincount(x, minlength=n)"],
        ["x=[0, 3, 3], n=0", "x=[1], n=4"],
        reads_values="they decide the length",
    ),
    Row(
        "histogram",
        ["mnp.histogram(x, *a)", "mnp.histogram_bin_edges(x, *a[:3])"],
        [
            "x=ints(2, 5), a=()",
            "x=[1, 2, 2, 3, 9], a=([0, 2, 3],)",
            "x=[0.5, 1, 2, 5], a=(4, (0, 2))",
            "x=[2, 2], a=(2,)",
            "x=[1, 2, 4], a=(2, None, [0.5, 1, 2])",
            "x=[1, 2, 4], a=([0, 1.5, 5], None, None, True)",
        ],
        ["x=[1], a=('auto',)", "x=[1], a=(2, (3, 1))", "x=[1], a=(2, None, [1, 2])", "x=[1], a=([[1]],)"],
    ),
    Row(
        "histogramdd",
        ["mnp.histogramdd(x, *a)", "mnp.histogram2d(x[:, 0], x[:, 1], *a)"],
        ["x=ints(6, 2), a=(2,)", "x=ints(6, 2), a=([[0, 4, 9], 3], [None, (0, 6)], [1, 2, 3, 4, 5, 6], True)"],
        ["x=ints(3, 2), a=([2, 2, 2],)"],
    ),
    Row(
        "cov",
        [*each("cov corrcoef", "x, y, rows"), "mnp.cov(x, **k)"],
        [
            "x=floats(2, 4), y=None, rows=True",
            "x=ints(4, 2), y=ints(4, 1), rows=False",
            "x=[1, 2, 4], y=None, rows=False",
            "x=floats(2, 3), k=dict(bias=True, dtype=ms.float16)",
            "x=floats(2, 3), k=dict(ddof=2, fweights=[1, 2, 3])",
            "x=floats(2, 3), k=dict(fweights=[1, 2, 1], aweights=[3, 1, 2])",
        ],
        [
            "x=floats(1, 1, 2), y=None, rows=True",
            "x=floats(2), y=None, rows=1",
            "x=floats(2), k=dict(fweights=[1])",
            "x=floats(2), k=dict(fweights=[1.5, 1])",
        ],
    ),
    Row(
        "sliding",
        each("convolve correlate", "x, y, mode"),
        [
            *[
                f"x=ints({m}), y=ints({n}, seed=1), mode={mode!r}"
                for m, n in ((5, 2), (2, 5), (4, 4))
                for mode in ("full", "same", "valid")
            ],
            "x=floats(3), y=[0.5, -2.0], mode='full'",
            "x=ints(3, dtype='int64'), y=ints(2, dtype='int64'), mode='full'",
            "x=ints(3, dtype='uint32'), y=ints(2, dtype='uint32'), mode='full'",
            "x=[1.0, 2.0], y=[0.5], mode='same'",
        ],
        ["x=floats(2, 2), y=floats(2), mode='full'"],
    ),
    Row(
        "polynomials",
        [*each("polyadd polysub polymul polyval", "p, q"), *each("polyder polyint", "p, m"), "mnp.polyint(p, m, k)"],
        [
            "p=[1, 2, 3], q=[4, 5]",
            "p=[0.5, -2.0], q=floats(3)",
            "p=2, q=floats(2, dtype='float16')",
            "p=[1, 2, 3], m=1",
            "p=floats(4), m=2",
            "p=[1, 2], m=0",
            "p=[1, 2], m=2",
            "p=[1, 2], m=2, k=[3, 4]",
            "p=[1, 2], m=2, k=3",
        ],
        ["p=[[1]], q=[1]", "p=[1], m=-1"],
    ),
]
