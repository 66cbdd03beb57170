"""The device objects of each kind and rank, and their assignments. Each procedure only passes its arguments on."""

from __future__ import annotations

from dataclasses import dataclass

from emit import c_text as c
from emit import fortran_text as f
from model import C4, C8, R4, R8
from model.bindings import OPTIONAL, READ, STATUS, Binding, Module

FLOATS = {"r4": R4.fortran, "r8": R8.fortran, "c4": C4.fortran, "c8": C8.fortran}
ELEMENTS = {**FLOATS, "i4": "integer(c_int32_t)"}
NUMBERS = {**ELEMENTS, "i8": "integer(c_int64_t)"}
# The values of element_type, which the glue checks.
TYPE_CODES = {"r4": 2, "r8": 3, "c4": 4, "c8": 5, "i4": 12}
LOGICAL_CODE = 14
NOUNS = ["scalar", "vector", "matrix", "array3", "array4"]
EXTENTS = [[], ["n"], ["m", "n"], ["n1", "n2", "n3"], ["n1", "n2", "n3", "n4"]]

EXPRESSION = "type(device_expression)"
OPERANDS = {"expression": EXPRESSION, "scalar": "class(device_scalar)", **NUMBERS}
ON_DEVICE = ("expression", "scalar")
USES = ["use cushim_internals", "use cushim_object_kinds", "use cushim_storage"]


@dataclass(frozen=True)
class ObjectType:
    rank: int
    tag: str

    @property
    def name(self) -> str:
        return f"device_{NOUNS[self.rank]}_{self.tag}"

    @property
    def element(self) -> str:
        return ELEMENTS[self.tag]

    @property
    def code(self) -> str:
        return f"{TYPE_CODES[self.tag]}_c_int"

    @property
    def deferred_shape(self) -> str:
        return f"({','.join(':' * self.rank)})" if self.rank else ""


TYPES = [ObjectType(rank, tag) for rank in range(len(NOUNS)) for tag in ELEMENTS]


def given(kind: str) -> str:
    return f"{kind}, intent(in), target :: {{}}"


def changed(kind: str) -> str:
    return f"{kind}, intent(inout), target :: {{}}"


def with_expressions(statement: str, operands: dict[str, str]) -> list[str]:
    """The statement, with an expression in each `{}`. `operands` maps the dummies to their tags."""
    leaves = {name: tag for name, tag in operands.items() if tag != "expression"}
    return [
        *(f"{EXPRESSION} :: {name}_leaf" for name in leaves),
        *(
            f"call set_scalar({name}_leaf, {name}, no)" if tag == "scalar" else f"call set_operand({name}_leaf, {name})"
            for name, tag in leaves.items()
        ),
        statement.format(*(f"{name}_leaf" if name in leaves else name for name in operands)),
    ]


def pointer_function(name: str, dummies: dict[str, str], result: str, body: list[str]) -> list[str]:
    """`result` is a declaration, as a dummy's is."""
    head, declarations, end = f.unit_of(name, dummies, "unused")
    return [head, *c.indent([*declarations[:-1], result.format("outcome"), *body]), end]


def methods(kind: ObjectType) -> dict[str, list[str]]:
    """Each type-bound procedure, by its binding name."""
    name, rank, element = kind.name, kind.rank, kind.element
    this = {"this": given(f"class({name})")}
    shape = f", long_extents(this, {rank})" if rank else ""
    contiguous = f"{element}, pointer, contiguous :: {{}}" if rank else f"{element}, pointer :: {{}}"
    made = {
        "whole": pointer_function(
            f"whole_{name}",
            this,
            contiguous + kind.deferred_shape,
            [
                "type(c_ptr) :: memory",
                "memory = object_data(this)",
                "nullify (outcome)",
                f"if (c_associated(memory)) call c_f_pointer(memory, outcome{shape})",
            ],
        ),
        "shape": pointer_function(
            f"shape_{name}", this, f"integer :: {{}}({rank})", [f"outcome = as_default(long_extents(this, {rank}))"]
        ),
    }
    made["shape"][0] = "pure " + made["shape"][0]
    sizes = {extent: OPTIONAL for extent in EXTENTS[rank]}
    passed = ["this", kind.code, f"{rank}_c_int", *sizes, "stat=stat", "errmsg=errmsg"]
    made["allocate"] = f.procedure(
        f"allocate_{name}",
        {"this": changed(f"class({name})"), **sizes, **STATUS},
        [f.statement("call object_allocate", passed)],
    )
    if not rank:
        body = with_expressions("call fetch(outcome, {})", {"this": "scalar"})
        return {**made, "to_host": f.procedure(f"to_host_{name}", this, body, element)}
    made["to_host"] = pointer_function(
        f"to_host_{name}",
        this,
        f"{element}, allocatable :: {{}}{kind.deferred_shape}",
        [
            f"integer(c_int64_t) :: n({rank})",
            f"n = long_extents(this, {rank})",
            f"allocate (outcome({', '.join(f'n({axis + 1})' for axis in range(rank))}))",
            f"call download_{name}(outcome, this)",
        ],
    )
    subscripts = dict.fromkeys("ijkl"[:rank], READ)
    made["element"] = pointer_function(
        f"element_{name}",
        {**this, **subscripts},
        f"{element}, pointer :: {{}}",
        [f"call c_f_pointer(object_element(this, {', '.join(subscripts)}), outcome)"],
    )
    if rank == 1:
        made["part"] = pointer_function(
            f"part_{name}",
            {**this, "first": READ, "last": READ, "step": OPTIONAL},
            f"{element}, pointer :: {{}}(:)",
            [
                "integer(c_int64_t) :: triplet(3)",
                f"{element}, pointer :: whole(:)",
                f"call c_f_pointer(object_part(this, first, last, step, triplet), whole{shape})",
                "outcome => whole(triplet(1):triplet(2):triplet(3))",
            ],
        )
    if rank == 2:
        made["column"] = pointer_function(
            f"column_{name}",
            {**this, "j": READ},
            contiguous + "(:)",
            ["call c_f_pointer(object_element(this, i2=j), outcome, long_extents(this, 1))"],
        )
    return made


