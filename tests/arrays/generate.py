"""Writes a program that crosses the ways to make an array with the calls that take one.

Each call is written out beside each array, because passing the array on would change its descriptor.

Usage: generate.py OUTPUT
"""

import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Way:
    """`make` builds the array from the seed `s`, which has n elements, or `s2`, which is 4 by 6.

    `@` stands for the element type. With `dummy`, `make` calls `inner`, which declares its arguments so.
    """

    name: str
    declare: str
    make: str
    array: str = "a"
    rank: int = 1
    first: int = 1
    close: str = ""
    dummy: str = ""
    only: str = ""
    writable: bool = True
    sections: bool = True


VECTOR, MATRIX = "@, allocatable :: a(:)", "@, allocatable :: a(:,:)"
TARGET = "@, allocatable, target :: b(:); @, pointer :: a(:)"
SHIFTED = "a = cshift(s, zero)"

INTRINSICS = [
    ("reshape", 1, "reshape(s2, [n])", ""),
    ("reshape to a matrix", 2, "reshape(s, [4, n/4])", ""),
    ("cshift", 1, "cshift(s, zero)", ""),
    ("eoshift", 1, "eoshift(s, zero, s(1))", ""),
    ("pack", 1, "pack(s, everywhere)", ""),
    ("unpack", 1, "unpack(s, everywhere, s)", ""),
    ("spread", 2, "spread(s(:4), 2, n/4)", ""),
    ("transpose", 2, "transpose(s2)", ""),
    ("transfer", 1, "transfer(s, s)", ""),
    ("matmul", 2, "matmul(s2, identity)", "real"),
    ("matmul with a vector", 1, "matmul(s(:6), identity)", "real"),
    ("sum", 1, "sum(s2, dim=zero + 1)", "real"),
    ("product", 1, "product(s2, dim=zero + 1)", "real"),
    ("maxval", 1, "maxval(s2, dim=zero + 1)", "real integer"),
    ("minval", 1, "minval(s2, dim=zero + 1)", "real integer"),
    ("norm2", 1, "norm2(reshape(s, [1, n]), dim=zero + 1)", "real"),
    ("maxloc", 1, "maxloc(s2, dim=zero + 1)", "integer"),
    ("minloc", 1, "minloc(s2, dim=zero + 1)", "integer"),
    ("findloc", 1, "findloc(s2 > 0, .true., dim=zero + 1)", "integer"),
    ("count", 1, "count(s2 > 0, dim=zero + 1)", "integer"),
]

WAYS = [
    Way("explicit shape", "@ :: a(n)", "a = s"),
    Way("explicit matrix", "@ :: a(4, 6)", "a = s2", rank=2),
    Way("allocate", VECTOR, "allocate (a(n)); a(:) = s"),
    Way("source", VECTOR, "allocate (a, source=cshift(s, zero))"),
    Way("mold", MATRIX, "allocate (a, mold=reshape(s, [4, n/4])); a(:,:) = s2", rank=2),
    *(
        Way(name, (VECTOR, MATRIX)[rank - 1], f"a = {value}", rank=rank, only=only)
        for name, rank, value, only in INTRINSICS
    ),
    Way("saved", "@, allocatable, save :: a(:)", SHIFTED),
    Way("resized", VECTOR, f"allocate (a(2)); {SHIFTED}"),
    Way("resized from itself", VECTOR, "a = [s, s]; a = pack(a, [everywhere, .not. everywhere])"),
    Way("resized matrix", MATRIX, "allocate (a(1, 1)); a = reshape(s, [4, n/4])", rank=2),
    Way("assigned function result", VECTOR, "a = shifted(s)"),
    Way("function result", "", "", "shifted(s)", writable=False, sections=False),
    Way("intrinsic's result", "", "", "reshape(s, [4, n/4])", rank=2, writable=False, sections=False),
    Way("component", "type(holder_$) :: h", "h%a = cshift(s, zero)", "h%a"),
    Way("copied component", "type(holder_$) :: h, g(2)", "h%a = cshift(s, zero); g(2) = h", "g(2)%a"),
    Way("component of an array", "type(triple_$) :: p(n)", "p%b = s", "p%b", sections=False, only="real integer"),
    Way("move_alloc", "@, allocatable :: a(:), b(:)", "b = cshift(s, zero); call move_alloc(b, a)"),
    Way("pointer", TARGET, "b = cshift(s, zero); a => b"),
    Way("pointer to a section", TARGET, "b = cshift([s, s], zero); a => b(n:1:-1)", only="real"),
    Way("remapped", TARGET.replace("a(:)", "a(:,:)"), "b = cshift(s, zero); a(0:3, 0:5) => b", rank=2, first=0),
    Way(
        "pointer to a component",
        "type(triple_$), target :: p(n); @, pointer :: a(:)",
        "p%b = s; call point_at_component(a, p); if (.not. assumed_shape_sees(a, s)) return",
        only="real",
    ),
    Way("associate", "@, allocatable :: b(:)", "b = cshift(s, zero); associate (a => b)", close="end associate"),
    Way("low bound", "@ :: a(-5:n - 6)", "a = s", first=-5),
    Way("allocated low bound", VECTOR, "allocate (a(7:n + 6)); a = cshift(s, zero)", first=7),
    *(
        Way(
            f"{name} dummy",
            f"{VECTOR}; target :: a",
            f"{SHIFTED}; call inner(a)",
            dummy=f"@{attributes} :: a{shape}",
            **rest,
        )
        for name, attributes, shape, rest in [
            ("assumed-shape", "", "(:)", {}),
            ("target", ", target", "(0:)", {"first": 0}),
            ("contiguous", ", contiguous", "(:)", {}),
            ("optional", ", optional", "(:)", {}),
            ("explicit-shape", "", "(n)", {}),
            ("assumed-size", "", "(*)", {"array": "a(:n)", "sections": False}),
            ("allocatable", ", allocatable", "(:)", {}),
            ("pointer", ", pointer, intent(in)", "(:)", {}),
        ]
    ),
    Way(
        "select rank",
        VECTOR,
        f"{SHIFTED}; call inner(a)",
        dummy="@ :: a(..); select rank (a); rank (1)",
        close="end select",
    ),
    Way("assumed-rank dummy", VECTOR, f"{SHIFTED}; call inner(a)", dummy="@ :: a(..)", sections=False, only="real"),
]

