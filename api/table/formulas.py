"""The elemental operations of array formulas.

Each entry gives the operation its Fortran generic, its C builder, its evaluation on both back ends and its line in
the reference. The texts are C, with `a`, `b` and `c` for the operands, and may call c/backend/formula_math.h.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Result(Enum):
    """The type of the result, given the type that the operands are promoted to."""

    SAME = "their type"
    REAL = "real, of their kind"
    LOGICAL = "logical"
    INTEGER = "integer"
    CHOSEN = "the type asked for"


@dataclass(frozen=True)
class Operation:
    """An operation takes the kinds of operand for which it has a text. Integers and logicals are held as reals.

    A `generic` of "" is not in Fortran's hands: c/formula/ builds with it.
    """

    name: str
    generic: str
    real: str = ""
    complex: str = ""
    integer: str = ""
    logical: str = ""
    result: Result = Result.SAME

    @property
    def operands(self) -> str:
        words = set(
            "".join(x if x.isalnum() or x == "_" else " " for x in f"{self.real} {self.complex} {self.logical}").split()
        )
        return "abc" if "c" in words else "ab" if "b" in words else "a"


def numeric(name: str, generic: str, real: str, on_complex: str = "", result: Result = Result.SAME) -> Operation:
    return Operation(name, generic, real, on_complex, real, result=result)


def function(name: str, has_complex: bool = False) -> Operation:
    return Operation(name, name, f"{name}(a)", f"wide_{name}(a)" if has_complex else "")


def comparison(name: str, sign: str, real: str, on_complex: str = "") -> Operation:
    return numeric(name, f"operator({sign})", real, on_complex, Result.LOGICAL)


def logic(name: str, text: str) -> Operation:
    return Operation(name, f"operator(.{name}.)", logical=text)


EQUAL = "a.re == b.re && a.im == b.im"

OPERATIONS = [
    numeric("add", "operator(+)", "a + b", "wide_of(a.re + b.re, a.im + b.im)"),
    numeric("subtract", "operator(-)", "a - b", "wide_of(a.re - b.re, a.im - b.im)"),
    numeric("negate", "operator(-)", "-a", "wide_of(-a.re, -a.im)"),
    numeric("multiply", "operator(*)", "a * b", "wide_product(false, a, b)"),
    Operation("divide", "operator(/)", "a / b", "wide_quotient(false, a, b)", "whole_quotient(a, b)"),
    Operation("power", "operator(**)", "pow(a, b)", "wide_raised(a, b)", "whole_power(a, b)"),
    comparison("equal", "==", "a == b", EQUAL),
    comparison("unequal", "/=", "a != b", f"!({EQUAL})"),
    comparison("less", "<", "is_less(a, b)"),
    comparison("at_most", "<=", "is_at_most(a, b)"),
    comparison("greater", ">", "is_less(b, a)"),
    comparison("at_least", ">=", "is_at_most(b, a)"),
    logic("and", "a != 0 && b != 0"),
    logic("or", "a != 0 || b != 0"),
    logic("eqv", "a == b"),
    logic("neqv", "a != b"),
    logic("not", "a == 0"),
    Operation("merge", "merge", "c != 0 ? a : b", "c.re != 0 ? a : b", "c != 0 ? a : b", "c != 0 ? a : b"),
    numeric("min", "min", "-larger_number(-a, -b)"),
    numeric("max", "max", "larger_number(a, b)"),
    numeric("abs", "abs", "fabs(a)", "hypot(a.re, a.im)", Result.REAL),
    Operation("sqrt", "sqrt", "sqrt(a)", "wide_root(false, a)"),
    *(function(name, has_complex=True) for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")),
    *map(function, ("log10", "asin", "acos", "atan", "asinh", "acosh", "atanh", "erf", "erfc")),
    Operation("atan2", "atan2", "atan2(a, b)"),
    Operation("hypot", "hypot", "hypot(a, b)"),
    Operation("sign", "sign", "copysign(a, b)", integer="b < 0 ? -fabs(a) : fabs(a)"),
    Operation("mod", "mod", "fmod(a, b)", integer="a - b * whole_quotient(a, b)"),
    numeric("modulo", "modulo", "floored_remainder(a, b)"),
    Operation("floor", "floor", "floor(a)", result=Result.INTEGER),
    Operation("nint", "nint", "round(a)", result=Result.INTEGER),
    numeric("int", "int", "trunc(a)", "trunc(a.re)", Result.INTEGER),
    Operation("aimag", "aimag", complex="a.im", result=Result.REAL),
    Operation("conjg", "conjg", complex="wide_of(a.re, -a.im)"),
    # The parts of real, cmplx, ** and the reductions.
    Operation("real_part", "", "a", "a.re", "a", "a", Result.CHOSEN),
    Operation("as_complex", "", "wide_of(a, 0)", "a", "wide_of(a, 0)", result=Result.CHOSEN),
    numeric("from_parts", "", "wide_of(a, b)", result=Result.CHOSEN),
    numeric("square", "", "a * a", "wide_product(false, a, a)"),
    Operation("squared_size", "", complex="a.re * a.re + a.im * a.im", result=Result.REAL),
    Operation("repeated_product", "", "wide_power(true, wide_of(a, 0), b).re", "wide_power(false, a, b.re)"),
    Operation("scaled_square", "", "scaled_square(a)", result=Result.CHOSEN),
    Operation("sum_of_squares", "", complex="sum_of_squares(a, b)"),
    Operation("first_largest", "", complex="first_largest(a, b)"),
]
# These give a complex value from any operands, or a real one from complex operands.
MAKE_COMPLEX = {"as_complex", "from_parts", "scaled_square"}