def download(kind: ObjectType) -> Binding:
    dummies = {
        "left": f"{kind.element}, intent(inout) :: {{}}{kind.deferred_shape}",
        "right": given(f"class({kind.name})"),
    }
    return Binding(f"download_{kind.name}", "cushim_f_object_download", dummies)


def types_module() -> Module:
    uses = ["use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer", *USES]
    made = Module("cushim_device_types", uses, [], [download(kind) for kind in TYPES if kind.rank])
    made.public = [item.name for item in made.bindings]
    for kind in TYPES:
        own = methods(kind)
        forms_of_d = [verb for verb in own if verb in ("whole", "element")]
        bindings = [
            f"procedure{', private' if verb in forms_of_d else ''} :: {verb} => {verb}_{kind.name}" for verb in own
        ]
        made.definitions += [
            f"type, extends(device_{'array' if kind.rank else 'scalar'}), public :: {kind.name}",
            "contains",
            *c.indent([*bindings, f"generic :: d => {', '.join(forms_of_d)}"]),
            f"end type {kind.name}",
        ]
        made.procedures += [line for lines in own.values() for line in lines]
    return made


def uploads(kind: ObjectType) -> list[Binding]:
    """They reach C with no Fortran in between, which would lose what gfortran knows of the array's strides."""
    sources = [kind.tag, kind.tag.replace("c", "r")] if kind.tag[0] == "c" else [kind.tag]
    return [
        Binding(
            f"upload_{tag}_{kind.name}",
            "cushim_f_object_upload",
            {
                "left": changed(f"class({kind.name})"),
                "right": f"{ELEMENTS[tag]}, intent(in) :: {{}}{kind.deferred_shape}",
            },
            constants=(TYPE_CODES[kind.tag], TYPE_CODES[tag]),
        )
        for tag in sources
    ]


def assignments_module() -> Module:
    """An object on the left of another is not polymorphic, so that a type that extends it is copied whole."""
    bodies: dict[str, list[str]] = {}

    def add(name: str, left: str, right: str, body: list[str]) -> None:
        bodies[name] = f.procedure(name, {"left": changed(left), "right": given(right)}, body)

    for kind in TYPES:
        own = f"type({kind.name})"
        if kind.rank:
            add(f"copy_{kind.name}", own, own, ["call object_copy(left, right)"])
            continue
        for tag, operand in OPERANDS.items():
            store = with_expressions(f"call object_store(left, {kind.code}, 0_c_int, {{}}, yes)", {"right": tag})
            if tag == "scalar":
                copy = ["if (same_type_as(left, right)) then", "  call object_copy(left, right)", "  return", "end if"]
                add(f"copy_{kind.name}", own, operand, [store[0], *copy, *store[1:]])
            else:
                add(f"store_{tag}_{kind.name}", f"class({kind.name})", operand, store)
    for tag, operand in OPERANDS.items():
        add(
            f"fill_{tag}",
            "class(device_array)",
            operand,
            with_expressions("call object_fill(left, {})", {"right": tag}),
        )
    for source in ON_DEVICE:
        for tag, number in NUMBERS.items():
            add(
                f"{source}_to_{tag}",
                number,
                OPERANDS[source],
                with_expressions("call fetch(left, {})", {"right": source}),
            )
    add("save_expression", EXPRESSION, EXPRESSION, ["call save(left, right)"])

    bindings = [item for kind in TYPES if kind.rank for item in uploads(kind)]
    specifics = [*bodies, *(item.name for item in bindings), *(download(kind).name for kind in TYPES if kind.rank)]
    return Module(
        "cushim_assignments",
        [*USES, "use cushim_device_types"],
        ["assignment(=)"],
        bindings,
        {"assignment(=)": specifics},
        procedures=[line for lines in bodies.values() for line in lines],
    )


def modules() -> list[Module]:
    return [types_module(), assignments_module()]
