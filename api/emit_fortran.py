"""The Fortran BLAS interfaces, and the C that decodes their arguments.

Every dummy arrives as a descriptor, except the handle and the legacy form's option letters.
"""

from __future__ import annotations

import c_text as c
import fortran_text as f
from model import Argument, Data, Family, Kind, Operation, Result, Routine, Use


def legacy_arguments(family: Family) -> list[Argument]:
    return [item for item in family.arguments if not isinstance(item, Result)]


def is_letter(argument: Argument, legacy: bool) -> bool:
    return legacy and isinstance(argument, Operation)


def declaration(routine: Routine, argument: Argument, legacy: bool) -> str:
    if is_letter(argument, legacy):
        return "character(kind=c_char), intent(in) :: {}"
    if not isinstance(argument, Data):
        return "type(*), intent(in) :: {}(..)"
    kind = "type(*)" if argument.kind is Kind.INDEX else routine.type_of(argument).fortran
    # Never intent(out): a refused call leaves the array as it was.
    intent = "in" if argument.use is Use.READ else "inout"
    return f"{kind}, intent({intent}) :: {{}}(..)"


def handle_interface(family: Family, routine: Routine) -> list[str]:
    dummies = {"handle": "type(cublasHandle), intent(in) :: {}"}
    dummies.update({item.name: declaration(routine, item, False) for item in family.arguments})
    binding = f"cushim_f_{routine.snake_name}_v2"
    return f.interface(f"{routine.cublas_name}_v2", binding, dummies, "integer(c_int)")


def legacy_interface(family: Family, routine: Routine) -> list[str]:
    dummies = {item.name: declaration(routine, item, True) for item in legacy_arguments(family)}
    returns = routine.type_of(family.result).fortran if family.result else None
    return f.interface(routine.cublas_name, f"cushim_f_{routine.snake_name}", dummies, returns)


def modules(families: list[Family]) -> str:
    pairs = [(family, routine) for family in families for routine in family.routines]
    names = [routine.cublas_name for _, routine in pairs]
    handle_forms = f.module(
        "cushim_handle_forms",
        ["use cushim_types, only: cublasHandle"],
        [f"{name}_v2" for name in names],
        f.block("", [line for pair in pairs for line in handle_interface(*pair)]),
    )
    renames = [f"use cushim_handle_forms, only: {name} => {name}_v2" for name in names]
    legacy_forms = f.module(
        "cushim_legacy_forms",
        [],
        names,
        f.block("", [line for pair in pairs for line in legacy_interface(*pair)]),
    )
    return "\n".join(
        [handle_forms, f.module("cushim_short_forms", renames, names, []), legacy_forms]
    )


def glue_parameter(argument: Argument, legacy: bool) -> str:
    return f"const {'char' if is_letter(argument, legacy) else 'CFI_cdesc_t'} *{argument.name}"


def decoding(argument: Argument, legacy: bool) -> list[str]:
    name = argument.name
    if isinstance(argument, Data):
        decoder = "decode_index_array" if argument.kind is Kind.INDEX else "decode_array"
        return [f"lattice {name}_section;", f"args.{name} = {decoder}({name}, &{name}_section);"]
    if is_letter(argument, legacy):
        return [f'args.{name} = decode_operation_letter("{name}", *{name});']
    decoder = "decode_int" if isinstance(argument, Operation) else "decode_integer"
    return [f'args.{name} = {decoder}("{name}", {name});']


def family_glue(family: Family, legacy: bool) -> str:
    arguments = legacy_arguments(family) if legacy else family.arguments
    parameters = ["const blas_routine *routine"]
    body = [
        f"cushim_core_open_call(routine->name, {str(legacy).lower()});",
        f"{family.name}_args args;",
        *(line for item in arguments for line in decoding(item, legacy)),
    ]
    if not legacy:
        parameters.append("const cushim_handle *handle")
    elif family.result:
        parameters.append("array result")
        body.append("args.result = result;")
    parameters += [glue_parameter(item, legacy) for item in arguments]
    handle = "NULL" if legacy else "handle"
    body.append(f"return cushim_core_{family.name}(routine, {handle}, &args);")
    form = "legacy" if legacy else "with_handle"
    return c.function(f"static cushim_status {family.name}_{form}", parameters, body)


def handle_entry(family: Family, routine: Routine) -> str:
    values = ["&routine", "handle", *(item.name for item in family.arguments)]
    body = [
        c.routine_record(routine),
        c.call(f"return cublas_code({family.name}_with_handle", values, ");"),
    ]
    parameters = [glue_parameter(item, False) for item in family.arguments]
    head = f"CUSHIM_API int cushim_f_{routine.snake_name}_v2"
    return c.function(head, ["const cushim_handle *handle", *parameters], body)


def legacy_entry(family: Family, routine: Routine) -> str:
    arguments = legacy_arguments(family)
    names = [item.name for item in arguments]
    returns = "void"
    body = [c.call(f"{family.name}_legacy", ["&routine", *names], ";")]
    if family.result:
        returns = "int" if family.result.kind is Kind.INDEX else routine.type_of(family.result).c
        values = ["&routine", "local_result(&result, sizeof result)", *names]
        run = c.call(f"{family.name}_legacy", values, ";")
        body = [f"{returns} result = 0;", run, "return result;"]
    parameters = [glue_parameter(item, True) for item in arguments]
    head = f"CUSHIM_API {returns} cushim_f_{routine.snake_name}"
    return c.function(head, parameters, [c.routine_record(routine), *body])


def glue(families: list[Family]) -> str:
    parts = []
    for family in families:
        parts += [family_glue(family, False), family_glue(family, True)]
        for routine in family.routines:
            parts += [handle_entry(family, routine), legacy_entry(family, routine)]
    return c.source(['"blas_families.h"', '"codes.h"', '"decode.h"'], parts)
