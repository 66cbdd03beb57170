"""The Fortran BLAS interfaces, and the C that decodes their arguments.

A routine has up to three forms: with a handle, legacy, and under its plain BLAS name. Every dummy
arrives as a descriptor, except the handle and option letters.
"""

from __future__ import annotations

from dataclasses import replace

from emit import c_text as c
from model import (
    INT32,
    STANDARD,
    Argument,
    Batch,
    Data,
    Family,
    Info,
    Kind,
    Operand,
    Option,
    Origin,
    Routine,
    Type,
    Use,
    Workspace,
)
from model.bindings import HANDLE_DUMMY, READ, Binding, Module

HANDLE, LEGACY, PLAIN = "v2", "legacy", "plain"
# The legacy trmm works in place.
IN_PLACE = {"trmm": {"c": "b", "ldc": "ldb"}}


def forms(family: Family, routine: Routine) -> list[str]:
    if family.origin is Origin.CUBLAS or routine.type not in STANDARD:
        return [HANDLE]
    return [HANDLE, LEGACY] if family.origin is Origin.KIN else [HANDLE, LEGACY, PLAIN]


def arguments(family: Family, form: str) -> list[Argument]:
    if form == HANDLE:
        return family.arguments
    same = IN_PLACE.get(family.name, {})
    return [
        replace(item, use=Use.UPDATE) if isinstance(item, Data) and item.name in same.values() else item
        for item in family.arguments
        if item is not family.result and item.name not in same
    ]


def returned(family: Family, routine: Routine) -> Type | None:
    if not family.result:
        return None
    return INT32 if family.result.kind is Kind.INDEX else routine.type_of(family.result)


def is_letter(argument: Argument, form: str) -> bool:
    return form != HANDLE and isinstance(argument, Option)


def declaration(family: Family, routine: Routine, argument: Argument, form: str) -> str:
    if is_letter(argument, form):
        return "character(kind=c_char), intent(in) :: {}"
    if not isinstance(argument, Data):
        return READ
    takes_any_type = form == PLAIN or family.only_moves or isinstance(argument, (Info, Workspace))
    kind = "type(*)" if takes_any_type else routine.type_of(argument).fortran
    if isinstance(argument, Operand) and argument.batch is Batch.TABLE:
        return "type(c_devptr), intent(in) :: {}(..)"
    # Never intent(out): a refused call leaves the array as it was.
    return f"{kind}, intent({'in' if argument.use is Use.READ else 'inout'}) :: {{}}(..)"


def fortran_name(routine: Routine, form: str) -> str:
    return {HANDLE: f"{routine.vendor_name}_v2", LEGACY: routine.vendor_name, PLAIN: routine.snake_name}[form]


def binding(family: Family, routine: Routine, form: str) -> Binding:
    dummies = {"handle": HANDLE_DUMMY} if form == HANDLE else {}
    dummies.update({item.name: declaration(family, routine, item, form) for item in arguments(family, form)})
    result = INT32 if form == HANDLE else returned(family, routine)
    symbol = f"cushim_f_{routine.snake_name}_{form}"
    return Binding(fortran_name(routine, form), symbol, dummies, result.fortran if result else None)


def aliases(module: str, spellings: list[tuple[str, str]]) -> Module:
    """Other names for the handle forms. Each `use` reads the module again, so there are few."""
    renames = [f"{alias} => {name}_v2" for alias, name in spellings]
    uses = [
        "use cushim_v2_forms, only: &\n    " + ", &\n    ".join(renames[first : first + 200])
        for first in range(0, len(renames), 200)
    ]
    return Module(module, uses, [alias for alias, _ in spellings])


def modules(families: list[Family]) -> list[Module]:
    pairs = [(family, routine) for family in families for routine in family.routines]
    by_form = []
    for form in (HANDLE, LEGACY, PLAIN):
        bindings = [binding(*pair, form) for pair in pairs if form in forms(*pair)]
        uses = ["use cushim_types, only: c_devptr, cublasHandle"] if form == HANDLE else []
        by_form.append(Module(f"cushim_{form}_forms", uses, [item.name for item in bindings], bindings))
    names = {routine.vendor_name: LEGACY in forms(family, routine) for family, routine in pairs}
    common = [(name + suffix, name) for name in names for suffix in ("_64", "_v2_64")]
    common += [(name, name) for name, has_legacy in names.items() if not has_legacy]
    short = [(name, name) for name, has_legacy in names.items() if has_legacy]
    return [*by_form, aliases("cushim_common_aliases", common), aliases("cushim_short_aliases", short)]


