"""The public C declarations, and for each family the code that leads a call through c/core."""

from __future__ import annotations

import c_text as c
from model import Data, Family, Kind, Matrix, Operand, Operation, Scalar, Size, Vector


def public_header(families: list[Family]) -> str:
    parts = []
    for family in families:
        declarations = [
            c.call(
                f"CUSHIM_API cushim_status cushim_{routine.snake_name}",
                c.parameters(family, routine),
                ";",
            )
            for routine in family.routines
        ]
        parts.append("\n".join([f"/* {family.summary} */", *declarations]))
    return c.header("CUSHIM_BLAS_H", [], parts)


def families_header(families: list[Family]) -> str:
    parts = [
        "typedef struct blas_routine {\n  const char *name;\n  element_type type;\n} blas_routine;"
    ]
    members = []
    for family in families:
        name = family.name
        fields = [f"  {c.value_type(item)} {item.name};" for item in family.arguments]
        parts.append("\n".join([f"typedef struct {name}_args {{", *fields, f"}} {name}_args;"]))
        parts.append(
            c.call(f"CUSHIM_API cushim_status cushim_core_{name}", c.core_parameters(family), ";")
        )
        members.append(c.call(f"cushim_status (*{name})", c.backend_parameters(family), ";"))
    parts.append("\n".join(["typedef struct blas_table {", *c.indent(members), "} blas_table;"]))
    return c.header("CUSHIM_BLAS_FAMILIES_H", ['"core/target.h"'], parts)


def stored_shape(matrix: Matrix) -> tuple[str, str]:
    if not matrix.op:
        return matrix.rows, matrix.cols
    plain = f"{matrix.op} == CUSHIM_OP_N"
    return f"{plain} ? {matrix.rows} : {matrix.cols}", f"{plain} ? {matrix.cols} : {matrix.rows}"


def attempt(name: str, *items: str) -> str:
    return c.call(f"TRY({name}", items, ");")


def element_type(data: Data, owner: str) -> str:
    return data.kind.value.replace("target", f"{owner}target")


def value_checks(family: Family) -> list[str]:
    lines = []
    for item in family.declared:
        name = item.name
        if isinstance(item, Operation):
            lines.append(attempt("check_operation", f'"{name}"', f"args->{name}"))
        elif isinstance(item, Size):
            lines.append(attempt("check_size", f'"{name}"', f"args->{name}"))
        elif isinstance(item, Matrix):
            rows = c.in_args(family, stored_shape(item)[0])
            step = item.step
            lines.append(attempt("check_leading_dimension", f'"{step}"', f"args->{step}", rows))
    return lines


def scalar_uses(family: Family) -> list[str]:
    lines = [
        attempt(
            "use_scalar",
            "call",
            f'"{item.name}"',
            f"&args->{item.name}",
            element_type(item, "call->"),
            str(item.count),
            item.use.name,
        )
        for item in family.declared
        if isinstance(item, Scalar)
    ]
    for size in family.declared:
        if isinstance(size, Size) and size.unless_zero:
            lines.append(c.in_args(family, f"if (is_zero({size.unless_zero})) {size.name} = 0;"))
    if family.idle_after_scalars:
        lines.append(f"if ({c.in_args(family, family.idle_after_scalars)}) return CUSHIM_SUCCESS;")
    return lines


def operand_use(family: Family, item: Operand) -> str:
    extents = [item.length] if isinstance(item, Vector) else []
    if isinstance(item, Matrix):
        extents = list(stored_shape(item))
    return attempt(
        f"use_{type(item).__name__.lower()}",
        "call",
        f'"{item.name}"',
        f"&args->{item.name}",
        f'"{item.step}"',
        f"&args->{item.step}",
        *(c.in_args(family, extent) for extent in extents),
        item.use.name + (" | MAY_COINCIDE" if item.may_coincide else ""),
    )


def execution(family: Family) -> list[str]:
    name = family.name
    if not family.elementwise:
        return [f"return backend->blas->{name}(&call->target, args);"]
    pieces = [
        f"take_piece(call->target.type, &piece.{x.name}, &piece.{x.step}, args->n, first, piece.n);"
        for x in family.operands
    ]
    body = [
        f"{name}_args piece = *args;",
        "piece.n = smaller(longest, args->n - first);",
        *pieces,
        f"TRY(backend->blas->{name}(&call->target, &piece));",
    ]
    return [
        "const int64_t longest = smaller(longest_piece(call), args->n);",
        "for (int64_t first = 0; first < args->n; first += longest) {",
        *c.indent(body),
        "}",
        "return CUSHIM_SUCCESS;",
    ]


def run_function(family: Family) -> str:
    result = family.result
    body = value_checks(family)
    if family.idle:
        # An empty reduction still has a result to write.
        outcome = "args->n = 0" if result else "return CUSHIM_SUCCESS"
        body.append(f"if ({c.in_args(family, family.idle)}) {outcome};")
    body += scalar_uses(family)
    body += [operand_use(family, item) for item in family.operands]
    if result and result.kind is Kind.INDEX:
        body.append("TRY(use_index_result(call, &args->result, args->n));")
    elif result:
        body.append(f"TRY(use_result(call, &args->result, {element_type(result, 'call->')}));")
    body += ["TRY(blas_order(call));", *execution(family)]
    parameters = ["blas_call *call", f"{family.name}_args *args"]
    return c.function(f"static cushim_status run_{family.name}", parameters, body)


def core_function(family: Family) -> str:
    body = [
        "blas_call call;",
        "cushim_status status = blas_open(&call, routine, handle);",
        f"if (status == CUSHIM_SUCCESS) status = run_{family.name}(&call, args);",
        "status = blas_close(&call, status);",
    ]
    if family.result:
        spoil = f"result_spoil(&args->result, {element_type(family.result, 'call.')});"
        body.append(f"if (status != CUSHIM_SUCCESS) {spoil}")
    head = f"cushim_status cushim_core_{family.name}"
    return c.function(head, c.core_parameters(family), [*body, "return status;"])


def core_source(families: list[Family]) -> str:
    parts = []
    for family in families:
        parts += [run_function(family), core_function(family)]
        values = [
            f"array_at({item.name})" if isinstance(item, Data) else item.name
            for item in family.arguments
        ]
        for routine in family.routines:
            body = [
                c.routine_record(routine),
                f"{family.name}_args args = {{{', '.join(values)}}};",
                f"return cushim_core_{family.name}(&routine, &handle, &args);",
            ]
            head = f"cushim_status cushim_{routine.snake_name}"
            parts.append(c.function(head, c.parameters(family, routine), body))
    return c.source(['"core/blas_call.h"'], parts)
