"""Writes a program that runs random statements on host arrays and on the device, and compares the results.

The device's views of one type all lie in one buffer, so the sides of a statement often overlap. The host reads a
copy of that buffer, which is what Fortran means by such a statement.

Usage: generate.py OUTPUT FIRST_SEED COUNT
"""

import sys
from pathlib import Path

from random_values import EPSILON, NUMBERS, SIDES, TYPES, Values

BUFFERS = {**TYPES, "xx": "real(8)"}  # the last holds NaN and infinity
PER_MODULE = 50
DATA = {
    "r": "quarters(seed)",
    "c": "cmplx(quarters(seed), quarters(seed + 10), 8)",
    "i": "nint(quarters(seed))",
    "l": "quarters(seed) > 0",
    "x": "with_specials(quarters(seed))",
}


def views_module():
    """`s` is the host's source, `h` its left side, `d` the device's buffer, and `g` what that got."""
    lines = [
        "module views",
        "use cudafor",
        "use cushim_arrays, only: cushim_copy",
        "use formula_support",
        "implicit none",
    ]
    setting, checks = [], []
    for seed, (kind, declared) in enumerate(BUFFERS.items()):
        lines += [
            f"{declared}, pointer, contiguous :: {b}_{kind}_{r}({','.join(':' * r)})" for b in "shdg" for r in SIDES
        ]
        setting += [f"allocate ({b}_{kind}_1(4096))" for b in "shg"]
        setting += [
            f"call ok(cudaMalloc(d_{kind}_1, 4096))",
            f"s_{kind}_1 = {DATA[kind[0]].replace('seed', str(seed))}",
        ]
        setting += [
            f"{b}_{kind}_{rank}({', '.join([f'1:{side}'] * rank)}) => {b}_{kind}_1"
            for b in "shdg"
            for rank, side in list(SIDES.items())[1:]
        ]
        setting.append(f"call reset_{kind}()")
        got, wanted = (f"merge(1, 0, {b}_l4_1)" if kind == "l4" else f"{b}_{kind}_1" for b in "gh")
        checks += [
            f"subroutine reset_{kind}()",
            f"h_{kind}_1 = s_{kind}_1; g_{kind}_1 = s_{kind}_1; call cushim_copy(s_{kind}_1, d_{kind}_1)",
            "end subroutine",
            f"subroutine compare_{kind}(seed, tolerance)",
            "integer, intent(in) :: seed; real(8), intent(in) :: tolerance",
            f"call compare(seed, cmplx({got}, kind=8), cmplx({wanted}, kind=8), tolerance); call reset_{kind}()",
            "end subroutine",
        ]
    return [*lines, "contains", "subroutine set_up()", *setting, "end subroutine", *checks, "end module"]


def statement(seed):
    values = Values(seed)
    choose = values.random
    kind, shape = choose.choice(list(TYPES)), values.shape()
    way = choose.choice(["section", "section", "store", "object", "host", "scalar"])
    if way == "scalar":
        value, left = values.reduction(kind, None, 2, False, kind == "r8"), kind
    else:
        value = values.array(kind, shape, choose.randint(1, 3), wild=kind == "r8")
        may_be_whole = not value.error and kind != "r8" and kind != "i4"
        left = kind if kind in ("l4", "i4") else choose.choice([kind, kind, *NUMBERS[: 4 + may_be_whole]])
    view = f"_{left}_1(3)" if way == "scalar" else values.section(left, shape)
    right = f".dev.{value.device}" if value.device.startswith("object") else value.device
    download = f"call cushim_copy(d_{left}_1, g_{left}_1)"
    if way == "object" and left != "l4" and len(shape) <= 4:
        name = values.new_object(left, len(shape), None)
        lines = [f"{name} = {right}", f"g{view} = {name}"]
    elif way in ("host", "scalar"):
        lines = [f"g{view} = {right}"]
    else:
        lines = [f"call cushim_store(d{view}, {right})" if way == "store" else f"d{view} = {right}", download]
    tolerance = value.error + (value.size * EPSILON[left[1]] if value.error else 0)
    oracle = value.host.replace("device_diagonal", "host_diagonal").replace("device_gather", "host_gather")
    return [f"subroutine device_{seed}()", *values.declarations, *values.setup, *lines, "end subroutine"], [
        f"subroutine host_{seed}()",
        f"h{view} = {oracle}",
        f"call compare_{left}({seed}, {2 * tolerance:.3e}_8)",
        "end subroutine",
    ]


def program(seeds):
    """The host's statements see no name of cushim's, so the compiler's own intrinsics are the oracle."""
    lines, uses, calls = views_module(), [], []
    for start in range(0, len(seeds), PER_MODULE):
        both = [statement(seed) for seed in seeds[start : start + PER_MODULE]]
        for side, (name, use) in enumerate([("device", ["use cushim_arrays"]), ("host", [])]):
            bodies = [line for pair in both for line in pair[side]]
            lines += [f"module {name}s_{start}", "use views", *use, "implicit none", "contains", *bodies, "end module"]
            uses.append(f"use {name}s_{start}")
    for seed in seeds:
        calls += [f"if (is_chosen({seed})) then", f"call device_{seed}(); call host_{seed}()", "end if"]
    return [
        *lines,
        "program statements",
        *uses,
        "implicit none",
        "call set_up()",
        *calls,
        "call finish()",
        "end program",
    ]


def continued(line):
    return "&\n&".join(line[at : at + 120] for at in range(0, len(line), 120))


output, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
Path(output).write_text("\n".join(map(continued, program(range(first, first + count)))) + "\n")
