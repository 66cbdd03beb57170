"""What cuBLAS adds to BLAS: batches, factorisations, and operations on whole matrices."""

from __future__ import annotations

from dataclasses import replace

from model import (
    Argument,
    Batch,
    Family,
    Info,
    Kind,
    Matrix,
    Operand,
    Origin,
    PerGroup,
    Product,
    Routine,
    Scalar,
    Size,
    Use,
    Vector,
    named,
    routines,
)
from table.level2 import GEMV
from table.level3 import GEMM, TRSM
from table.terms import (
    ALPHA,
    BETA,
    COUNT,
    CPU,
    NO_M_OR_N,
    NO_N,
    PACKED,
    SIDE,
    TRANS,
    TRANSA,
    TRANSB,
    UPDATE,
    UPLO,
    WRITE,
    M,
    N,
)

CUBLAS, TABLE = Origin.CUBLAS, Batch.TABLE
SUFFIX = {Batch.TABLE: "Batched", Batch.STRIDED: "StridedBatched"}


def batched(single: Family, batch: Batch, name: str, members: list[Routine], in_single: str = "") -> Family:
    """`single` on each entry of a batch. Scalars and the arrays named `in_single` may be real(4)."""
    declared: list[Argument] = []
    for item in single.declared:
        if isinstance(item, (Scalar, Operand)) and item.name in in_single.split():
            item = replace(item, kind=Kind.SINGLE)
        declared.append(replace(item, batch=batch) if isinstance(item, Operand) else item)
    members = [replace(item, stem=item.stem + SUFFIX[batch]) for item in members]
    return Family(
        f"{name}_{'strided_' if batch is Batch.STRIDED else ''}batched",
        f"For each of `count` entries: {single.summary}",
        members,
        [*declared, COUNT],
        CUBLAS,
        idle=f"{single.idle} || count == 0",
        product=None if in_single else single.product,
        cpu_runs=single.name,
        inner=single.product.inner if single.product and not single.product.solves else "0",
    )


def lapack(name: str, summary: str, declared: list[Argument], idle: str, *limits: tuple[str, str]) -> Family:
    return Family(
        f"{name}_batched",
        f"For each of `count` entries: {summary}",
        routines(f"{name}Batched"),
        [*declared, COUNT],
        CUBLAS,
        idle=f"{idle} || count == 0",
        limits=limits,
        has_route=True,
        by_hand=CPU,
        narrow=True,
    )


def square(name: str, use: Use = Use.READ, coincides: str = "") -> Matrix:
    return Matrix(name, use, rows="n", batch=TABLE, coincides=coincides)


def pivots(use: Use = Use.READ) -> Operand:
    return Operand("pivots", use, Kind.INT, cols="count", optional=True)


def integers(*names: str) -> list[Argument]:
    return [PerGroup(name, kind=Kind.INDEX) for name in names]


def group_table(name: str, use: Use = Use.READ) -> list[Argument]:
    return [Operand(name, use, rows="the group's rows", cols="its columns", batch=TABLE), *integers(f"ld{name}")]


INFOS = Operand("infos", WRITE, Kind.INT, rows="count")
NRHS = Size("nrhs")
GEMM_BATCHES = [batched(GEMM, batch, "gemm", GEMM.routines) for batch in SUFFIX]
GROUPED = Family(
    "gemm_grouped_batched",
    "Batched gemm in groups. Each group has its own options, sizes and scalars, in host arrays.",
    routines("gemmGroupedBatched", "SD"),
    [
        PerGroup("transa", kind=Kind.INDEX, of_options=True),
        PerGroup("transb", kind=Kind.INDEX, of_options=True),
        *integers("m", "n", "k"),
        PerGroup("alpha"),
        *group_table("a"),
        *group_table("b"),
        PerGroup("beta"),
        *group_table("c", UPDATE),
        Size("groups"),
        *integers("sizes"),
    ],
    CUBLAS,
    by_hand=("core", "cuda", "cpu"),
)

