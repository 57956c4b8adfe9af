from mindspore.scipy import linalg

from tests.oracle import Operator
from tests.oracle.cases import WrongGradient

DEFINITE = "given([[4, 1, 0.5], [1, 3, -1], [0.5, -1, 5]])"
CYCLIC = "given([[1, 9, 2], [3, 1, 7], [8, 2, 1]])"
WHOLE = "given([[4, 1], [1, 3]], 'int32')"


def row(name, spellings, samples, bad=()):
    return Operator(name, spellings, samples, bad, helpers={"linalg": linalg})


TABLE = [
    row("block_diag", ["linalg.block_diag(x, y)"], ["x=floats(2, 2), y=floats(3)"], ["x=floats(1, 1, 1), y=floats(1)"]),
    row(
        "of_a_square_matrix",
        [
            "linalg.inv(x)",
            "linalg.det(x)",
            "linalg.cholesky(x)",
            "linalg.cho_factor(x, True)",
            "linalg.lu_factor(x)",
            "linalg.eigh(x, eigvals_only=True)",
        ],
        [f"x={DEFINITE}", f"x={WHOLE}"],
        ["x=floats(2, 3)", "x=floats(2, 2, dtype='float16')"],
    ),
    row(
        "cho_solve",
        ["linalg.cho_solve(linalg.cho_factor(x, lower), y)"],
        [f"x={DEFINITE}, y=floats(3), lower=False", f"x={WHOLE}, y=floats(2, 3, dtype='float64'), lower=True"],
    ),
    row(
        "eigh",
        ["[part.abs() for part in linalg.eigh(x, **kw)]"],
        [f"x={DEFINITE}, kw={{}}", "x=given([[4, 1j], [2, 3]], 'complex64'), kw=dict(lower=False)"],
        [f"x={DEFINITE}, kw=dict(eigvals=(0, 1))", f"x={DEFINITE}, kw=dict(turbo=1)"],
    ),
    row("lu", ["linalg.lu(x)", "linalg.LU()(x)"], [f"x={CYCLIC}", "x=floats(2, 3)"]),
    row(
        "permuted_lu",
        ["(linalg.lu(x)[0].astype(x.dtype) @ linalg.lu(x)[1], linalg.lu(x)[2])", "linalg.lu(x, True)"],
        [f"x={CYCLIC}"],
    ),
    row(
        "lu_solve",
        ["ops.matrix_solve(x, y)", "linalg.lu_solve(linalg.lu_factor(x), y)"],
        [f"x={CYCLIC}, y=floats(3, 2)"],
    ),
    row("permutation", ["linalg.lu_pivots_to_permutation(p, 4)"], ["p=given([2, 2, 3], 'int32')"]),
    row(
        "solve_triangular",
        ["linalg.solve_triangular(x, y, trans, lower, unit)", "linalg.SolveTriangular(lower, unit, trans)(x, y)"],
        [
            "x=positive(3, 3), y=floats(3), trans='N', lower=False, unit=False",
            "x=positive(3, 3), y=floats(3, 2), trans='T', lower=True, unit=True",
            "x=ints(2, 2, dtype='int64'), y=ints(2, dtype='int64'), trans='C', lower=True, unit=False",
        ],
    ),
    row(
        "lstsq",
        ["linalg.lstsq(x, y, driver=driver)"],
        [
            "x=floats(4, 2), y=floats(4), driver=None",
            "x=floats(2, 4, 2), y=floats(2, 4, 3), driver='gelsd'",
            "x=floats(4, 2), y=floats(4, 1), driver='gels'",
            "x=floats(2, 3), y=floats(2, 1), driver='gelss'",
        ],
    ),
    row(
        "dct",
        ["ms.scipy.fft.dct(x, *args)", "ms.scipy.fft.idct(x, *args)"],
        [
            WrongGradient("x=floats(2, 4), args=()"),
            "x=floats(3, 2), args=(2, 5, 0, 'ortho')",
            "x=ints(4), args=(2, 3)",
            "x=given([1j, 2], 'complex64'), args=()",
        ],
        ["x=floats(3), args=(3,)", "x=floats(3), args=(2, None, -1, 'backward')"],
    ),
    row(
        "dctn",
        ["ms.scipy.fft.dctn(x, *args)", "ms.scipy.fft.idctn(x, *args)"],
        [WrongGradient("x=floats(2, 3), args=()"), WrongGradient("x=floats(2, 2, 3), args=(2, (3, 2), (0, 2))")],
    ),
]