# X is the array. Each call's status goes to a check in support.f90.
UPLOADS = [
    "cudaMemcpy(d, X, length)",
    "cudaMemcpyAsync(d, X, length, stream)",
    "cudaMemcpy2D(d, 1, X, 1, 1, length)",
    "cudaMemcpy2DAsync(d, length, X, length, length, 1, stream)",
    "cublasSetVector(length, 8, X, 1, d, 1)",
    "cublasSetVectorAsync(length, 8, X, 1, d, 1, stream)",
    "cublasSetMatrix(1, length, 8, X, 1, d, 1)",
    "cublasSetMatrixAsync(length, 1, 8, X, length, d, length, stream)",
]
DOWNLOADS = [call.replace("X", "\0").replace("d,", "X,").replace("\0", "d") for call in UPLOADS[:4]] + [
    call.replace("Set", "Get").replace(" d,", " \0,").replace("X", "d").replace("\0", "X") for call in UPLOADS[4:]
]
READS = [
    *(f"call uploaded({call})" for call in UPLOADS),
    "call dcopy(length, X, 1, out, 1); call copied()",
    "call dgemm('n', 'n', length, 1, 1, one, X, length, [one], 1, nought, out, length); call copied()",
]
WRITES = [*(f"call downloaded({call})" for call in DOWNLOADS), "call dscal(length, two, X, 1); call doubled()"]
ASSIGNMENTS = {
    1: [
        "vector = X; call cushim_copy(vector%d(), out(:length)); call copied()",
        "call cushim_copy(X, d(:length)); call uploaded(0)",
    ],
    2: [
        "matrix = X; call ok(cudaMemcpy(out, matrix%d(), length)); call copied()",
        "call cushim_copy(X, d2); call uploaded(0)",
    ],
}
ASSIGNED = {
    1: [
        "X = .dev.d(:length) + 0; call downloaded(0)",
        "call cushim_store(X, +(.dev.d(:length))); call downloaded(0)",
        "vector = fresh(:length); X = vector; call downloaded(0)",
        "call cushim_copy(d(:length), X); call downloaded(0)",
    ],
    2: [
        "X = .dev.d2 + 0; call downloaded(0)",
        "matrix = reshape(fresh, shape(d2)); X = matrix; call downloaded(0)",
        "call cushim_copy(d2, X); call downloaded(0)",
    ],
}
# Where ordinary memory is an operand.
OPERANDS = {
    1: [
        "call uploaded(cublasDcopy_v2(handle, length, X, 1, d, 1))",
        "call cushim_scal(0, d); call cushim_axpy(1, X, d(:length)); call uploaded(0)",
        "total = device_dot(X, d(:length)) + device_nrm2(d(:0)); call dotted()",
        "total = 0; call cushim_dot_accumulate(X, d(:length), total); call dotted()",
        "call cushim_gemv(reshape(fresh, [1, length]), X, out(:1)); total = out(1); call dotted()",
    ],
    2: [
        "call cushim_gemm(X, identity(:columns, :columns), d2); call uploaded(0)",
        "call cublasDgemm('n', 'n', rows, columns, columns, one, X, rows, identity, 6, nought, d, rows)\n"
        "call uploaded(0)",
        "total = 0; call cushim_dot_accumulate(X, d2, total); call dotted()",
        "call cushim_scal(0, d); call cushim_gemm_abs2(X, identity(:columns, :columns), d2); call squared()",
    ],
}
UPDATED_OPERANDS = {
    1: ["call cublasDscal(length, two, X, 1); call doubled()", "call cushim_scal(2, X); call doubled()"],
    2: ["call cushim_gemm(d2, identity(:columns, :columns), X); call downloaded(0)"],
}
LISTS = [
    "call shaped(cudaMalloc(cube, X), .false.)",
    "call shaped(cudaMallocHost(cube, [1, 1, 1], lbounds=X), .true.)",
    "call grouped(cublasDgemmGroupedBatched(handle, no_op, no_op, X, ones, ones, unit, table(:, 1), X, &\n"
    "table(:, 2), ones, nil, table(:, 3), X, 3, ones))",
]
PIVOTS = ["call solved(cublasDgetrsBatched(handle, CUBLAS_OP_N, 4, 1, table(:, 1), 4, X, table(:, 2), 4, info, 1))"]
TABLES = ["call batched(cublasDgemmBatched(handle, 0, 0, 1, 1, 1, one, X, 1, X, 1, nought, outputs, 1, length))"]

