"""cuBLAS's eight transfers: their functions in the C API, and their entry points for Fortran."""

from __future__ import annotations

from emit import c_text as c
from table.bindings import TRANSFERS, Transfer


def core_call(transfer: Transfer, values: list[str]) -> str:
    direction = "HOST_TO_DEVICE" if transfer.verb == "Set" else "DEVICE_TO_HOST"
    first = [f'"{transfer.name}"', f"CUSHIM_MEMCPY_{direction}"]
    last = "&stream" if transfer.is_async else "NULL"
    return c.call(f"cushim_core_transfer_{transfer.shape.lower()}", [*first, *values, last])


def c_function(transfer: Transfer) -> str:
    source, destination = transfer.arrays
    types = {source: "const void *", destination: "void *", "stream": "cushim_stream "}
    names = [name.replace("elemSize", "elem_size") for name in transfer.binding.dummies]
    values = [f"array_at({name})" if name in transfer.arrays else name for name in names if name != "stream"]
    head = f"cushim_status {transfer.binding.symbol.replace('_f_', '_')}"
    return c.function(
        head, [types.get(name, "int64_t ") + name for name in names], [f"return {core_call(transfer, values)};"]
    )


def entry_point(transfer: Transfer) -> str:
    ends = dict(zip(transfer.arrays, ("both.from", "both.to")))
    names = list(transfer.binding.dummies)
    values = [ends.get(name, f'decode_integer("{name}", {name})') for name in names if name != "stream"]
    body = [
        "decoded_ends both;",
        f'cushim_core_open_call("{transfer.name}", FAILURE_RETURNS);',
        *(f"refuse_c_ptr({name});" for name in ends),
        c.call("decode_ends", ["&both", *(f"described({name})" for name in ends)], ";"),
        f"return cublas_code({core_call(transfer, values)});",
    ]
    parameters = [f"{'cushim_stream' if name == 'stream' else 'descriptor'} {name}" for name in names]
    return c.function(f"CUSHIM_API int {transfer.binding.symbol}", parameters, body)


def c_api() -> str:
    return c.source(['"transfer/transfer.h"', "<stddef.h>"], map(c_function, TRANSFERS))


def glue() -> str:
    return c.source(['"common/codes.h"', '"common/copy.h"'], map(entry_point, TRANSFERS))
