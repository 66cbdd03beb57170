"""The Fortran interfaces of the runtime table, the C entry points behind them, and docs/runtime.md."""

from __future__ import annotations

from emit import c_text as c
from emit import fortran_text
from model.bindings import Binding, Module
from model.runtime import Call, Library

INCLUDES = ['"common/codes.h"', '"common/decode.h"', '"cublas/handles.h"', '"cudafor/device_properties.h"']
INTRODUCTION = """\
# Runtime reference

<!-- Generated from api/table/runtime.py by `./run reference`. Do not edit. -->

The `cuda` calls are in module `cudafor`, and the `cublas` calls are in both cuBLAS modules. Each is
a function that returns NVIDIA's status code. [Fortran](fortran.md) describes the calls that take
arrays, `cublasGetHandle`, `cudaforGetDefaultStream`, and the calls that give the text of a status.

An integer, flags and a number of bytes may have any integer kind. A stream is an
`integer(cuda_stream_kind)`, or a 0 of any kind. An optional argument that is left out is 0. The C
function is in `cushim.h`, takes the same arguments in the same order, and returns a `cushim_status`.
"""


def symbol(call: Call) -> str:
    return f"cushim_f_{call.name.lower()}"


def module(library: Library) -> Module:
    made = Module(library.module, ["use cushim_types"], [call.name for call in library.calls])
    for call in library.calls:
        dummies = {name: meaning.dummy for name, meaning in call.arguments.items()}
        made.bindings.append(Binding(call.name, symbol(call), dummies, "integer(c_int)"))
    return made


def interfaces(libraries: list[Library]) -> str:
    """No call takes an array, so gfortran too can call C directly."""
    return fortran_text.source(map(module, libraries), for_gfortran=False)


def entry_point(library: Library, call: Call) -> str:
    arguments = call.arguments.items()
    body = []
    if any(meaning.is_checked for _, meaning in arguments):
        # A check that fails needs the call's name before the C function has been entered.
        body.append(f'cushim_core_open_call("{call.name}", {library.on_failure});')
    body += [statement.format(name) for name, meaning in arguments for statement in meaning.before]
    values = [meaning.value.format(name) for name, meaning in arguments]
    body.append(c.call(f"const cushim_status status = {call.served_by}", values, ";"))
    body += [
        f"if (status == CUSHIM_SUCCESS) {meaning.after.format(name)}" for name, meaning in arguments if meaning.after
    ]
    body.append(f"return {library.status_code}(status);")
    parameters = [meaning.parameter.format(name) for name, meaning in arguments]
    return c.function(f"CUSHIM_API int {symbol(call)}", parameters or ["void"], body)


def glue(libraries: list[Library]) -> str:
    return c.source(INCLUDES, [entry_point(library, call) for library in libraries for call in library.calls])


def reference_entry(call: Call) -> list[str]:
    is_public_in_c = call.served_by.startswith("cushim_") and not call.served_by.startswith("cushim_core_")
    in_c = f" In C it is `{call.served_by}`." if is_public_in_c else ""
    lines = [f"### {call.name}({', '.join(call.arguments)})", "", call.summary + in_c, ""]
    for name, meaning in call.arguments.items():
        lines.append(f"- `{name}`: {meaning.prose}{', optional' if meaning.is_optional else ''}")
    return [*lines, ""] if call.arguments else lines


def reference(libraries: list[Library]) -> str:
    lines = [INTRODUCTION]
    for library in libraries:
        for heading, calls in library.sections.items():
            lines += [f"## {heading}", "", *(line for call in calls for line in reference_entry(call))]
    return "\n".join(lines)
