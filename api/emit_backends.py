"""Each back end's table, and its calls into cuBLAS or CBLAS."""

from __future__ import annotations

import c_text as c
from model import Argument, Data, Family, Length, Operation, Routine, Scalar, Size, Step, Use


def by_precision(family: Family, statements: list[str]) -> list[str]:
    labels = [f"case {routine.type.tag}:" for routine in family.routines[:-1]] + ["default:"]
    cases = []
    for label, statement in zip(labels, statements):
        cases += [label, *c.indent([statement, "break;"])]
    return ["switch (target->type) {", *cases, "}"]


def cublas_value(argument: Argument) -> str:
    if isinstance(argument, Data):
        return f"args->{argument.name}.data"
    cast = "(cublasOperation_t)" if isinstance(argument, Operation) else ""
    return f"{cast}args->{argument.name}"


def cublas_body(family: Family) -> list[str]:
    suffix = "_64" if family.operands else ""
    values = ["handle", *map(cublas_value, family.arguments)]
    calls = [
        c.call(f"status = {item.cublas_name}{suffix}", values, ";") for item in family.routines
    ]
    return [
        "cublasStatus_t status;",
        "cublasHandle_t handle = engine_take(target);",
        *by_precision(family, calls),
        "return engine_give_back(target, status);",
    ]


def cblas_value(routine: Routine, argument: Argument) -> str:
    if isinstance(argument, Operation):
        return f"cblas_operation(args->{argument.name})"
    if not isinstance(argument, Data):
        return f"(int)args->{argument.name}"
    address = f"host_view(args->{argument.name}.data)"
    kind = routine.type_of(argument)
    lone_input = isinstance(argument, Scalar) and argument.use is Use.READ and argument.count == 1
    return f"*({kind.c} *){address}" if lone_input and not kind.is_complex else address


def cblas_body(family: Family) -> list[str]:
    checks = [
        f'TRY(check_fits_cblas("{item.name}", args->{item.name}));'
        for item in family.arguments
        if isinstance(item, (Length, Size, Step)) and not family.elementwise
    ]
    order = ["CblasColMajor"] if any(isinstance(item, Size) for item in family.declared) else []
    calls = [
        c.call(
            f"cblas_{routine.snake_name}",
            [*order, *(cblas_value(routine, item) for item in family.arguments)],
            ";",
        )
        for routine in family.routines
    ]
    return [*checks, *by_precision(family, calls), "return CUSHIM_SUCCESS;"]


BODIES = {"cuda": cublas_body, "cpu": cblas_body}
INCLUDES = {"cuda": ['"cuda_blas.h"', '"cuda/engine.h"'], "cpu": ['"cpu/cblas_support.h"']}


def backend_header(backend: str, families: list[Family]) -> str:
    by_hand = [
        c.call(f"cushim_status {backend}_{family.name}", c.backend_parameters(family), ";")
        for family in families
        if backend in family.by_hand
    ]
    parts = [f"extern const blas_table {backend}_blas;", "\n".join(["/* By hand: */", *by_hand])]
    return c.header(f"CUSHIM_{backend.upper()}_BLAS_H", ['"blas_families.h"'], parts)


def backend_source(backend: str, families: list[Family]) -> str:
    parts = [
        c.function(
            f"static cushim_status {backend}_{family.name}",
            c.backend_parameters(family),
            BODIES[backend](family),
        )
        for family in families
        if backend not in family.by_hand
    ]
    members = [f"  .{family.name} = {backend}_{family.name}," for family in families]
    parts.append("\n".join([f"const blas_table {backend}_blas = {{", *members, "};"]))
    return c.source(INCLUDES[backend], parts)