FAMILIES = [
    replace(
        GEMM,
        name="gemm3m",
        summary="gemm with three real products for each complex one.",
        routines=routines("gemm3m", "CZ"),
        origin=CUBLAS,
        cpu_runs="gemm",
    ),
    Family(
        "geam",
        "C = alpha*op(A) + beta*op(B). C may be an input that is not transposed.",
        routines("geam"),
        [
            TRANSA,
            TRANSB,
            M,
            N,
            ALPHA,
            Matrix("a", op="transa", unless_zero="alpha", coincides="transa == CUSHIM_OP_N"),
            BETA,
            Matrix("b", op="transb", unless_zero="beta", coincides="transb == CUSHIM_OP_N"),
            Matrix("c", WRITE, coincides="true"),
        ],
        CUBLAS,
        idle=NO_M_OR_N,
        product=Product("1", "A", second=("B", "")),
        by_hand=CPU,
    ),
    Family(
        "dgmm",
        "C = diag(x)*A, or A*diag(x). C may be A.",
        routines("dgmm"),
        [
            SIDE,
            M,
            N,
            Matrix("a", coincides="true"),
            Vector("x", rows="side == CUSHIM_SIDE_LEFT ? m : n"),
            Matrix("c", WRITE, coincides="true"),
        ],
        CUBLAS,
        idle=NO_M_OR_N,
        product=Product("side == CUSHIM_SIDE_LEFT ? m : n", "diagonal(X)", "A", by_side=True),
        by_hand=CPU,
    ),
    Family(
        "tpttr",
        "Unpacks a triangle.",
        routines("tpttr"),
        [UPLO, N, Operand("ap", rows=PACKED), Matrix("a", WRITE, rows="n", triangle=True)],
        CUBLAS,
        idle=NO_N,
        product=Product("1", "AP"),
        by_hand=CPU,
        narrow=True,
    ),
    Family(
        "trttp",
        "Packs a triangle.",
        routines("trttp"),
        [UPLO, N, Matrix("a", rows="n", triangle=True), Operand("ap", WRITE, rows=PACKED)],
        CUBLAS,
        idle=NO_N,
        product=Product("1", "A"),
        by_hand=CPU,
        narrow=True,
    ),
    *GEMM_BATCHES,
    *(batched(GEMM, batch, "gemm3m", routines("gemm3m", "C")) for batch in SUFFIX),
    GROUPED,
    *(batched(GEMV, batch, "gemv", GEMV.routines) for batch in SUFFIX),
    *(batched(GEMV, batch, "half_gemv", named(H="HSHgemv", T="TSTgemv"), "alpha beta") for batch in SUFFIX),
    *(batched(GEMV, batch, "half_to_single_gemv", named(H="HSSgemv", T="TSSgemv"), "alpha beta y") for batch in SUFFIX),
    batched(TRSM, TABLE, "trsm", TRSM.routines),
    lapack(
        "getrf",
        "the LU factors of A, with no pivoting if `pivots` is null.",
        [N, square("a", UPDATE), pivots(WRITE), INFOS],
        NO_N,
    ),
    lapack(
        "getrs",
        "B = inverse(op(A))*B, from getrf's factors.",
        [TRANS, N, NRHS, square("a"), pivots(), Matrix("b", UPDATE, rows="n", cols="nrhs", batch=TABLE), Info("info")],
        "n == 0 || nrhs == 0",
    ),
    lapack(
        "getri", "C = inverse(A), from getrf's factors.", [N, square("a"), pivots(), square("c", WRITE), INFOS], NO_N
    ),
    lapack(
        "matinv",
        "C = inverse(A). C may be A.",
        [N, square("a", coincides="true"), square("c", WRITE, coincides="true"), INFOS],
        NO_N,
        ("n <= 32", "n is above 32; use getrfBatched and getriBatched"),
    ),
    lapack(
        "geqrf",
        "the QR factors of A, as reflectors and their scales.",
        [
            M,
            N,
            Matrix("a", UPDATE, batch=TABLE),
            Operand("tau", WRITE, rows="smaller(m, n)", batch=TABLE),
            Info("info"),
        ],
        NO_M_OR_N,
    ),
    lapack(
        "gels",
        "the X that minimises the norm of A*X - C. It replaces the top of C, and QR factors replace A.",
        [
            TRANS,
            M,
            N,
            NRHS,
            Matrix("a", UPDATE, batch=TABLE),
            Matrix("c", UPDATE, cols="nrhs", batch=TABLE),
            Info("info"),
            replace(INFOS, optional=True),
        ],
        "n == 0 || nrhs == 0",
        ("trans == CUSHIM_OP_N", "trans is not CUBLAS_OP_N; transpose A with geam first"),
        ("m >= n", "m is less than n, and cuBLAS solves only overdetermined systems"),
    ),
]
