"""The vocabulary of the routine table."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Type:
    """An element type, as each language spells it."""

    tag: str
    c: str
    fortran: str
    prose: str

    @property
    def is_complex(self) -> bool:
        return "complex" in self.c


R4 = Type("TYPE_R4", "float", "real(c_float)", "real(4)")
R8 = Type("TYPE_R8", "double", "real(c_double)", "real(8)")
C4 = Type("TYPE_C4", "cushim_float_complex", "complex(c_float_complex)", "complex(4)")
C8 = Type("TYPE_C8", "cushim_double_complex", "complex(c_double_complex)", "complex(8)")
INDEX = Type("TYPE_INTEGER", "int64_t", "integer(c_int)", "integer")
REAL_PART = {R4: R4, R8: R8, C4: R4, C8: R8}
BY_LETTER = {"S": R4, "D": R8, "C": C4, "Z": C8}


class Kind(Enum):
    """An argument's type, relative to the routine's precision."""

    ELEMENT = "target.type"
    REAL = "real_type(target.type)"
    INDEX = "TYPE_INTEGER"


class Use(Enum):
    READ = "read"
    WRITE = "written"
    UPDATE = "updated"


@dataclass(frozen=True)
class Argument:
    name: str


@dataclass(frozen=True)
class Length(Argument):
    """The n of Level 1, where a negative value means 0."""


@dataclass(frozen=True)
class Size(Argument):
    """Refused if negative. Counts as 0 when the scalar `unless_zero` is 0."""

    unless_zero: str = ""


@dataclass(frozen=True)
class Step(Argument):
    """An increment or leading dimension. Its array brings it along."""


@dataclass(frozen=True)
class Operation(Argument):
    """No transpose, transpose or conjugate transpose."""


@dataclass(frozen=True)
class Data(Argument):
    use: Use = Use.READ
    kind: Kind = Kind.ELEMENT


@dataclass(frozen=True)
class Scalar(Data):
    """`count` adjacent values, on the host or the device."""

    count: int = 1


@dataclass(frozen=True)
class Result(Data):
    """The value of a reduction. The legacy form returns it."""

    use: Use = Use.WRITE


@dataclass(frozen=True)
class Operand(Data):
    """A device array. Two that `may_coincide` can be the very same elements."""

    may_coincide: bool = False

    @property
    def step(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Vector(Operand):
    length: str = "n"

    @property
    def step(self) -> str:
        return f"inc{self.name}"


@dataclass(frozen=True)
class Matrix(Operand):
    """`rows` by `cols` after the operation `op`, if it has one."""

    rows: str = "m"
    cols: str = "n"
    op: str = ""

    @property
    def step(self) -> str:
        return f"ld{self.name}"


@dataclass(frozen=True)
class Routine:
    """One precision of a family. `stem` is cuBLAS's name without the prefix."""

    stem: str
    type: Type

    @property
    def cublas_name(self) -> str:
        return f"cublas{self.stem}"

    @property
    def snake_name(self) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", self.stem).lower()

    def type_of(self, data: Data) -> Type:
        if data.kind is Kind.INDEX:
            return INDEX
        return REAL_PART[self.type] if data.kind is Kind.REAL else self.type


def routines(stem: str, letters: str = "SDCZ") -> list[Routine]:
    """Routines named by the precision's letter and one stem."""
    return [Routine(letter + stem, BY_LETTER[letter]) for letter in letters]


def named(**stems: str) -> list[Routine]:
    """Routines with irregular names, by the precision's letter."""
    return [Routine(stem, BY_LETTER[letter]) for letter, stem in stems.items()]


@dataclass(frozen=True)
class Family:
    """One operation in all its precisions.

    `idle` and `idle_after_scalars` are C conditions under which reference BLAS does nothing.
    An `elementwise` family may be run in pieces. `by_hand` names the back ends whose code for
    it is not generated.
    """

    name: str
    summary: str
    routines: list[Routine]
    declared: list[Argument]
    idle: str = ""
    idle_after_scalars: str = ""
    elementwise: bool = False
    by_hand: tuple[str, ...] = ()

    @property
    def arguments(self) -> list[Argument]:
        """In cuBLAS's order, each array followed by its step."""
        expanded: list[Argument] = []
        for argument in self.declared:
            expanded.append(argument)
            if isinstance(argument, Operand):
                expanded.append(Step(argument.step))
        return expanded

    @property
    def operands(self) -> list[Operand]:
        return [argument for argument in self.declared if isinstance(argument, Operand)]

    @property
    def result(self) -> Result | None:
        return next((item for item in self.declared if isinstance(item, Result)), None)
