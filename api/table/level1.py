"""Level 1: vectors."""

from dataclasses import replace

from model import BY_LETTER, Family, Kind, Length, Origin, Result, Routine, Scalar, Vector, named, routines
from table.terms import ALPHA, CPU, UPDATE, WRITE

REAL, INDEX = Kind.REAL, Kind.INDEX
N, X, Y = Length("n"), Vector("x"), Vector("y")
NEW_X, NEW_Y = Vector("x", UPDATE), Vector("y", UPDATE)
EMPTY = "n <= 0"
EMPTY_OR_BACKWARD = "n <= 0 || incx <= 0"


def reduction(name: str, summary: str, members: list[Routine], kind: Kind, idle: str = EMPTY) -> Family:
    vectors = [X, Y] if kind is Kind.ELEMENT else [X]
    origin = Origin.KIN if name == "iamin" else Origin.BLAS
    return Family(name, summary, members, [N, *vectors, Result("result", kind=kind)], origin, idle, by_hand=CPU)


def position(extreme: str, adjective: str) -> Family:
    members = [Routine(f"I{letter.lower()}{extreme}", BY_LETTER[letter]) for letter in "SDCZ"]
    summary = f"The position, from 1, of the first element with the {adjective} |re| + |im|."
    return reduction(f"i{extreme}", summary, members, INDEX, EMPTY_OR_BACKWARD)


NORMS = named(S="Snrm2", D="Dnrm2", C="Scnrm2", Z="Dznrm2")
ABSOLUTE_SUMS = named(S="Sasum", D="Dasum", C="Scasum", Z="Dzasum")
OPERATIONS = [
    reduction("dot", "The sum of x(i)*y(i).", named(S="Sdot", D="Ddot", C="Cdotu", Z="Zdotu"), Kind.ELEMENT),
    reduction("dotc", "The sum of conjg(x(i))*y(i).", routines("dotc", "CZ"), Kind.ELEMENT),
    reduction("nrm2", "The Euclidean norm of x, safe from overflow and underflow.", NORMS, REAL),
    reduction("asum", "The sum of |re| + |im| over x.", ABSOLUTE_SUMS, REAL, EMPTY_OR_BACKWARD),
    position("amax", "largest"),
    position("amin", "smallest"),
    Family(
        "axpy",
        "y = alpha*x + y.",
        routines("axpy"),
        [N, ALPHA, Vector("x", coincides="true"), Vector("y", UPDATE, coincides="true")],
        idle=EMPTY,
        idle_after_scalars="is_zero(alpha)",
        elementwise=True,
    ),
    Family("scal", "x = alpha*x.", routines("scal"), [N, ALPHA, NEW_X], idle=EMPTY_OR_BACKWARD, by_hand=CPU),
    Family(
        "real_scal",
        "x = alpha*x, for complex x and real alpha.",
        named(C="Csscal", Z="Zdscal"),
        [N, Scalar("alpha", kind=REAL), NEW_X],
        idle=EMPTY_OR_BACKWARD,
        by_hand=CPU,
    ),
    Family(
        "copy",
        "y = x.",
        routines("copy"),
        [N, Vector("x", coincides="true"), Vector("y", WRITE, coincides="true")],
        idle=EMPTY,
        only_moves=True,
        elementwise=True,
    ),
    Family(
        "swap",
        "Exchanges x and y.",
        routines("swap"),
        [N, Vector("x", UPDATE, coincides="true"), Vector("y", UPDATE, coincides="true")],
        idle=EMPTY,
        only_moves=True,
        elementwise=True,
    ),
    Family(
        "real_rot",
        "A plane rotation: (x, y) = (c*x + s*y, c*y - s*x).",
        named(S="Srot", D="Drot", C="Csrot", Z="Zdrot"),
        [N, NEW_X, NEW_Y, Scalar("c", kind=REAL), Scalar("s", kind=REAL)],
        idle=EMPTY,
        elementwise=True,
        by_hand=CPU,
    ),
    Family(
        "complex_rot",
        "A plane rotation with a complex sine: (x, y) = (c*x + s*y, c*y - conjg(s)*x).",
        routines("rot", "CZ"),
        [N, NEW_X, NEW_Y, Scalar("c", kind=REAL), Scalar("s")],
        Origin.KIN,
        idle=EMPTY,
        elementwise=True,
        by_hand=CPU,
    ),
    Family(
        "real_rotg",
        "The rotation that takes (a, b) to (r, 0). a becomes r, and b encodes c and s.",
        routines("rotg", "SD"),
        [Scalar("a", UPDATE), Scalar("b", UPDATE), Scalar("c", WRITE), Scalar("s", WRITE)],
        by_hand=CPU,
    ),
    Family(
        "complex_rotg",
        "The rotation that takes (a, b) to (r, 0). a becomes r.",
        routines("rotg", "CZ"),
        [Scalar("a", UPDATE), Scalar("b"), Scalar("c", WRITE, REAL), Scalar("s", WRITE)],
        by_hand=CPU,
    ),
    Family(
        "rotm",
        "Applies the modified Givens transformation in param to x and y.",
        routines("rotm", "SD"),
        [N, NEW_X, NEW_Y, Scalar("param", count=5)],
        idle=EMPTY,
        elementwise=True,
    ),
    Family(
        "rotmg",
        "The modified Givens transformation that zeroes the second of (sqrt(d1)*x1, sqrt(d2)*y1).",
        routines("rotmg", "SD"),
        [
            Scalar("d1", UPDATE),
            Scalar("d2", UPDATE),
            Scalar("x1", UPDATE),
            Scalar("y1"),
            Scalar("param", UPDATE, count=5),
        ],
        by_hand=CPU,
    ),
]
FAMILIES = [replace(family, as_command=True) for family in OPERATIONS]
