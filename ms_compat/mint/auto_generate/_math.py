"""Reductions, sorting, linear algebra and Fourier transforms."""

from ms_compat import mint, ops
from ms_compat._core import declare
from ms_compat.mint.auto_generate._declaring import Table

TABLE: Table = {
    # Reductions
    "Any": lambda input: mint.any(input),
    "AnyExt": lambda input, dim, keepdim=False: mint.any(input, dim, keepdim),
    "ArgMaxExt": mint.argmax,
    "ArgMinExt": mint.argmin,
    "BincountExt": mint.bincount,
    "CountNonZero": mint.count_nonzero,
    "CumminExt": mint.cummin,
    "CumsumExt": mint.cumsum,
    "EqualExt": mint.equal,
    "HistcExt": mint.histc,
    "LogSumExp": mint.logsumexp,
    "Max": lambda input: mint.max(input),
    "MaxDim": lambda input, dim, keepdim=False: mint.max(input, dim, keepdim),
    "MeanExt": lambda input, dim=None, keepdim=False, dtype=None: mint.mean(input, dim, keepdim, dtype=dtype),
    "MedianDim": lambda input, dim=-1, keepdim=False: mint.median(input, dim, keepdim),
    "MedianExt": lambda input: mint.median(input),
    "Min": lambda input: mint.min(input),
    "MinDim": lambda input, dim, keepdim=False: mint.min(input, dim, keepdim),
    "Nansum": lambda input, dim=None, keepdim=False, dtype=None: mint.nansum(input, dim, keepdim, dtype=dtype),
    "ProdExt": lambda input, dim=None, keepdim=False, dtype=None: mint.prod(input, dim, keepdim, dtype=dtype),
    "Std": lambda input, dim=None, correction=1, keepdim=False: mint.std(
        input, dim, correction=correction, keepdim=keepdim
    ),
    "StdMean": lambda input, dim=None, correction=1, keepdim=False: mint.std_mean(
        input, dim, correction=correction, keepdim=keepdim
    ),
    "SumExt": lambda input, dim=None, keepdim=False, dtype=None: mint.sum(input, dim, keepdim, dtype=dtype),
    "Var": lambda input, dim=None, correction=1, keepdim=False: mint.var(
        input, dim, correction=correction, keepdim=keepdim
    ),
    "VarMean": lambda input, dim=None, correction=1, keepdim=False: mint.var_mean(
        input, dim, correction=correction, keepdim=keepdim
    ),
    # Sorting
    "ArgSort": mint.argsort,
    "Kthvalue": mint.kthvalue,
    "SortExt": mint.sort,
    "TopkExt": mint.topk,
    "Unique2": declare.no_effect("return_inverse return_counts", "Both are always returned")(
        lambda input, sorted=True, return_inverse=False, return_counts=False: mint.unique(input, sorted, True, True)
    ),
    "UniqueDim": declare.no_effect("return_inverse", "It is always returned")(
        lambda input, sorted, return_inverse, dim: mint.unique(input, sorted, True, True, dim)
    ),
    # Linear algebra
    "Addbmm": lambda input, batch1, batch2, beta=1, alpha=1: mint.addbmm(input, batch1, batch2, beta=beta, alpha=alpha),
    "Addmm": lambda input, mat1, mat2, beta=1, alpha=1: mint.addmm(input, mat1, mat2, beta=beta, alpha=alpha),
    "Addmv": mint.addmv,
    "Baddbmm": mint.baddbmm,
    "BatchMatMulExt": mint.bmm,
    "Dot": mint.dot,
    "EinsumExt": lambda equation, operands: mint.einsum(equation, *operands),
    "InplaceAddmm": lambda input, mat1, mat2, beta=1, alpha=1: input.addmm_(mat1, mat2, beta=beta, alpha=alpha),
    "InplaceAddr": mint.addr_,
    "LinalgQr": mint.linalg.qr,
    "LinalgVectorNorm": lambda x, ord=2, dim=None, keepdim=False, dtype=None: mint.linalg.vector_norm(
        x, ord, dim, keepdim, dtype=dtype
    ),
    "MatMulExt": mint.matmul,
    "MatrixInverseExt": lambda input: mint.inverse(input),
    "Mm": mint.mm,
    "Mv": mint.mv,
    "Norm": lambda input, p=2.0, dim=None, keepdim=False, dtype=None: mint.linalg.vector_norm(
        input, p, dim, keepdim, dtype=dtype
    ),
    "Outer": mint.outer,
    "TraceExt": mint.trace,
    "TriangularSolve": mint.triangular_solve,
    "Vdot": mint.vdot,
    # Fourier transforms
    **{
        f"{kind}FFT{axes}": getattr(ops, f"{kind}FFT{axes}".lower())
        for kind in ("", "I", "R", "IR", "H", "IH")
        for axes in ("", "2", "N")
    },
    "FFTFreq": ops.fftfreq,
    "FFTShift": ops.fftshift,
    "IFFTShift": ops.ifftshift,
    "RFFTFreq": ops.rfftfreq,
}