def parameters(family: Family, form: str) -> list[str]:
    handle = ["const cushim_handle *handle"] if form == HANDLE else []
    return handle + [
        f"{'const char *' if is_letter(item, form) else 'descriptor '}{item.name}" for item in arguments(family, form)
    ]


def decoding(argument: Argument, form: str) -> list[str]:
    name = argument.name
    if isinstance(argument, Data):
        integer = argument.kind is Kind.INDEX or isinstance(argument, Info)
        decoder = f'decode_integer_array("{name}", ' if integer else "decode_array("
        return [f"lattice {name}_section;", f"args.{name} = {decoder}{name}, &{name}_section);"]
    if isinstance(argument, Option) and form != HANDLE:
        letters = "NTC" if "OPERATION" in argument.choice.name else argument.choice.value[1]
        return [f'args.{name} = decode_letter("{name}", *{name}, "{letters}");']
    if isinstance(argument, Option):
        return [f'args.{name} = decode_option("{name}", {name}, OPTION_{argument.choice.name});']
    return [f'args.{name} = decode_integer("{name}", {name});']


def family_glue(family: Family, form: str) -> str:
    legacy = form == LEGACY
    leading = ["const blas_routine *routine"]
    body = [
        f"cushim_core_open_call(routine->name, {'FAILURE_STOPS' if legacy else 'FAILURE_RETURNS'});",
        f"{family.name}_args args;",
        *(line for item in arguments(family, form) for line in decoding(item, form)),
    ]
    if legacy and family.result:
        leading.append("array result")
        body.append("args.result = result;")
    if legacy:
        body += [f"args.{to} = args.{source};" for to, source in IN_PLACE.get(family.name, {}).items()]
    body.append(f"return cushim_core_{family.name}(routine, {'NULL' if legacy else 'handle'}, &args);")
    return c.function(f"static cushim_status {family.name}_{form}", leading + parameters(family, form), body)


def plain_role(argument: Argument) -> str:
    """The letter that fortran/cublas/plain.h explains."""
    if not isinstance(argument, Data):
        return "o" if isinstance(argument, Option) else "i"
    letter = "a" if isinstance(argument, Operand) else "s"
    return letter if argument.use is Use.READ else letter.upper()


def entry(family: Family, routine: Routine, form: str) -> str:
    given = arguments(family, form)
    names = [item.name for item in given]
    head = f"cushim_f_{routine.snake_name}_{form}"
    if form == HANDLE:
        run = c.call(f"return cublas_code({family.name}_v2", ["&routine", "handle", *names], ");")
        return c.function(f"CUSHIM_API int {head}", parameters(family, form), [c.routine_record(routine), run])
    result = returned(family, routine)
    returns = result.c if result else "void"
    local = ["local_result(&result, sizeof result)"] if result else []
    body = [c.call(f"{family.name}_legacy", ["&routine", *local, *names], ";")]
    if form == PLAIN:
        symbol, roles = f"{routine.snake_name}_", "".join(map(plain_role, given))
        types = ["void *"] * len(given) + ["size_t"] * roles.count("o")
        values = [f"call.host[{i}]" for i in range(len(given))] + ["1"] * roles.count("o")
        begin = ["&call", "routine.name", "&host", f'"{roles}"', "given"]
        keeps = "result = " if result else ""
        on_host = c.call(f"{keeps}((signature *)host.address)", values, ";")
        body = [
            c.call(f"typedef {returns} signature", types, ";"),
            f'static host_routine host = {{"{symbol}"}};',
            "plain_call call;",
            f"const void *given[] = {{{', '.join(names)}}};",
            c.call("if (plain_begin", begin, ")"),
            *c.indent([on_host]),
            "else",
            *c.indent(body),
            "plain_end(&call);",
        ]
    if result:
        body = [f"{returns} result = 0;", *body, "return result;"]
    record = c.routine_record(routine, fortran_name(routine, form))
    return c.function(f"CUSHIM_API {returns} {head}", parameters(family, form), [record, *body])


def glue(families: list[Family]) -> str:
    parts = []
    for family in families:
        parts += [family_glue(family, form) for form in forms(family, family.routines[0]) if form != PLAIN]
        parts += [entry(family, item, form) for item in family.routines for form in forms(family, item)]
    return c.source(['"blas_families.h"', '"common/codes.h"', '"common/decode.h"', '"cublas/plain.h"'], parts)
