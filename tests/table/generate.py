"""Turns the routine table into data and thunks, so that one test or benchmark written in C can
call every routine through every interface. See table.h."""

from __future__ import annotations

import sys
from pathlib import Path

import c_text as c
from emit_core import stored_shape
from model import Data, Kind, Matrix, Operand, Operation, Result, Scalar, Vector
from routines import FAMILIES

PAIRS = [(family, routine) for family in FAMILIES for routine in family.routines]
THUNK = ["const void *handle", "const argument *a", "int64_t repeats"]
FORMS = ("c", "v2", "legacy")


def c_values(family):
    return [
        f"a[{i}].{'pointer' if isinstance(item, Data) else 'integer'}"
        for i, item in enumerate(family.arguments)
    ]


def c_thunk(name, function, handle_type, family):
    call = c.call(f"status = {function}", [f"*({handle_type} *)handle", *c_values(family)], ";")
    body = [
        "int status = 0;",
        "while (repeats-- > 0 && status == 0)",
        "  " + call,
        "return status;",
    ]
    return c.function(f"static int {name}", THUNK, body)


def extent_function(family):
    lines = [
        f"const int64_t {item.name} __attribute__((unused)) = a[{i}].integer;"
        for i, item in enumerate(family.arguments)
        if not isinstance(item, Data)
    ]
    for i, item in enumerate(family.arguments):
        if isinstance(item, Vector):
            lines.append(f"if (index == {i}) return (shape){{{item.length}, 1}};")
        elif isinstance(item, Matrix):
            lines.append(f"if (index == {i}) return (shape){{{', '.join(stored_shape(item))}}};")
        elif isinstance(item, Scalar):
            lines.append(f"if (index == {i}) return (shape){{{item.count}, 1}};")
    head = f"static shape {family.name}_shape"
    return c.function(head, ["const argument *a", "int index"], [*lines, "return (shape){1, 1};"])


def parameter_record(routine, item):
    fields = [f'"{item.name}"', f"ROLE_{type(item).__name__.upper()}"]
    if isinstance(item, Data):
        fields += [
            f".type = {routine.type_of(item).tag}",
            f".reads = {int(item.use.name != 'WRITE')}",
            f".writes = {int(item.use.name != 'READ')}",
            f".may_coincide = {int(isinstance(item, Operand) and item.may_coincide)}",
        ]
    return f"{{{', '.join(fields)}}}"


def table_source():
    parts = [extent_function(family) for family in FAMILIES]
    entries = []
    for family, routine in PAIRS:
        name = routine.snake_name
        parts.append(c_thunk(f"c_{name}", f"cushim_{name}", "cushim_handle", family))
        parts.append(f"thunk v2_{name}, legacy_{name};")
        records = ", ".join(parameter_record(routine, item) for item in family.arguments)
        entries.append(
            f'  {{"{routine.cublas_name}", "{family.name}", {routine.type.tag}, '
            f"{len(family.arguments)}, {{{records}}}, {family.name}_shape, "
            f"{{{', '.join(f'{form}_{name}' for form in FORMS)}}}}},"
        )
    parts.append("\n".join(["const routine_entry routine_table[] = {", *entries, "};"]))
    parts.append(f"const int routine_count = {len(PAIRS)};")
    return c.source(['"table.h"'], parts)


def plain_source():
    parts = [
        c_thunk(f"plain_{routine.snake_name}", routine.cublas_name, "cublasHandle_t", family)
        for family, routine in PAIRS
    ]
    names = [f"  plain_{routine.snake_name}," for _, routine in PAIRS]
    parts.append("\n".join(["thunk *const plain_table[] = {", *names, "};"]))
    return c.source(['"table.h"', "<cublas_v2.h>"], parts)


def fortran_thunk(family, routine, form):
    legacy = form == "legacy"
    declarations, set_up, values = [], [], [] if legacy else ["handle"]
    for i, item in enumerate(family.arguments, start=1):
        value = f"args({i})"
        if isinstance(item, Data):
            index = item.kind is Kind.INDEX
            kind = "integer(c_int64_t)" if index else routine.type_of(item).fortran
            rank, shape = ("(:)", ", [2_c_int64_t**40]") if isinstance(item, Operand) else ("", "")
            declarations.append(f"{kind}, pointer :: {item.name}{rank}")
            set_up.append(f"call c_f_pointer(transfer({value}, c_null_ptr), {item.name}{shape})")
            value = item.name
        elif legacy and isinstance(item, Operation):
            value = f'letter("nTc", {value})'
        if not (legacy and isinstance(item, Result)):
            values.append(value)
    lead = "status =" if not legacy else "result =" if family.result else "call"
    name = f"{form}_{routine.snake_name}"
    body = [
        f"use {'cublas' if legacy else 'cublas_v2'}, only: cublasHandle, {routine.cublas_name}",
        "type(cublasHandle), intent(in) :: handle",
        "integer(c_int64_t), intent(in) :: args(*)",
        "integer(c_int64_t), value, intent(in) :: repeats",
        "integer(c_int64_t) :: turn",
        "integer(c_int) :: status",
        *declarations,
        *set_up,
        "status = 0",
        "do turn = 1, repeats",
        c.call(f"  {lead} {routine.cublas_name}", values).replace("\n", " &\n"),
        "  if (status /= 0) return",
        "end do",
    ]
    head = f"function {name}(handle, args, repeats) result(status) bind(C)"
    return [head, *c.indent(body), f"end function {name}"]


FORTRAN_TOP = """module table_thunks
use, intrinsic :: iso_c_binding
implicit none
contains
character function letter(letters, option)
  character(*), intent(in) :: letters
  integer(c_int64_t), intent(in) :: option
  letter = "?"
  if (option >= 0 .and. option < len(letters)) letter = letters(option + 1:option + 1)
end function letter"""


def fortran_source():
    thunks = [line for pair in PAIRS for form in FORMS[1:] for line in fortran_thunk(*pair, form)]
    return "\n".join([FORTRAN_TOP, *thunks, "end module table_thunks\n"])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "table.c").write_text(table_source())
    (folder / "plain_table.c").write_text(plain_source())
    (folder / "table_thunks.f90").write_text(fortran_source())
