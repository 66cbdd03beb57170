"""The vocabulary of the routine table. Extents and conditions are C, in the arguments' names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Type:
    """An element type, as each language spells it."""

    tag: str
    c: str
    fortran: str
    prose: str


R4 = Type("TYPE_R4", "float", "real(c_float)", "real(4)")
R8 = Type("TYPE_R8", "double", "real(c_double)", "real(8)")
C4 = Type("TYPE_C4", "cushim_float_complex", "complex(c_float_complex)", "complex(4)")
C8 = Type("TYPE_C8", "cushim_double_complex", "complex(c_double_complex)", "complex(8)")
HALF = Type("TYPE_HALF", "cushim_half", "type(*)", "half")
BFLOAT = Type("TYPE_BFLOAT", "cushim_bfloat16", "type(*)", "bfloat16")
INT32 = Type("TYPE_INT32", "int", "integer(c_int)", "integer(4)")
BYTE = Type("TYPE_INT8", "void", "type(*)", "byte")
INDEX = Type("TYPE_INTEGER", "int64_t", "type(*)", "integer")
ANY = Type("TYPE_OTHER", "void", "type(*)", "the types that its arguments name")
STANDARD = (R4, R8, C4, C8)
BY_LETTER = {"S": R4, "D": R8, "C": C4, "Z": C8, "H": HALF, "T": BFLOAT, "X": ANY}


@dataclass(frozen=True)
class Library:
    """One of NVIDIA's libraries. c/cuda/vendor_handle.c makes its handles, and knows it by `tag`."""

    prefix: str  # of its routines' names
    header: str
    not_supported: str  # its status for a type that a family lacks
    has_64_bit_forms: bool = False

    @property
    def tag(self) -> str:
        return f"LIBRARY_{self.prefix.upper()}"


CUBLAS_LIBRARY = Library("cublas", "<cublas_v2.h>", "CUBLAS_STATUS_NOT_SUPPORTED", has_64_bit_forms=True)


class Kind(Enum):
    """An argument's type in C, given the routine's."""

    ELEMENT = "{}"
    REAL = "real_type({})"
    SINGLE = R4.tag
    INT = INT32.tag
    INDEX = INDEX.tag
    BYTE = BYTE.tag


class Use(Enum):
    READ = "read"
    WRITE = "written"
    UPDATE = "updated"


class Choice(Enum):
    """A kind of option, and its C type. c/base/blas_option.c has its values."""

    OPERATION = "cushim_operation", "NTC"
    SYMMETRIC_OPERATION = "cushim_operation", "NT"
    HERMITIAN_OPERATION = "cushim_operation", "NC"
    FILL = "cushim_fill_mode", "LU"
    SIDE = "cushim_side_mode", "LR"
    DIAGONAL = "cushim_diag_type", "NU"
    DATA_TYPE = "cushim_data_type", ""
    COMPUTE_TYPE = "cushim_compute_type", ""
    ALGORITHM = "cushim_gemm_algo", ""


class Batch(Enum):
    NONE = ""
    STRIDED = "a strided batch, each "
    TABLE = "a table of addresses, each of "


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
    """An increment, leading dimension or stride. Its array brings it along."""


@dataclass(frozen=True)
class Option(Argument):
    choice: Choice = Choice.OPERATION


@dataclass(frozen=True)
class Data(Argument):
    """`typed_by` gives its type at run time. With `own_type`, an argument after it does."""

    use: Use = Use.READ
    kind: Kind = Kind.ELEMENT
    typed_by: str = ""
    own_type: bool = False

    def type_in_c(self, routine_type: str) -> str:
        named = f"named_type({self.name}type)" if self.own_type else self.typed_by
        return named or self.kind.value.format(routine_type)


@dataclass(frozen=True)
class Scalar(Data):
    """`count` adjacent values, on the host or the device."""

    count: int = 1


@dataclass(frozen=True)
class Result(Data):
    """The value of a reduction. The legacy form returns it."""

    use: Use = Use.WRITE


@dataclass(frozen=True)
class Info(Data):
    """A host integer that becomes 0. Bad arguments are refused before cuBLAS could set it."""

    use: Use = Use.WRITE
    kind: Kind = Kind.INT


@dataclass(frozen=True)
class DeviceInfo(Data):
    """An integer that the routine writes on the device, as a solver does. It becomes 0 if there is nothing to do.

    The caller may keep it on the host, and the call then waits for it.
    """

    use: Use = Use.WRITE
    kind: Kind = Kind.INT


@dataclass(frozen=True)
class PerGroup(Data):
    """A host array with one value for each group: of options, if `of_options`."""

    of_options: bool = False


@dataclass(frozen=True)
class Operand(Data):
    """A device array of `rows` by `cols`, with no gaps. It is not read if `unless_zero` is 0.

    Where the condition `only_if` on the options fails, it is neither checked nor touched, and may be null.
    Two arrays can be the very same elements where `coincides` holds for both.
    """

    rows: str = "n"
    cols: str = "1"
    batch: Batch = Batch.NONE
    optional: bool = False
    unless_zero: str = ""
    only_if: str = ""
    coincides: str = ""

    @property
    def step(self) -> str:
        return ""

    @property
    def stride(self) -> str:
        return f"stride{self.name}" if self.batch is Batch.STRIDED else ""

    @property
    def shape(self) -> tuple[str, str]:
        return self.rows, self.cols


