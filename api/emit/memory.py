"""The generics of cudafor, which need one specific for each type.

A pointer dummy cannot be assumed-type. Nor can the ends of cudaMemcpy: gfortran hands an
assumed-type dummy the value of `c_loc(x)` but the address of a c_ptr variable.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from emit import c_text as c
from model import C4, C8, R4, R8
from model.bindings import OPTIONAL, READ, Binding, Module

ALLOCATORS = {
    "cudaMalloc": "allocate_device",
    "cudaMallocAsync": "allocate_async",
    "cudaMallocHost": "allocate_pinned",
    "cudaHostAlloc": "allocate_pinned",
    "cudaMallocManaged": "allocate_managed",
}
TAKE_FLAGS = {"cudaHostAlloc", "cudaMallocManaged"}
RELEASERS = {"cudaFree": "release_device", "cudaFreeAsync": "release_async", "cudaFreeHost": "release_pinned"}
COPIES = {
    "cudaMemcpy": "copy",
    "cudaMemcpyAsync": "copy_async",
    "cudaMemcpy2D": "copy_2d",
    "cudaMemcpy2DAsync": "copy_2d_async",
    "cudaMemcpyPeer": "copy_peer",
    "cudaMemcpyPeerAsync": "copy_peer_async",
}
FILLS = {"cudaMemset": "fill", "cudaMemsetAsync": "fill_async"}
HINTS = {"cudaMemPrefetchAsync": "hint_prefetch", "cudaMemAdvise": "hint_advise"}

FLOATS = {"r4": R4.fortran, "r8": R8.fortran, "c4": C4.fortran, "c8": C8.fortran}
NUMBERS = {**FLOATS, **{f"i{size}": f"integer(c_int{8 * size}_t)" for size in (1, 2, 4, 8)}}
ELEMENTS = {**NUMBERS, "l4": "logical(4)"}
ADDRESSES = {"ptr": "type(c_ptr)", "devptr": "type(c_devptr)"}

INTEGER = READ


@dataclass(frozen=True)
class Specific:
    """Its dummies, and the C call that serves it."""

    tag: str
    dummies: dict[str, str]
    server: str
    values: list[str]


def pointer_forms(intent: str) -> dict[str, str]:
    forms = {tag: f"{kind}, pointer, {intent} :: {{}}(..)" for tag, kind in ELEMENTS.items()}
    # Rank by rank, since an assumed rank would clash with the lone c_devptr.
    for rank in range(1, 16):
        forms[f"table{rank}"] = f"type(c_devptr), pointer, {intent} :: {{}}({','.join(':' * rank)})"
    return forms


def allocation_specifics(name: str) -> list[Specific]:
    allocates = name in ALLOCATORS
    verb, intent = ("allocate", "intent(out)") if allocates else ("release", "intent(inout)")
    option = {"flags": OPTIONAL} if name in TAKE_FLAGS else stream_dummy(name)
    shape = {"count": OPTIONAL, **option, "lbounds": OPTIONAL} if allocates else option
    size = {"count": INTEGER, **option} if allocates else option
    addresses = {tag: f"{kind}, {intent} :: {{}}" for tag, kind in ADDRESSES.items()}
    first = [f'"{name}"', {**ALLOCATORS, **RELEASERS}[name], "devptr"]
    last = list(option) or ["NULL"]
    return [
        Specific(
            tag,
            {"devptr": text, **rest},
            f"{verb}_{form}",
            [*first, *(dummy for dummy in rest if dummy not in option), *last],
        )
        for form, texts, rest in (("array", pointer_forms(intent), shape), ("address", addresses, size))
        for tag, text in texts.items()
    ]


def copy_end(tag: str, name: str, only_reads: bool) -> tuple[str, str]:
    """The declaration of one end of a copy, and its value in C."""
    if tag == "ptr":
        return "type(c_ptr), intent(in) :: {}", f"at_address(*{name})"
    # A destination c_devptr may be an expression, or a table that is written: it has no intent.
    intent = ", intent(in)" if only_reads else "" if tag == "devptr" else ", intent(inout)"
    return f"{ {**ELEMENTS, **ADDRESSES}[tag] }{intent} :: {{}}(..)", f"described({name})"


def stream_dummy(name: str) -> dict[str, str]:
    return {"stream": OPTIONAL} if name.endswith("Async") else {}


def copy_arguments(name: str) -> list[str]:
    """Those that are not optional, in order."""
    if "2D" in name:
        return ["dst", "dpitch", "src", "spitch", "width", "height"]
    if "Peer" in name:
        return ["dst", "dstDevice", "src", "srcDevice", "count"]
    return ["dst", "src", "count"]


def copy_specifics(name: str) -> list[Specific]:
    """Mixed floating kinds compile, so that the refusal can name them."""
    direction = {} if "Peer" in name else {"kdir": OPTIONAL}
    specifics = []
    for pair in product([*ELEMENTS, *ADDRESSES], repeat=2):
        if len(set(pair)) == 1 or set(pair) <= set(FLOATS) or set(pair) & set(ADDRESSES):
            ends = {"dst": copy_end(pair[0], "dst", only_reads=False), "src": copy_end(pair[1], "src", only_reads=True)}
            dummies = {dummy: ends[dummy][0] if dummy in ends else INTEGER for dummy in copy_arguments(name)}
            dummies.update({**direction, **stream_dummy(name)})
            values = [ends[dummy][1] if dummy in ends else dummy for dummy in dummies]
            specifics.append(Specific("_".join(pair), dummies, COPIES[name], values))
    return specifics


def one_array_specifics(server: str, rest: dict[str, str], only_reads: bool) -> list[Specific]:
    specifics = []
    for tag in [*NUMBERS, *ADDRESSES]:
        declaration, target = copy_end(tag, "devptr", only_reads)
        specifics.append(Specific(tag, {"devptr": declaration, **rest}, server, [target, *rest]))
    return specifics


def fill_specifics(name: str) -> list[Specific]:
    """The value may have any type and kind; fortran/cudafor/fill.c converts it or refuses it."""
    return one_array_specifics(FILLS[name], {"value": READ, "count": INTEGER, **stream_dummy(name)}, only_reads=False)


def hint_specifics(name: str) -> list[Specific]:
    advice = {"advice": INTEGER} if name == "cudaMemAdvise" else {}
    rest = {"count": INTEGER, **advice, "device": INTEGER, **stream_dummy(name)}
    return one_array_specifics(HINTS[name], rest, only_reads=True)


GENERICS = {name: allocation_specifics(name) for name in [*ALLOCATORS, *RELEASERS]}
GENERICS.update({name: copy_specifics(name) for name in COPIES})
GENERICS.update({name: fill_specifics(name) for name in FILLS})
GENERICS.update({name: hint_specifics(name) for name in HINTS})


def symbol(name: str, specific: Specific) -> str:
    return f"cushim_f_{name[len('cuda') :].lower()}_{specific.tag}"


def module() -> Module:
    made = Module("cushim_memory", ["use cushim_types, only: c_devptr"], list(GENERICS))
    for name, specifics in GENERICS.items():
        bindings = [
            Binding(f"{name}_{item.tag}", symbol(name, item), item.dummies, "integer(c_int)") for item in specifics
        ]
        made.bindings += bindings
        made.generics[name] = [item.name for item in bindings]
    return made


def glue() -> str:
    parts = []
    for name, specifics in GENERICS.items():
        for item in specifics:
            parameters = [
                f"{'CFI_cdesc_t *' if text.endswith(')') else 'void **'}{dummy}" for dummy, text in item.dummies.items()
            ]
            body = [c.call(f"return {item.server}", item.values, ";")]
            parts.append(c.function(f"CUSHIM_API int {symbol(name, item)}", parameters, body))
    return c.source(['"cudafor/allocate.h"', '"common/copy.h"', '"cudafor/fill.h"', '"cudafor/hints.h"'], parts)