FORMULAS = "use cushim_arrays, only: assignment(=), operator(+), operator(.dev.)"
TYPES = {"real": "real(real64)", "integer": "integer", "address": "type(c_devptr)"}


def loop(way, array, calls, on_unified):
    """Each turn checks what the previous call left in the array, and makes the next call."""
    everything = calls + on_unified
    assumed_rank = way.name == "assumed-rank dummy"
    lines = [f"do turn = 1, merge({len(everything) + 1}, {len(calls) + 1}, unified)"]
    label = f'"{way.name}: {array}"'
    if assumed_rank:
        lines += ["select rank (a)", "rank (1)", f"call observe({label}, turn, [a], shape(a))", "end select"]
    else:
        lines.append(f"call observe({label}, turn, [{array}], shape({array}))")
    lines.append(f"if (turn > {len(calls)} .and. .not. unified) exit")
    lines.append("select case (turn)")
    for number, call in enumerate(everything, start=1):
        lines += [f"case ({number})", call.replace("X", array)]
    return [*lines, "end select", "end do"]


def cells(way, kind):
    def section(*subscripts):
        return f"{way.array}({', '.join(subscripts)})"

    first = way.first
    if kind == "integer":
        # Pivots may have no gaps, and a list has three values.
        lines = loop(
            way, way.array, ["call listed(cudaMemcpy(integers, X, length))"], PIVOTS if way.array != "p%b" else []
        )
        if way.sections:
            lines += loop(way, section(f"{first + 4}:{first}:-2"), LISTS, [])
            lines += loop(way, section(f"{first + 1}:{first + 3}"), LISTS, [])
        return lines
    arrays = [way.array]
    if way.sections:
        arrays.append(section(f"{first + 5}:{first}:-2") if way.rank == 1 else section(f"{first + 1}:", "::2"))
    if kind == "address":
        return [line for array in arrays for line in loop(way, array, TABLES, [])]
    calls, on_unified = READS + ASSIGNMENTS[way.rank], OPERANDS[way.rank]
    if way.writable:
        calls, on_unified = calls + WRITES + ASSIGNED[way.rank], on_unified + UPDATED_OPERANDS[way.rank]
    if way.name == "assumed-rank dummy":
        calls = [call for call in calls if "vector" not in call and "X = " not in call]
    return [line for array in arrays for line in loop(way, array, calls, on_unified)]


def procedure(name, way, kind):
    body = [*cells(way, kind), way.close]
    lines = [f"subroutine {name}(s, s2)", "@, intent(in) :: s(n), s2(4, 6)", "integer :: turn", way.declare, way.make]
    lines += ["contains", "subroutine inner(a)", way.dummy, *body, "end subroutine"] if way.dummy else body
    return "\n".join([*lines, "end subroutine"]).replace("@", TYPES[kind]).replace("$", kind)


def whole_lists():
    """The lists of extents that programs write, where the whole array has three values."""
    lines = ["subroutine whole_lists()", "integer, allocatable :: a(:)", "integer :: turn"]
    for name, value in [("cshift", "cshift([2, 3, 4], zero + 1)"), ("pack", "pack([2, 0, 3, 4], [2, zero, 3, 4] > 0)")]:
        lines += [f"a = {value}", *loop(Way(name, "", ""), "a", LISTS, []), "deallocate (a)"]
    return "\n".join([*lines, "end subroutine"])


def program():
    procedures, calls = [whole_lists()], ["call dirty_stack(garbage(i)); call whole_lists()"]
    for number, way in enumerate(WAYS):
        for kind in way.only.split() or (TYPES if way.rank == 1 else ["real"]):
            name = f"way_{number}_{kind}"
            procedures.append(procedure(name, way, kind))
            calls.append(f"call dirty_stack(garbage(i)); call {name}({kind}_seed, {kind}_matrix)")
    module = ["module ways", "use array_support", FORMULAS, "implicit none", "contains", *procedures, "end module"]
    main = ["program cross", "use ways", "implicit none", "integer :: i", "call set_up()", "do i = 1, garbage_count"]
    return "\n".join([*module, *main, *calls, "end do", "call finish()", "end program\n"])


Path(sys.argv[1]).write_text(program())
