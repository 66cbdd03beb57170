"""Level 2: a matrix and vectors."""

from __future__ import annotations

from model import Argument, Family, Matrix, Operand, Origin, Product, Routine, Size, Vector, named, routines
from table.terms import (
    ALPHA,
    BETA,
    CPU,
    DIAG,
    NO_M_OR_N,
    NO_N,
    PACKED,
    REAL_ALPHA,
    TRANS,
    UPDATE,
    UPLO,
    ZERO_ALPHA,
    K,
    M,
    N,
)

X, Y, NEW_X = Vector("x"), Vector("y"), Vector("x", UPDATE)
GENERAL_X = Vector("x", rows="trans == CUSHIM_OP_N ? n : m")
GENERAL_Y = Vector("y", UPDATE, rows="trans == CUSHIM_OP_N ? m : n")
HALF_A, NEW_HALF_A = (Matrix("a", rows="n", triangle=True), Matrix("a", UPDATE, rows="n", triangle=True))
BAND_A = Matrix("a", rows="band_rows(k, 0)")
PACKED_A, NEW_PACKED_A = Operand("ap", rows=PACKED), Operand("ap", UPDATE, rows=PACKED)


def of(name: str, letters: str) -> list[Routine]:
    return routines(name.replace("complex_", ""), letters)


def origin(name: str) -> Origin:
    """Complex symmetric routines are not in BLAS proper, nor in CBLAS."""
    return Origin.KIN if name.startswith("complex_") else Origin.BLAS


def half(a: Operand) -> str:
    """The triangle that `a` holds."""
    return "half_band(uplo, k, A)" if a is BAND_A else a.name.upper()


def hermitian(name: str) -> str:
    return str(name.startswith("h")).lower()


def product(name: str, letters: str, matrix: str, a: Operand) -> Family:
    sizes = [N, K] if a is BAND_A else [N]
    return Family(
        name,
        f"y = alpha*A*x + beta*y, for {matrix} A.",
        of(name, letters),
        [UPLO, *sizes, ALPHA, a, X, BETA, Vector("y", UPDATE)],
        origin(name),
        idle=NO_N,
        only_scales=True,
        product=Product("n", f"mirrored({hermitian(name)}, {half(a)})", "X"),
        by_hand=CPU if origin(name) is Origin.KIN else (),
    )


def triangular(name: str, matrix: str, a: Operand) -> Family:
    sizes = [N, K] if a is BAND_A else [N]
    formula = "x = op(A)*x" if name.endswith("mv") else "x = inverse(op(A))*x"
    return Family(
        name,
        f"{formula}, for {matrix} A.",
        routines(name),
        [UPLO, TRANS, DIAG, *sizes, a, NEW_X],
        idle=NO_N,
        product=Product("n", f"after(trans, unit_if(diag, {half(a)}))", "X", solves=name.endswith("sv")),
    )


def update(name: str, letters: str, formula: str, rest: list[Argument]) -> Family:
    x_row, y_row = (f"adjoint({hermitian(name)}, {vector})" for vector in "XY")
    right, second = (y_row, ("Y", x_row)) if Y in rest else (x_row, None)
    return Family(
        name,
        f"A = A + {formula}, in one triangle.",
        of(name, letters),
        [UPLO, N, *rest],
        origin(name),
        idle=NO_N,
        idle_after_scalars=ZERO_ALPHA,
        product=Product("1", "X", right, second, hermitian=name.startswith("h")),
        by_hand=CPU if origin(name) is Origin.KIN else (),
    )


def outer(name: str, formula: str, members: list[Routine]) -> Family:
    return Family(
        name,
        f"A = A + {formula}.",
        members,
        [M, N, ALPHA, Vector("x", rows="m"), Y, Matrix("a", UPDATE)],
        idle=NO_M_OR_N,
        idle_after_scalars=ZERO_ALPHA,
        product=Product("1", "X", f"adjoint({str(name == 'gerc').lower()}, Y)"),
    )


RANK_1, HERMITIAN_RANK_1 = "alpha*x*x^T", "alpha*x*x^H"
RANK_2, HERMITIAN_RANK_2 = "alpha*(x*y^T + y*x^T)", "alpha*x*y^H + conjg(alpha)*y*x^H"

GEMV = Family(
    "gemv",
    "y = alpha*op(A)*x + beta*y.",
    routines("gemv"),
    [TRANS, M, N, ALPHA, Matrix("a"), GENERAL_X, BETA, GENERAL_Y],
    idle=NO_M_OR_N,
    only_scales=True,
    product=Product(GENERAL_X.rows, "after(trans, A)", "X"),
)

FAMILIES = [
    GEMV,
    Family(
        "gbmv",
        "y = alpha*op(A)*x + beta*y, for banded A.",
        routines("gbmv"),
        [TRANS, M, N, Size("kl"), Size("ku"), ALPHA, Matrix("a", rows="band_rows(kl, ku)"), GENERAL_X, BETA, GENERAL_Y],
        idle=NO_M_OR_N,
        only_scales=True,
        product=Product(GENERAL_X.rows, "after(trans, band(kl, ku, A))", "X"),
    ),
    product("symv", "SD", "symmetric", HALF_A),
    product("complex_symv", "CZ", "symmetric", HALF_A),
    product("hemv", "CZ", "Hermitian", HALF_A),
    product("sbmv", "SD", "symmetric banded", BAND_A),
    product("hbmv", "CZ", "Hermitian banded", BAND_A),
    product("spmv", "SD", "symmetric packed", PACKED_A),
    product("hpmv", "CZ", "Hermitian packed", PACKED_A),
    triangular("trmv", "triangular", HALF_A),
    triangular("tbmv", "triangular banded", BAND_A),
    triangular("tpmv", "triangular packed", PACKED_A),
    triangular("trsv", "triangular", HALF_A),
    triangular("tbsv", "triangular banded", BAND_A),
    triangular("tpsv", "triangular packed", PACKED_A),
    outer("ger", "alpha*x*y^T", named(S="Sger", D="Dger", C="Cgeru", Z="Zgeru")),
    outer("gerc", "alpha*x*y^H", routines("gerc", "CZ")),
    update("syr", "SD", RANK_1, [ALPHA, X, NEW_HALF_A]),
    update("complex_syr", "CZ", RANK_1, [ALPHA, X, NEW_HALF_A]),
    update("her", "CZ", HERMITIAN_RANK_1, [REAL_ALPHA, X, NEW_HALF_A]),
    update("spr", "SD", RANK_1, [ALPHA, X, NEW_PACKED_A]),
    update("hpr", "CZ", HERMITIAN_RANK_1, [REAL_ALPHA, X, NEW_PACKED_A]),
    update("syr2", "SD", RANK_2, [ALPHA, X, Y, NEW_HALF_A]),
    update("complex_syr2", "CZ", RANK_2, [ALPHA, X, Y, NEW_HALF_A]),
    update("her2", "CZ", HERMITIAN_RANK_2, [ALPHA, X, Y, NEW_HALF_A]),
    update("spr2", "SD", RANK_2, [ALPHA, X, Y, NEW_PACKED_A]),
    update("hpr2", "CZ", HERMITIAN_RANK_2, [ALPHA, X, Y, NEW_PACKED_A]),
]
