"""Spelling and layout shared by the emitters of C."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable

from model import STANDARD, Argument, Batch, Data, Family, Operand, Option, PerGroup, Routine, Use

BANNER = "Generated from api/table/. Do not edit."


def call(head: str, items: Iterable[str], tail: str = "") -> str:
    """`head(items)tail`, wrapped between the items."""
    joined = ", ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(
        head.replace(" ", "\0") + f"({joined})" + tail.replace(" ", "\0"),
        width=96,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines).replace("\0", " ")


def indent(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "  ") for line in lines]


def function(head: str, parameters: Iterable[str], body: Iterable[str]) -> str:
    return "\n".join([call(head, parameters, " {"), *indent(body), "}"])


def source(includes: Iterable[str], parts: Iterable[str]) -> str:
    top = "\n".join([f"/* {BANNER} */", *(f"#include {name}" for name in includes)])
    return "\n\n".join([top, *parts]) + "\n"


def header(guard: str, includes: Iterable[str], parts: Iterable[str]) -> str:
    return source(includes, [f"#ifndef {guard}\n#define {guard}", *parts, "#endif"])


def in_args(family: Family, expression: str) -> str:
    """A table expression, with each argument's name looked up in `args`."""
    names = "|".join(argument.name for argument in family.arguments)
    qualified = re.sub(rf"(?<![.>])\b({names})\b", r"args->\1", expression)
    return qualified.replace("is_zero(", "is_zero(call, &")


def own_types(family: Family, base: Family, routine_type: str) -> tuple[str, list[str]]:
    """An Ex family's leading type, and the tests that all its types are those of `base`."""
    lead = in_args(family, (family.operands or family.data)[0].type_in_c(routine_type))
    theirs = {item.name: item.type_in_c(lead) for item in base.data}
    wanted = {in_args(family, item.type_in_c(routine_type)): theirs[item.name] for item in family.data}
    among = " || ".join(f"{lead} == {item.type.tag}" for item in base.routines if item.type in STANDARD)
    return lead, [f"({among})", *(f"{ours} == {other}" for ours, other in wanted.items() if ours != other)]


def member_type(argument: Argument) -> str:
    """The argument's type in its family's struct."""
    if isinstance(argument, Data):
        return "array"
    return "int" if isinstance(argument, Option) else "int64_t"


def member_value(argument: Argument) -> str:
    if isinstance(argument, PerGroup) and argument.of_options:
        return f"array_of_int({argument.name})"
    return f"array_at({argument.name})" if isinstance(argument, Data) else argument.name


def converted(other: Family, variable: str, changed: dict[str, str]) -> str:
    """The arguments of another family, taken from `args` by name."""
    values = [changed.get(item.name, f"args->{item.name}") for item in other.arguments]
    return f"{other.name}_args {variable} = {{{call('', values)[1:-1]}}};"


def parameter(routine: Routine, argument: Argument) -> str:
    """The argument's declaration in the C API."""
    if not isinstance(argument, Data):
        kind = argument.choice.value[0] if isinstance(argument, Option) else "int64_t"
        return f"{kind} {argument.name}"
    options = isinstance(argument, PerGroup) and argument.of_options
    element = "cushim_operation" if options else routine.type_of(argument).c
    const = "const " if argument.use is Use.READ else ""
    if isinstance(argument, Operand) and argument.batch is Batch.TABLE:
        # Not const for inputs: C would not convert a table of plain pointers to that.
        return f"{element} *const *{argument.name}"
    return f"{const}{element} *{argument.name}"


def parameters(family: Family, routine: Routine) -> list[str]:
    return ["cushim_handle handle", *(parameter(routine, item) for item in family.arguments)]


def backend_parameters(family: Family) -> list[str]:
    return ["const blas_target *target", f"const {family.name}_args *args"]


def core_parameters(family: Family) -> list[str]:
    return ["const blas_routine *routine", "const cushim_handle *handle", f"{family.name}_args *args"]


def routine_record(routine: Routine, name: str = "") -> str:
    fields = f'"{name or routine.vendor_name}", {routine.type.tag}'
    return f"static const blas_routine routine = {{{fields}}};"


def exempt_from(check: str, parts: Iterable[str]) -> list[str]:
    """The parts, which that check of clang-tidy's then passes over."""
    return [f"// NOLINTBEGIN({check})", *parts, f"// NOLINTEND({check})"]
