"""The terms in which Fortran modules, and their bindings to C, are described."""

from __future__ import annotations

from dataclasses import dataclass, field

# Declarations of dummy arguments, with `{}` for the name. None of assumed rank may be a target: gfortran would
# pass it a pointer function's result, such as x%d(i), with no descriptor.
READ = "type(*), intent(in) :: {}(..)"
UPDATED = "type(*), intent(inout) :: {}(..)"
OPTIONAL = "type(*), intent(in), optional :: {}(..)"
HANDLE_DUMMY = "type(cublasHandle), intent(in) :: {}"
STATUS = {
    "stat": "type(*), intent(inout), optional :: {}(..)",
    "errmsg": "character(kind=c_char, len=*), intent(inout), optional :: {}",
}
HANDLE_AND_STATUS = {"handle": "type(cublasHandle), intent(in), optional :: {}", **STATUS}


# It holds nothing but a cushim_formula, which is what C sees.
ARRAY_FORMULA, C_FORMULA = "type(array_formula)", "type(cushim_formula)"


def is_polymorphic(declaration: str) -> bool:
    return declaration.startswith("class(")


@dataclass(frozen=True)
class Binding:
    """The C function `symbol`, which Fortran calls `name`. `dummies` maps each name to its declaration.

    C receives the `constants` first, and the address of each device object or expression.
    """

    name: str
    symbol: str
    dummies: dict[str, str]
    returns: str | None = None
    constants: tuple[int, ...] = ()

    @property
    def is_interoperable(self) -> bool:
        return not self.constants and not any(map(is_polymorphic, self.dummies.values()))


@dataclass
class Module:
    """`generics` maps each generic name to its specifics, which are bindings or `procedures`."""

    name: str
    uses: list[str]
    public: list[str]
    bindings: list[Binding] = field(default_factory=list)
    generics: dict[str, list[str]] = field(default_factory=dict)
    definitions: list[str] = field(default_factory=list)
    procedures: list[str] = field(default_factory=list)
