"""Spelling and layout shared by the emitters of Fortran."""

from __future__ import annotations

from collections.abc import Iterable

import c_text as c

C_KINDS = (
    "c_char, c_double, c_double_complex, c_float, c_float_complex, c_int, c_int8_t, &\n"
    "  c_int16_t, c_int32_t, c_int64_t, c_ptr"
)


def interface(name: str, binding: str, dummies: dict[str, str], returns: str | None) -> list[str]:
    """An interface body. `dummies` maps each name to its declaration; `{}` is where it goes."""
    unit = "function" if returns else "subroutine"
    tail = " result(outcome)" if returns else ""
    head = c.call(f"{unit} {name}", dummies, tail).replace("\n", " &\n")
    body = ["import", "implicit none"]
    body += [declaration.format(dummy) for dummy, declaration in dummies.items()]
    if returns:
        body.append(f"{returns} :: outcome")
    return [f'{head} &\n    bind(C, name="{binding}")', *c.indent(body), f"end {unit} {name}"]


def block(name: str, bodies: Iterable[str]) -> list[str]:
    return [f"interface {name}".strip(), *c.indent(bodies), f"end interface {name}".strip()]


def module(name: str, uses: Iterable[str], public: Iterable[str], body: Iterable[str]) -> str:
    lines = [
        f"use, intrinsic :: iso_c_binding, only: {C_KINDS}",
        *uses,
        "implicit none",
        "private",
        *(f"public :: {item}" for item in public),
        *body,
    ]
    return "\n".join([f"! {c.BANNER}", f"module {name}", *c.indent(lines), f"end module {name}\n"])
