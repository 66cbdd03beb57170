"""Each back end's table, and its calls into NVIDIA's libraries or CBLAS."""

from __future__ import annotations

import emit.products
from emit import c_text as c
from emit.host_blas import by_value, takes_order
from model import BFLOAT, HALF, STANDARD, Argument, Batch, Data, Family, Info, Length, Option, Routine, Size, Step
from table import BY_NAME


def by_precision(calls: dict[Routine, str]) -> list[str]:
    cases = [
        line for routine, call in calls.items() for line in (f"case {routine.type.tag}:", *c.indent([call, "break;"]))
    ]
    return ["switch (target->type) {", *cases, "default:", "  break;", "}"]


def narrowing_checks(family: Family) -> list[str]:
    integers = [item.name for item in family.arguments if isinstance(item, (Length, Size, Step))]
    return [f'TRY(check_fits_int("{name}", args->{name}));' for name in integers]


def declared_type(argument: Argument, size: str) -> str:
    if isinstance(argument, Data):
        return "const void *"
    if isinstance(argument, Option):
        return "int"
    return "long long" if argument.name.startswith("stride") else size


def undeclared_in_c(family: Family, routine: Routine, suffix: str, size: str) -> list[str]:
    """cuBLAS declares its 16-bit routines for C++ alone."""
    if routine.type not in (HALF, BFLOAT):
        return []
    types = [declared_type(item, size) for item in family.arguments]
    return [c.call(f"cublasStatus_t {routine.vendor_name}{suffix}", ["cublasHandle_t", *types], ";")]


def vendor_value(argument: Argument) -> str:
    if isinstance(argument, Info):
        return "&(int){0}"
    return f"args->{argument.name}.data" if isinstance(argument, Data) else f"args->{argument.name}"


def vendor_body(family: Family) -> list[str]:
    library = family.library
    narrow = family.narrow or not library.has_64_bit_forms
    suffix = "_64" if family.operands and not narrow else ""
    values = ["handle", *map(vendor_value, family.arguments)]
    calls = {item: c.call(f"status = {item.vendor_name}{suffix}", values, ";") for item in family.routines}
    lines = [line for item in family.routines for line in undeclared_in_c(family, item, suffix, "int64_t")]
    if narrow:
        lines += narrowing_checks(family)
    if any(item.name == "computetype" for item in family.arguments):
        lines.append("TRY(check_emulation(args->computetype == CUSHIM_COMPUTE_64F_EMULATED_FIXEDPOINT));")
    return [
        *lines,
        f"int status = {library.not_supported};",
        "void *handle = NULL;",
        f"TRY(vendor_handle_acquire(target, {library.tag}, &handle));",
        *by_precision(calls),
        f"return vendor_handle_release(target, {library.tag}, status);",
    ]


def cblas_value(routine: Routine, argument: Argument) -> str:
    if isinstance(argument, Option):
        return f"{argument.choice.value[0].replace('cushim', 'as_cblas')}(args->{argument.name})"
    if not isinstance(argument, Data):
        return f"(int)args->{argument.name}"
    address = f"host_view(args->{argument.name}.data)"
    return f"*({routine.type_of(argument).c} *){address}" if by_value(routine, argument) else address


def entry_by_entry(family: Family) -> list[str]:
    single = BY_NAME[family.cpu_runs]
    entries = {
        item.name: f"table_entry(&args->{item.name}, i)"
        if item.batch is Batch.TABLE
        else f"strided_entry(target->type, &args->{item.name}, args->{item.stride}, i)"
        for item in family.operands
        if item.batch is not Batch.NONE
    }
    body = [c.converted(single, "one", entries), f"TRY(cpu_{single.name}(target, &one));"]
    loop = ["for (int64_t i = 0; i < args->count; i++) {", *c.indent(body), "}"]
    return [*(loop if entries else body), "return CUSHIM_SUCCESS;"]


def cblas_body(family: Family) -> list[str]:
    standard = [item for item in family.routines if item.type in STANDARD]
    guard = [] if standard == family.routines else ["if (!type_is_standard(target->type)) return refuse_types();"]
    if family.cpu_runs:
        return guard + entry_by_entry(family) if standard else ["return refuse_types();"]
    order = ["CblasColMajor"] if takes_order(family) else []
    calls = {
        item: c.call(f"cblas_{item.snake_name}", [*order, *(cblas_value(item, each) for each in family.arguments)], ";")
        for item in standard
    }
    checks = [] if family.elementwise else narrowing_checks(family)
    return [*guard, *checks, *by_precision(calls), "return CUSHIM_SUCCESS;"]


def cuda_body(family: Family) -> list[str]:
    return [*emit.products.offer(family), f"return vendor_{family.name}(target, args);"]


BODIES = {"cuda": cuda_body, "cpu": cblas_body}
INCLUDES = {
    "cuda": ['"base/blas_option.h"', '"cuda/vendor_handle.h"', '"cuda/routes/choice.h"', '"cuda_blas.h"'],
    "cpu": ['"cpu/cblas_support.h"'],
}


def is_served(backend: str, family: Family) -> bool:
    """The CPU runs an Ex family as its fixed one. Grouped gemm has one entry, that of its Ex form."""
    is_ex = bool(family.typed_as)
    if "core" in family.by_hand:
        return is_ex
    return backend == "cuda" or not is_ex


def served(backend: str, families: list[Family]) -> list[Family]:
    return [item for item in families if is_served(backend, item)]


def function_name(backend: str, family: Family) -> str:
    return f"{'command' if backend == 'cuda' and family.as_command else backend}_{family.name}"


def head(backend: str, family: Family) -> str:
    return f"cushim_status {function_name(backend, family)}"


def generated(backend: str, families: list[Family]) -> list[Family]:
    ours = served(backend, families)
    return [item for item in ours if backend not in item.by_hand and function_name(backend, item).startswith(backend)]


def vendor_calls(backend: str, families: list[Family]) -> dict[str, Family]:
    """The heads of the functions that call NVIDIA's library and offer nothing to a route."""
    return {f"cushim_status vendor_{item.name}": item for item in generated(backend, families) if backend == "cuda"}


def backend_header(backend: str, families: list[Family]) -> str:
    declarations = [c.call(head(backend, item), c.backend_parameters(item), ";") for item in served(backend, families)]
    declarations += [
        c.call(name, c.backend_parameters(item), ";") for name, item in vendor_calls(backend, families).items()
    ]
    parts = [f"extern const blas_table {backend}_blas;", "\n".join(declarations)]
    return c.header(f"CUSHIM_{backend.upper()}_BLAS_H", ['"blas_families.h"'], parts)


def backend_source(backend: str, families: list[Family]) -> str:
    ours = served(backend, families)
    parts = [
        c.function(name, c.backend_parameters(item), vendor_body(item))
        for name, item in vendor_calls(backend, families).items()
    ]
    parts += [
        c.function(head(backend, item), c.backend_parameters(item), BODIES[backend](item))
        for item in generated(backend, families)
    ]
    members = [f"  .{family.name} = {function_name(backend, family)}," for family in ours]
    parts.append("\n".join([f"const blas_table {backend}_blas = {{", *members, "};"]))
    libraries = sorted({family.library.header for family in ours}) if backend == "cuda" else []
    return c.source(INCLUDES[backend] + libraries, parts)
