"""The public C declarations, and for each family the code that leads a call through c/call."""

from __future__ import annotations

from emit import c_text as c
from model import (
    Batch,
    Data,
    Family,
    Info,
    Kind,
    Matrix,
    Operand,
    Option,
    PerGroup,
    Result,
    Scalar,
    Size,
    Use,
    Vector,
    Workspace,
)
from table import BY_NAME
from table.terms import DIAG

ROUTINE_TYPE = "call->target.type"


def public_header(families: list[Family]) -> str:
    parts = []
    for family in families:
        lines = [f"/* {family.summary} */"]
        for routine in family.routines:
            name = f"cushim_{routine.snake_name}"
            lines.append(c.call(f"CUSHIM_API cushim_status {name}", c.parameters(family, routine), ";"))
            lines.append(f"#define {name}_64 {name}")
        parts.append("\n".join(lines))
    return c.header("CUSHIM_BLAS_H", ['"cushim_options.h"'], parts)


def families_header(families: list[Family]) -> str:
    most_operands = max(len(family.operands) for family in families)
    most_scalars = max(
        sum(not isinstance(item, (Operand, Info, PerGroup)) for item in family.data) for family in families
    )
    parts = [
        f"enum {{ MAX_OPERANDS = {most_operands} }};",
        f'static_assert({most_scalars} <= MAX_SCALARS, "raise MAX_SCALARS in backend/target.h");',
    ]
    members = []
    for family in families:
        name = family.name
        fields = [f"  {c.member_type(item)} {item.name};" for item in family.arguments]
        parts.append("\n".join([f"typedef struct {name}_args {{", *fields, f"}} {name}_args;"]))
        parts.append(c.call(f"CUSHIM_API cushim_status cushim_core_{name}", c.core_parameters(family), ";"))
        if family.as_command:
            parts.append(c.call(f"cushim_status command_{name}", c.backend_parameters(family), ";"))
        members.append(c.call(f"cushim_status (*{name})", c.backend_parameters(family), ";"))
    parts.append("\n".join(["typedef struct blas_table {", *c.indent(members), "} blas_table;"]))
    return c.header("CUSHIM_BLAS_FAMILIES_H", ['"backend/target.h"', "<assert.h>"], parts)


def attempt(name: str, *items: str) -> str:
    return c.call(f"TRY({name}", items, ");")


def type_of(family: Family, data: Data) -> str:
    return c.in_args(family, data.type_in_c(ROUTINE_TYPE))


def size_check(family: Family, item: Operand) -> str | None:
    if isinstance(item, Matrix):
        rows = c.in_args(family, item.shape[0])
        return attempt("check_leading_dimension", f'"{item.step}"', f"args->{item.step}", rows)
    if isinstance(item, Workspace) and item.at_least:
        needed = c.in_args(family, item.at_least)
        return attempt("check_workspace_size", f'"{item.rows}"', f"args->{item.rows}", needed)
    return None


def value_checks(family: Family) -> list[str]:
    lines = []
    for item in family.arguments:
        name = item.name
        if isinstance(item, Option):
            kind = f"OPTION_{item.choice.name}"
            lines.append(attempt("normalize_option", f'"{name}"', f"&args->{name}", kind, ROUTINE_TYPE))
        elif isinstance(item, Size):
            lines.append(attempt("check_size", f'"{name}"', f"args->{name}"))
        elif isinstance(item, Info):
            lines.append(attempt("use_info", "call", f"&args->{name}"))
    for condition, cure in family.limits:
        lines.append(f'REQUIRE_OR(CUSHIM_NOT_SUPPORTED, {c.in_args(family, condition)},\n    "{cure}");')
    for item in family.operands:
        check = size_check(family, item)
        if check and item.only_if:
            lines += [f"if ({c.in_args(family, item.only_if)})", *c.indent([check])]
        elif check:
            lines.append(check)
    return lines


def as_fixed_family(family: Family, base: Family) -> list[str]:
    """Runs `base` if the types are its own.

    Where cuBLAS runs both, that is only for a back end without Ex, and for k = 0, which Ex may refuse.
    """
    lead, tests = c.own_types(family, base, ROUTINE_TYPE)
    run = f"run_{base.name}(call, &fixed)"
    if not base.as_command:
        tests.insert(0, f"(!backend->blas->{family.name} || args->k == 0)")
        run = f"backend->blas->{base.name}(&call->target, &fixed)"
    body = [f"{ROUTINE_TYPE} = {lead};", c.converted(base, "fixed", {}), f"return {run};"]
    return ["if (" + " &&\n    ".join(tests) + ") {", *c.indent(body), "}"]


