"""Spelling and layout shared by the emitters of Fortran."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import c_text as c

C_KINDS = (
    "c_char, c_double, c_double_complex, c_float, c_float_complex, c_int, c_int8_t, &\n"
    "  c_int16_t, c_int32_t, c_int64_t, c_ptr"
)


def unit_of(name: str, dummies: dict[str, str], returns: str | None) -> tuple[str, list[str], str]:
    """A procedure's first line, declarations and last line. `dummies` maps each name to its
    declaration; `{}` is where it goes."""
    unit = "function" if returns else "subroutine"
    head = c.call(f"{unit} {name}", dummies, " result(outcome)" if returns else "").replace("\n", " &\n")
    declarations = [declaration.format(dummy) for dummy, declaration in dummies.items()]
    return head, declarations + [f"{returns} :: outcome"] * bool(returns), f"end {unit} {name}"


def interface(name: str, binding: str, dummies: dict[str, str], returns: str | None) -> list[str]:
    head, declarations, end = unit_of(name, dummies, returns)
    return [f'{head} &\n    bind(C, name="{binding}")', *c.indent(["import", "implicit none", *declarations]), end]


def procedure(
    name: str, dummies: dict[str, str], body: list[str], returns: str | None = None, prefix: str = ""
) -> list[str]:
    head, declarations, end = unit_of(name, dummies, returns)
    return [prefix + head, *c.indent([*declarations, *body]), end]


def block(name: str, bodies: Iterable[str]) -> list[str]:
    return [f"interface {name}".strip(), *c.indent(bodies), f"end interface {name}".strip()]


def module(
    name: str, uses: Iterable[str], public: Iterable[str], body: Iterable[str], procedures: Sequence[str] = ()
) -> str:
    lines = [
        f"use, intrinsic :: iso_c_binding, only: {C_KINDS}",
        *uses,
        "implicit none",
        "private",
        *(f"public :: {item}" for item in public),
        *body,
    ]
    contained = ["contains", *c.indent(procedures)] if procedures else []
    return "\n".join([f"! {c.BANNER}", f"module {name}", *c.indent(lines), *contained, f"end module {name}\n"])
