"""The generics of cudafor, which need one specific for each type.

A pointer dummy cannot be assumed-type. Nor can the ends of cudaMemcpy: gfortran hands an
assumed-type dummy the value of `c_loc(x)` but the address of a c_ptr variable.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import c_text as c
import fortran_text as f
from model import C4, C8, R4, R8

ALLOCATORS = {"cudaMalloc": "cushim_malloc", "cudaMallocHost": "cushim_malloc_host"}
RELEASERS = {"cudaFree": "cushim_free", "cudaFreeHost": "cushim_free_host"}
COPIES = {"cudaMemcpy": "copy", "cudaMemcpyAsync": "copy_async"}

FLOATS = {"r4": R4.fortran, "r8": R8.fortran, "c4": C4.fortran, "c8": C8.fortran}
NUMBERS = {**FLOATS, **{f"i{size}": f"integer(c_int{8 * size}_t)" for size in (1, 2, 4, 8)}}
ADDRESSES = {"ptr": "type(c_ptr)", "devptr": "type(c_devptr)"}

INTEGER = "type(*), intent(in) :: {}(..)"
OPTIONAL = "type(*), intent(in), optional :: {}(..)"
COPY_OPTIONS = {
    "cudaMemcpy": {"count": INTEGER, "kdir": OPTIONAL},
    "cudaMemcpyAsync": {"count": INTEGER, "kdir": OPTIONAL, "stream": OPTIONAL},
}


@dataclass(frozen=True)
class Specific:
    """Its dummies, and the C call that serves it."""

    tag: str
    dummies: dict[str, str]
    server: str
    values: list[str]


def pointer_forms(intent: str) -> dict[str, str]:
    forms = {tag: f"{kind}, pointer, {intent} :: {{}}(..)" for tag, kind in NUMBERS.items()}
    # Rank by rank, since an assumed rank would clash with the lone c_devptr.
    for rank in range(1, 16):
        forms[f"table{rank}"] = f"type(c_devptr), pointer, {intent} :: {{}}({','.join(':' * rank)})"
    return forms


def allocation_specifics(name: str) -> list[Specific]:
    allocates = name in ALLOCATORS
    verb, intent = ("allocate", "intent(out)") if allocates else ("release", "intent(inout)")
    shape = {"count": OPTIONAL, "lbounds": OPTIONAL} if allocates else {}
    size = {"count": INTEGER} if allocates else {}
    addresses = {tag: f"{kind}, {intent} :: {{}}" for tag, kind in ADDRESSES.items()}
    first = [f'"{name}"', {**ALLOCATORS, **RELEASERS}[name], "devptr"]
    return [
        Specific(tag, {"devptr": text, **rest}, f"{verb}_{form}", [*first, *rest])
        for form, texts, rest in (("array", pointer_forms(intent), shape), ("address", addresses, size))
        for tag, text in texts.items()
    ]


def copy_end(tag: str, name: str) -> tuple[str, str]:
    """The declaration of one end of a copy, and its value in C."""
    if tag == "ptr":
        return "type(c_ptr), intent(in) :: {}", f"at_address(*{name})"
    # A destination c_devptr may be an expression, or a table that is written: it has no intent.
    intent = ", intent(in)" if name == "src" else "" if tag == "devptr" else ", intent(inout)"
    return f"{ {**NUMBERS, **ADDRESSES}[tag] }{intent} :: {{}}(..)", f"described({name})"


def copy_specifics(name: str) -> list[Specific]:
    """Mixed floating kinds compile, so that the refusal can name them."""
    specifics = []
    for pair in product([*NUMBERS, *ADDRESSES], repeat=2):
        if len(set(pair)) == 1 or set(pair) <= set(FLOATS) or set(pair) & set(ADDRESSES):
            (dst, to), (src, source) = copy_end(pair[0], "dst"), copy_end(pair[1], "src")
            dummies = {"dst": dst, "src": src, **COPY_OPTIONS[name]}
            values = [to, source, *COPY_OPTIONS[name]]
            specifics.append(Specific("_".join(pair), dummies, COPIES[name], values))
    return specifics


GENERICS = {name: allocation_specifics(name) for name in [*ALLOCATORS, *RELEASERS]}
GENERICS.update({name: copy_specifics(name) for name in COPIES})


def binding(name: str, specific: Specific) -> str:
    return f"cushim_f_{name[len('cuda') :].lower()}_{specific.tag}"


def module() -> str:
    body = []
    for name, specifics in GENERICS.items():
        interfaces = [
            f.interface(f"{name}_{item.tag}", binding(name, item), item.dummies, "integer(c_int)") for item in specifics
        ]
        body += f.block(name, [line for lines in interfaces for line in lines])
    return f.module("cushim_memory", ["use cushim_types, only: c_devptr"], GENERICS, body)


def glue() -> str:
    parts = []
    for name, specifics in GENERICS.items():
        for item in specifics:
            parameters = [
                f"{'CFI_cdesc_t *' if text.endswith(')') else 'void **'}{dummy}" for dummy, text in item.dummies.items()
            ]
            body = [c.call(f"return {item.server}", item.values, ";")]
            parts.append(c.function(f"CUSHIM_API int {binding(name, item)}", parameters, body))
    return c.source(['"allocate.h"', '"copy.h"'], parts)