def idle_return(family: Family) -> str:
    """What ends a call that has nothing to do."""
    if info := family.device_info:
        return f'return clear_device_info(call, "{info.name}", &args->{info.name})'
    return "return CUSHIM_SUCCESS"


def scalar_uses(family: Family) -> list[str]:
    lines = [
        attempt(
            "use_scalar",
            "call",
            f'"{item.name}"',
            f"&args->{item.name}",
            type_of(family, item),
            str(item.count if isinstance(item, Scalar) else 1),
            item.use.name,
        )
        for item in family.data
        if isinstance(item, Scalar) or (isinstance(item, Result) and family.typed_as)
    ]
    for size in family.declared:
        if isinstance(size, Size) and size.unless_zero:
            lines.append(c.in_args(family, f"if (is_zero({size.unless_zero})) {size.name} = 0;"))
    if family.idle_after_scalars:
        lines.append(f"if ({c.in_args(family, family.idle_after_scalars)}) {idle_return(family)};")
    if info := family.device_info:
        lines.append(attempt("use_device_info", "call", f'"{info.name}"', f"&args->{info.name}"))
    return lines


def usage(family: Family, item: Operand) -> str:
    flags = [item.use.name]
    if item.coincides == "true":
        flags.append("MAY_COINCIDE")
    elif item.coincides:
        flags.append(f"({item.coincides} ? MAY_COINCIDE : 0)")
    if isinstance(item, Vector):
        needs_increment = not family.as_command and not family.elementwise
        if needs_increment:
            flags.append("NEEDS_INCREMENT")
        if len(family.operands) == 1 and (needs_increment or family.typed_as):
            flags.append("RUNS_FORWARD")
    return " | ".join(flags)


def unused(item: Operand) -> str:
    """The condition under which the call does not touch the operand."""
    conditions = []
    if item.unless_zero:
        conditions.append(f"is_zero({item.unless_zero})")
    if item.only_if:
        conditions.append(f"!({item.only_if})")
    if item.optional:
        conditions.append(f"!{item.name}.data")
    return " || ".join(conditions)


def operand_use(family: Family, item: Operand) -> str:
    fields = {
        "type": item.type_in_c(ROUTINE_TYPE),
        "kind": "EXTENT_VECTOR" if isinstance(item, Vector) else "EXTENT_MATRIX",
        "rows": item.shape[0],
        "cols": item.shape[1],
        "usage": usage(family, item),
        "step": item.step and f"&{item.step}",
        "stride": item.stride and f"&{item.stride}",
        "count": "" if item.batch is Batch.NONE else "count",
        "fill": "&uplo" if isinstance(item, Matrix) and item.triangle else "",
        "unit": "diag" if isinstance(item, Matrix) and item.triangle and DIAG in family.declared else "",
        "unused": unused(item),
    }
    names = {"name": item.name, "step_name": item.step, "stride_name": item.stride}
    values = [f'.{field} = "{name}"' for field, name in names.items() if name]
    values += [f".{field} = {c.in_args(family, value)}" for field, value in fields.items() if value]
    if isinstance(item, Workspace):
        function = "use_workspace"
    else:
        function = "use_table" if item.batch is Batch.TABLE else "use_array"
    values[0], values[-1] = "&(array_spec){" + values[0], values[-1] + "}"
    return attempt(function, "call", f"&args->{item.name}", *values)


def scaling_alone(family: Family) -> list[str]:
    output = next(item for item in family.operands if item.use is not Use.READ)
    factor = "beta" if any(item.name == "beta" for item in family.data) else "alpha"
    scale = f"return scale_output(call, &args->alpha, &args->{factor});"
    return ["if (is_zero(call, &args->alpha)) {", *c.indent([operand_use(family, output), scale]), "}"]


