"""The text of Fortran modules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from emit import c_text as c
from model.bindings import ARRAY_FORMULA, C_FORMULA, Binding, Module, is_polymorphic

C_KINDS = (
    "c_bool, c_char, c_double, c_double_complex, c_float, c_float_complex, c_int, &\n"
    "  c_int8_t, c_int16_t, c_int32_t, c_int64_t, c_ptr"
)


def unit_of(name: str, dummies: dict[str, str], returns: str | None) -> tuple[str, list[str], str]:
    """A procedure's first line, declarations and last line."""
    unit = "function" if returns else "subroutine"
    head = c.call(f"{unit} {name}", dummies, " result(outcome)" if returns else "").replace("\n", " &\n")
    declarations = [declaration.format(dummy) for dummy, declaration in dummies.items()]
    if returns:
        declarations.append(f"{returns} :: outcome")
    return head, declarations, f"end {unit} {name}"


def interface(binding: Binding, for_gfortran: bool) -> list[str]:
    """For gfortran it is a module procedure, whose body emit/gfortran.py writes in C."""
    head, declarations, end = unit_of(binding.name, binding.dummies, binding.returns)
    if for_gfortran:
        return [f"module {head}", *c.indent(["implicit none", *declarations]), end]
    return [
        f'{head} &\n    bind(C, name="{binding.symbol}")',
        *c.indent(["import", "implicit none", *declarations]),
        end,
    ]


def procedure(
    name: str, dummies: dict[str, str], body: list[str], returns: str | None = None, prefix: str = ""
) -> list[str]:
    head, declarations, end = unit_of(name, dummies, returns)
    return [prefix + head, *c.indent([*declarations, *body]), end]


def wrapper(binding: Binding) -> list[str]:
    """For a binding that cannot be bind(C) itself. Each interface of one C function must be the same."""
    constants = {f"constant_{i}": value for i, value in enumerate(binding.constants)}
    inner = {name: "integer(c_int), value, intent(in) :: {}" for name in constants}
    values = [f"{value}_c_int" for value in constants.values()]
    for name, declaration in binding.dummies.items():
        if is_polymorphic(declaration):
            inner[name] = "type(c_ptr), value, intent(in) :: {}"
            is_formula = "formula" in declaration or "expression" in declaration
            values.append(f"address_of_{'formula' if is_formula else 'object'}({name})")
        elif declaration.startswith(ARRAY_FORMULA):
            inner[name] = declaration.replace(ARRAY_FORMULA, C_FORMULA)
            values.append(f"{name}%root")
        else:
            inner[name] = "type(*), optional :: {}(..)" if declaration.endswith(")") else declaration
            values.append(name)
    is_wrapped = binding.returns == ARRAY_FORMULA
    in_c = replace(binding, name="in_c", dummies=inner, returns=C_FORMULA if is_wrapped else binding.returns)
    run = statement(f"outcome{'%root' * is_wrapped} = in_c" if binding.returns else "call in_c", values)
    return procedure(binding.name, binding.dummies, [*block("", interface(in_c, False)), run], binding.returns)


def statement(head: str, arguments: Iterable[str]) -> str:
    return c.call(head, arguments).replace("\n", " &\n")


def block(name: str, bodies: Iterable[str]) -> list[str]:
    return [f"interface {name}".strip(), *c.indent(bodies), f"end interface {name}".strip()]


def module_text(module: Module, for_gfortran: bool) -> str:
    lines = [
        f"use, intrinsic :: iso_c_binding, only: {C_KINDS}",
        *module.uses,
        "implicit none",
        "private",
        *(f"public :: {item}" for item in module.public),
        *module.definitions,
    ]
    interfaces, procedures = [], list(module.procedures)
    for binding in module.bindings:
        if for_gfortran or binding.is_interoperable:
            interfaces += interface(binding, for_gfortran)
        else:
            procedures += wrapper(binding)
    if interfaces:
        lines += block("", interfaces)
    for generic, specifics in module.generics.items():
        lines += block(generic, [f"procedure {name}" for name in specifics])
    contained = ["contains", *c.indent(procedures)] if procedures else []
    return "\n".join([f"module {module.name}", *c.indent(lines), *contained, f"end module {module.name}\n"])


def source(modules: Iterable[Module], for_gfortran: bool) -> str:
    return "\n".join([f"! {c.BANNER}", *(module_text(module, for_gfortran) for module in modules)])
