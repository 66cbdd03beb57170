"""Level 3: matrices."""

from __future__ import annotations

from model import Choice, Family, Matrix, Option, Origin, Product, Scalar, routines
from table.terms import (
    ALPHA,
    BETA,
    BY_SIDE,
    CPU,
    DIAG,
    INNER,
    NO_M_OR_N,
    NO_N,
    REAL_ALPHA,
    REAL_BETA,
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

HALF_A = Matrix("a", rows=BY_SIDE, cols=BY_SIDE, triangle=True)
TRIANGLE = "after(trans, unit_if(diag, A))"


def rank_update(name: str, formula: str, alpha: Scalar, inputs: str) -> Family:
    hermitian, extension = name.startswith("he"), name.endswith("x")
    trans = Option("trans", Choice.HERMITIAN_OPERATION if hermitian else Choice.SYMMETRIC_OPERATION)
    factors = [Matrix(letter, rows="n", cols="k", op="trans") for letter in inputs]
    a_adjoint, last_adjoint = (f"adjoint({str(hermitian).lower()}, {letter})" for letter in ("A", inputs[-1].upper()))
    return Family(
        name,
        f"C = {formula} + beta*C, in one triangle.",
        routines(name, "CZ" if hermitian else "SDCZ"),
        [
            UPLO,
            trans,
            N,
            INNER,
            alpha,
            *factors,
            REAL_BETA if hermitian else BETA,
            Matrix("c", UPDATE, rows="n", triangle=True),
        ],
        Origin.KIN if extension else Origin.BLAS,
        idle=NO_N,
        product=Product("k", "A", last_adjoint, ("B", a_adjoint) if "2" in name else None, hermitian),
        by_hand=CPU if extension else (),
    )


def product(name: str, letters: str, matrix: str) -> Family:
    return Family(
        name,
        f"C = alpha*A*B + beta*C, or with B*A, for {matrix} A.",
        routines(name, letters),
        [SIDE, UPLO, M, N, ALPHA, HALF_A, Matrix("b"), BETA, Matrix("c", UPDATE)],
        idle=NO_M_OR_N,
        only_scales=True,
        product=Product(BY_SIDE, f"mirrored({str(name == 'hemm').lower()}, A)", "B", by_side=True),
    )


GEMM = Family(
    "gemm",
    "C = alpha*op(A)*op(B) + beta*C.",
    routines("gemm", "SDCZH"),
    [
        TRANSA,
        TRANSB,
        M,
        N,
        INNER,
        ALPHA,
        Matrix("a", cols="k", op="transa"),
        Matrix("b", rows="k", op="transb"),
        BETA,
        Matrix("c", UPDATE),
    ],
    idle=NO_M_OR_N,
    product=Product("k", "A", "B"),
)
SYRK = rank_update("syrk", "alpha*op(A)*op(A)^T", ALPHA, "a")
HERK = rank_update("herk", "alpha*op(A)*op(A)^H", REAL_ALPHA, "a")
TRSM = Family(
    "trsm",
    "B = alpha*inverse(op(A))*B, or with A on the right, for triangular A.",
    routines("trsm"),
    [SIDE, UPLO, TRANS, DIAG, M, N, ALPHA, HALF_A, Matrix("b", UPDATE)],
    idle=NO_M_OR_N,
    only_scales=True,
    product=Product(BY_SIDE, TRIANGLE, "B", by_side=True, solves=True),
)

FAMILIES = [
    GEMM,
    product("symm", "SDCZ", "symmetric"),
    product("hemm", "CZ", "Hermitian"),
    SYRK,
    HERK,
    rank_update("syr2k", "alpha*(op(A)*op(B)^T + op(B)*op(A)^T)", ALPHA, "ab"),
    rank_update("her2k", "alpha*op(A)*op(B)^H + conjg(alpha)*op(B)*op(A)^H", ALPHA, "ab"),
    rank_update("syrkx", "alpha*op(A)*op(B)^T", ALPHA, "ab"),
    rank_update("herkx", "alpha*op(A)*op(B)^H", ALPHA, "ab"),
    TRSM,
    Family(
        "trmm",
        "C = alpha*op(A)*B, or with A on the right, for triangular A. C may be B, and the legacy form has no C.",
        routines("trmm"),
        [
            SIDE,
            UPLO,
            TRANS,
            DIAG,
            M,
            N,
            ALPHA,
            HALF_A,
            Matrix("b", coincides="true"),
            Matrix("c", WRITE, coincides="true"),
        ],
        idle=NO_M_OR_N,
        only_scales=True,
        product=Product(BY_SIDE, TRIANGLE, "B", by_side=True),
        by_hand=CPU,
    ),
]
