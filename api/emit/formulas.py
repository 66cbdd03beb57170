"""The C side of the table of elemental operations, and its reference page."""

from __future__ import annotations

import json
from pathlib import Path

from emit import c_text as c
from table.formulas import MAKE_COMPLEX, OPERATIONS, Operation, Result

C_SOURCES = Path(__file__).parents[2] / "c"
KINDS = ("real", "complex", "integer", "logical")
PUBLIC = [item for item in OPERATIONS if item.generic]


def tag(operation: Operation) -> str:
    return f"OPERATION_{operation.name.upper()}"


def texts(operation: Operation) -> dict[str, str]:
    """An integer is held as a real, and adding 0 keeps it from being -0."""
    given = {kind: getattr(operation, kind) for kind in KINDS if getattr(operation, kind)}
    whole = {Result.INTEGER: KINDS, Result.SAME: ("integer",)}.get(operation.result, ())
    return {kind: f"({text}) + 0.0" if kind in whole else text for kind, text in given.items()}


def gives_complex(operation: Operation, kind: str) -> bool:
    keeps_type = operation.result is Result.SAME
    return operation.name in MAKE_COMPLEX or (kind == "complex" and keeps_type)


def cases(body: dict[tuple[Operation, str], list[str]]) -> list[str]:
    """Cases with the same statements share them."""
    labels: dict[tuple[str, ...], list[str]] = {}
    for (operation, kind), statements in body.items():
        labels.setdefault(tuple(statements), []).append(f"case {tag(operation)} * KINDS + KIND_{kind.upper()}:")
    lines = ["switch (operation * KINDS + kind) {"]
    for shared, group in labels.items():
        lines += [*group, "{", *c.indent(shared), "}"]
    return [*lines, "default: break;", "}"]


def one_value(operation: Operation, kind: str, text: str) -> list[str]:
    operands = [
        f"const wide_number {name} = {name}_wide;" if kind == "complex" else f"const double {name} = {name}_wide.re;"
        for name in operation.operands
    ]
    return [*operands, f"return {text};" if gives_complex(operation, kind) else f"return wide_of({text}, 0);"]


def header() -> str:
    body = {(item, kind): one_value(item, kind, text) for item in OPERATIONS for kind, text in texts(item).items()}
    parameters = ["int operation", "int kind", *(f"wide_number {name}_wide" for name in "abc")]
    parts = [
        "typedef enum operation_code {\n  "
        + ",\n  ".join([*map(tag, OPERATIONS), "OPERATION_COUNT"])
        + "\n} operation_code;",
        "extern const operation_entry operation_table[OPERATION_COUNT];",
        c.function(
            "static inline HOST_AND_DEVICE wide_number operation_result", parameters, [*cases(body), "return a_wide;"]
        ),
    ]
    return c.header("CUSHIM_FORMULA_OPERATIONS_H", ['"backend/formula_math.h"', '"backend/formula_plan.h"'], parts)


def builder_head(operation: Operation) -> tuple[str, list[str]]:
    return f"cushim_formula cushim_formula_{operation.name}", [f"cushim_formula {name}" for name in operation.operands]


def public_header() -> str:
    """cushim_formulas.h includes it."""
    declarations = [c.call(f"CUSHIM_API {head}", parameters, ";") for head, parameters in map(builder_head, PUBLIC)]
    return c.header("CUSHIM_ELEMENTAL_BUILDERS_H", [], ["\n".join(declarations)])


def core_source() -> str:
    entries = [
        f"  {{{json.dumps(item.generic or item.name)}, {len(item.operands)}, RESULT_{item.result.name}, "
        f"{{{', '.join(json.dumps(texts(item)[kind]) if kind in texts(item) else 'NULL' for kind in KINDS)}}}}},"
        for item in OPERATIONS
    ]
    builders = [
        c.function(*builder_head(item), [f"return cushim_core_formula_apply({tag(item)}, {operands});"])
        for item in PUBLIC
        for operands in [", ".join([*item.operands, "no_formula", "no_formula"][:3])]
    ]
    table = "\n".join(["const operation_entry operation_table[OPERATION_COUNT] = {", *entries, "};"])
    return c.source(['"formula/builders.h"', "<stddef.h>"], [table, *builders])


def block_loop(operation: Operation, kind: str, text: str) -> list[str]:
    operands = [
        f"const wide_number {name} = {{{name}s.re[i], {name}s.im[i]}};"
        if kind == "complex"
        else f"const double {name} = {name}s.re[i];"
        for name in operation.operands
    ]
    if gives_complex(operation, kind):
        stores = [f"const wide_number value = {text};", "re[i] = value.re;", "im[i] = value.im;"]
    else:
        stores = [f"re[i] = {text};"]
    return ["#pragma omp simd", "for (int i = 0; i < count; i++) {", *c.indent([*operands, *stores]), "}", "break;"]


def cpu_source() -> str:
    body = {(item, kind): block_loop(item, kind, text) for item in OPERATIONS for kind, text in texts(item).items()}
    parameters = [
        "int operation",
        "int kind",
        "int count",
        "double *re",
        "double *im",
        *(f"block_view {name}s" for name in "abc"),
    ]
    function = c.function("void operate_on_block", parameters, cases(body))
    # clang-tidy does not look inside an OpenMP loop, and so takes them all for the same.
    parts = c.exempt_from("bugprone-branch-clone", [function])
    return c.source(['"cpu/formula.h"', '"formula_operations.h"'], parts)


def embedded_headers(names: list[str]) -> str:
    entries = []
    for name in names:
        lines = (C_SOURCES / name).read_text(encoding="utf-8").splitlines(keepends=True)
        entries += [f'  {{"{name}",', *(f"   {json.dumps(line)}" for line in lines), "  },"]
    table = "\n".join(["const embedded_header embedded_headers[] = {", *entries, "};"])
    return c.source(['"cuda/formula/source.h"'], [table, f"const int embedded_header_count = {len(names)};"])


def reference() -> str:
    lines = [
        "# Elemental operations",
        "",
        "<!-- Generated from api/table/formulas.py by `./run reference`. Do not edit. -->",
        "",
        "These apply to [array formulas](arrays.md). Numeric operands of different types and kinds are first promoted,",
        "as in Fortran's arithmetic.",
        "",
        "| Fortran | C | Operands | Result |",
        "|---|---|---|---|",
    ]
    for item in PUBLIC:
        sign = item.generic.removeprefix("operator(").removesuffix(")")
        operands = ", ".join(item.operands)
        if sign == item.generic:
            form = f"{sign}({operands})"
        else:
            form = f"a {sign} b" if len(item.operands) == 2 else f"{sign} a"
        lines.append(f"| `{form}` | `cushim_formula_{item.name}` | {', '.join(texts(item))} | {item.result.value} |")
    return "\n".join(lines) + "\n"