def execution(family: Family) -> list[str]:
    name = family.name
    if not family.elementwise:
        return [f"return backend->blas->{name}(&call->target, args);"]
    pieces = [
        c.call(
            "take_piece",
            [type_of(family, x), f"&piece.{x.name}", f"&piece.{x.step}", "args->n", "first", "piece.n"],
            ";",
        )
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


def table_checks(family: Family) -> list[str]:
    has_options = any(item.name == "computetype" for item in family.arguments)
    fast = "options_allow_fast_math(args->computetype, args->algo)" if has_options else "false"
    group = ["(table_group){0", "0", c.in_args(family, family.inner), type_of(family, family.operands[0]), fast + "}"]
    return ["TRY(check_tables_apart(call));", c.call("mark_misaligned_tables", ["call", *group], ";")]


def run_function(family: Family) -> str:
    result = family.result
    body = value_checks(family)
    as_fixed = [line for base in family.typed_as for line in as_fixed_family(family, BY_NAME[base])]
    if as_fixed:
        as_fixed.append(f"if (!backend->blas->{family.name}) return refuse_types();")
    # cushim's own kernels accept more than cuBLAS does, so their families take over before the operands are checked.
    takes_over_early = any(BY_NAME[base].as_command for base in family.typed_as)
    if takes_over_early:
        body += as_fixed
    if family.idle:
        # An empty reduction still has a result to write.
        outcome = "args->n = 0" if result else idle_return(family)
        body.append(f"if ({c.in_args(family, family.idle)}) {outcome};")
    body += scalar_uses(family)
    if family.only_scales:
        body += scaling_alone(family)
    if family.only_moves:
        body.append(f"accept_integers({ROUTINE_TYPE}, &args->x, &args->y);")
    body += [operand_use(family, item) for item in family.operands]
    if family.has_tables:
        body += table_checks(family)
    if result and result.kind is Kind.INDEX:
        body.append("TRY(check_index_result(call, &args->result, args->n));")
    if result and not family.typed_as:
        body.append(f'TRY(use_result(call, "result", &args->result, {type_of(family, result)}));')
    length = "args->n" if family.operands else "0"
    order = f"blas_order_commands(call, {length})" if family.as_command else "blas_order(call)"
    body.append(f"TRY({order});")
    if not takes_over_early:
        body += as_fixed
    body += execution(family)
    parameters = ["blas_call *call", f"{family.name}_args *args"]
    if family.has_tables:
        parameters.insert(1, "const cushim_handle *handle")
    return c.function(f"static cushim_status run_{family.name}", parameters, body)


def trace_lines(family: Family) -> list[str]:
    names = [f"args->{item.name}" for item in family.arguments]
    parts = [names[first : first + 8] for first in range(0, len(names), 8)]
    return [c.call("TRACE_CALL" if part is parts[-1] else "TRACE_ARGUMENTS", part, ";") for part in parts]


def core_function(family: Family) -> str:
    values = "call, handle, args" if family.has_tables else "call, args"
    body = [
        "blas_call storage, *call = &storage;",
        "cushim_status status = blas_open(call, routine, handle);",
        *trace_lines(family),
        f"if (status == CUSHIM_SUCCESS) status = run_{family.name}({values});",
    ]
    if family.has_tables:
        body.append("if (status == CUSHIM_SUCCESS) status = fetch_aligned_copies(call);")
    body.append("status = blas_close(call, status);")
    if family.result:
        body.append(f"if (status != CUSHIM_SUCCESS) result_set_nan(&args->result, {type_of(family, family.result)});")
    return c.function(f"cushim_status cushim_core_{family.name}", c.core_parameters(family), [*body, "return status;"])


def command_function(family: Family) -> str:
    scalars = [f"args->{item.name}" for item in family.data if isinstance(item, Scalar)]
    if family.operands:
        x, y = family.operands[0], family.operands[-1]
        values = ["target", f"COMMAND_{family.name.upper()}", c.in_args(family, f"n, &{x.name}, {x.step}")]
        values += [c.in_args(family, f"&{y.name}, {y.step}"), *[*(f"&{name}" for name in scalars), "NULL", "NULL"][:2]]
        body = c.call("return command_on_vectors", values, ";")
    else:
        body = f"return command_givens(target, (void *[MAX_SCALARS]){{{'.data, '.join(scalars)}.data}});"
    return c.function(f"cushim_status command_{family.name}", c.backend_parameters(family), [body])


def core_source(families: list[Family]) -> str:
    parts = [command_function(family) for family in families if family.as_command]
    for family in families:
        if "core" not in family.by_hand:
            parts.append(run_function(family))
        parts.append(core_function(family))
        values = [c.member_value(item) for item in family.arguments]
        for routine in family.routines:
            body = [
                c.routine_record(routine),
                f"{family.name}_args args = {{{c.call('', values)[1:-1]}}};",
                f"return cushim_core_{family.name}(&routine, &handle, &args);",
            ]
            parts.append(c.function(f"cushim_status cushim_{routine.snake_name}", c.parameters(family, routine), body))
    return c.source(['"call/alignment.h"', '"blas/grouped.h"'], parts)