@dataclass(frozen=True)
class Workspace(Operand):
    """Device memory of any Fortran type, which the routine overwrites. The size `rows` must reach `at_least`."""

    use: Use = Use.WRITE
    rows: str = "lwork"
    at_least: str = ""


@dataclass(frozen=True)
class Vector(Operand):
    @property
    def step(self) -> str:
        return f"inc{self.name}"


@dataclass(frozen=True)
class Matrix(Operand):
    """Its size is that after the operation `op`. Of a `triangle`, only half is touched."""

    rows: str = "m"
    cols: str = "n"
    op: str = ""
    triangle: bool = False

    @property
    def step(self) -> str:
        return f"ld{self.name}"

    @property
    def shape(self) -> tuple[str, str]:
        if not self.op:
            return self.rows, self.cols
        plain = f"{self.op} == CUSHIM_OP_N"
        return f"{plain} ? {self.rows} : {self.cols}", f"{plain} ? {self.cols} : {self.rows}"


@dataclass(frozen=True)
class Routine:
    """One precision of a family. `stem` is its library's name for it, without the prefix."""

    stem: str
    type: Type
    library: Library = CUBLAS_LIBRARY

    @property
    def vendor_name(self) -> str:
        return self.library.prefix + self.stem

    @property
    def snake_name(self) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", self.stem).lower()

    def type_of(self, data: Data) -> Type:
        if data.typed_by or data.own_type:
            return ANY
        real = {C4: R4, C8: R8}.get(self.type, self.type)
        fixed = {Kind.REAL: real, Kind.SINGLE: R4, Kind.INT: INT32, Kind.INDEX: INDEX, Kind.BYTE: BYTE}
        return fixed.get(data.kind, self.type)


def routines(stem: str, letters: str = "SDCZ", library: Library = CUBLAS_LIBRARY) -> list[Routine]:
    """Routines named by the precision's letter and one stem."""
    return [Routine(letter + stem, BY_LETTER[letter], library) for letter in letters]


def named(library: Library = CUBLAS_LIBRARY, /, **stems: str) -> list[Routine]:
    """Routines with irregular names, by the precision's letter."""
    return [Routine(stem, BY_LETTER[letter], library) for letter, stem in stems.items()]


@dataclass(frozen=True)
class Product:
    """A family's output as alpha*left*right, and a `second` such term, for cushim's own kernels.

    A capital name is that array as a matrix. With no right factors, the second term takes beta.
    """

    inner: str
    left: str
    right: str = ""
    second: tuple[str, str] | None = None
    hermitian: bool = False  # the output is, and the second term takes conjg(alpha)
    by_side: bool = False  # the factors change places if `side` is right
    solves: bool = False  # the left factor is inverted


class Origin(Enum):
    """Reference BLAS routines have a legacy form and a plain name; their kin only the former."""

    BLAS = auto()
    KIN = auto()
    CUBLAS = auto()


@dataclass(frozen=True)
class Family:
    """One operation in all its precisions."""

    name: str
    summary: str
    routines: list[Routine]
    declared: list[Argument]
    origin: Origin = Origin.BLAS
    idle: str = ""  # where reference BLAS does nothing
    idle_after_scalars: str = ""
    only_scales: bool = False  # with alpha = 0 it only scales its output, and reads no input
    limits: tuple[tuple[str, str], ...] = ()  # what cuBLAS requires, and the cure
    only_moves: bool = False  # it computes nothing, so Fortran may pass x and y as integers of the same width
    elementwise: bool = False  # it may be run in pieces
    by_hand: tuple[str, ...] = ()  # "core", "cuda" or "cpu": where its code is not generated
    as_command: bool = False  # cushim's own kernels run it, from c/backend/command.c
    product: Product | None = None
    has_route: bool = False  # it is no product, and c/cuda/routes/factorizations.c is offered its calls
    cpu_runs: str = ""  # the family that the CPU runs instead, on each entry of a batch
    typed_as: tuple[str, ...] = ()  # the families that it is, when its types are theirs
    narrow: bool = False  # it has no 64-bit form, though its library has such forms
    inner: str = "0"  # the length of its sums, which sets how cuBLAS wants the entries of a table aligned

    @property
    def library(self) -> Library:
        return self.routines[0].library

    @property
    def arguments(self) -> list[Argument]:
        """In the library's order, each array followed by its type and steps."""
        expanded: list[Argument] = []
        for item in self.declared:
            expanded.append(item)
            if isinstance(item, Data) and item.own_type:
                expanded.append(Option(f"{item.name}type", Choice.DATA_TYPE))
            if isinstance(item, Operand):
                expanded += [Step(name) for name in (item.step, item.stride) if name]
        return expanded

    @property
    def data(self) -> list[Data]:
        return [item for item in self.declared if isinstance(item, Data)]

    @property
    def operands(self) -> list[Operand]:
        return [item for item in self.declared if isinstance(item, Operand)]

    @property
    def has_tables(self) -> bool:
        return any(item.batch is Batch.TABLE for item in self.operands)

    @property
    def device_info(self) -> DeviceInfo | None:
        return next((item for item in self.declared if isinstance(item, DeviceInfo)), None)

    @property
    def result(self) -> Result | None:
        return next((item for item in self.declared if isinstance(item, Result)), None)
