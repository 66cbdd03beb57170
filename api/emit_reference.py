"""docs/routines.md."""

from __future__ import annotations

from model import Data, Family, Kind, Matrix, Result, Scalar, Vector

INTRODUCTION = """\
# Routine reference

<!-- Generated from api/routines.py by `./run reference`. Do not edit. -->

Each routine has three forms. For `Ddot`:

| Interface | Call |
|---|---|
| `use cublas_v2` | `istat = cublasDdot(handle, n, x, incx, y, incy, result)`, or `cublasDdot_v2` |
| `use cublas` | `result = cublasDdot(n, x, incx, y, incy)`, or `cublasDdot_v2` with a handle |
| C | `status = cushim_ddot(handle, n, x, incx, y, incy, &result)` |

The legacy form of a routine with no `result` is a subroutine, and takes options as letters.
Vectors and matrices are on the device. Scalars and results are on the host or the device.
"""


def describe(data: Data) -> str:
    kind = {Kind.ELEMENT: "", Kind.REAL: "real ", Kind.INDEX: "integer "}[data.kind]
    if isinstance(data, Vector):
        return f"vector of {data.length}"
    if isinstance(data, Matrix):
        return f"{data.rows} by {data.cols}" + (f" after `{data.op}`" if data.op else "")
    if isinstance(data, Scalar) and data.count > 1:
        return f"{data.count} {kind}scalars"
    return f"{kind}scalar"


def section(family: Family) -> list[str]:
    names = ", ".join(f"`{item.cublas_name}` for {item.type.prose}" for item in family.routines)
    lines = [
        f"## {family.name.replace('_', ' ')}",
        "",
        family.summary.replace("*", "·").replace("|", "\\|"),
        "",
        f"{names}.",
        "",
        f"    (handle, {', '.join(item.name for item in family.arguments)})",
        "",
        "| Argument | Holds | Is |",
        "|---|---|---|",
    ]
    for data in family.declared:
        if isinstance(data, Data):
            lines.append(f"| `{data.name}` | {describe(data)} | {data.use.value} |")
    if family.idle:
        has_result = any(isinstance(item, Result) for item in family.declared)
        outcome = "The result is 0" if has_result else "Nothing happens"
        lines += ["", f"{outcome} if `{family.idle.replace(' || ', '` or `')}`."]
    return [*lines, ""]


def reference(families: list[Family]) -> str:
    return "\n".join([INTRODUCTION, *(line for family in families for line in section(family))])
