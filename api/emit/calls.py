"""The calls of module cushim, which take all arrays or all device objects.

An assumed-type dummy would match an object too, so each call has a specific for each type of its first array.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from emit import c_text as c
from emit import fortran_text as f
from emit.objects import EXPRESSION, FLOATS, LOGICAL_CODE, NUMBERS, TYPE_CODES, TYPES, USES
from emit.operators import STEP_CODES
from model.bindings import HANDLE_AND_STATUS, OPTIONAL, READ, UPDATED, Binding, Module
from table.bindings import FORMULA, NEW_FORMULA, NO_INTENT, SECOND_FORMULA

LETTER = "character(kind=c_char), intent(in), optional :: {}"
SCALAR = "class(*), intent(in), target :: {}"
OPTIONAL_SCALAR = "class(*), intent(in), optional, target :: {}"
TOTAL = "class(*), intent(inout), optional, target :: {}"
OPTIONAL_OUTPUT = "type(*), intent(inout), optional :: {}(..)"
# As they are when absent.
DEFAULTS = {"alpha": 1, "beta": 0}

# The declaration of each kind of array as an object, and whether the call writes it.
AS_OBJECT = {
    READ: ("class(device_object), intent(in), target :: {}", False),
    UPDATED: ("class(device_object), intent(inout), target :: {}", True),
    NO_INTENT: ("class(device_object), target :: {}", True),
    OPTIONAL_OUTPUT: ("class(device_object), intent(inout), optional, target :: {}", True),
}
ANY_DATA = {
    **NUMBERS,
    "i1": "integer(c_int8_t)",
    "i2": "integer(c_int16_t)",
    "logical": "logical",
    "devptr": "type(c_devptr)",
}


@dataclass(frozen=True)
class Call:
    """C has it as `cushim_f_` and the verb. A `leaf` returns an expression."""

    verb: str
    dummies: dict[str, str]
    types: dict[str, str] = field(default_factory=lambda: FLOATS)
    leaf: bool = False

    @property
    def name(self) -> str:
        return f"{'device' if self.leaf else 'cushim'}_{self.verb}"

    @property
    def arrays(self) -> list[str]:
        return [name for name, text in self.dummies.items() if text in AS_OBJECT and name != "stat"]

    @property
    def scalars(self) -> list[str]:
        return [name for name, text in self.dummies.items() if text.startswith("class(*)")]


FACTORS = {"alpha": OPTIONAL_SCALAR, "beta": OPTIONAL_SCALAR, **HANDLE_AND_STATUS}
PRODUCT = {"a": READ, "b": READ, "c": UPDATED, "transa": LETTER, "transb": LETTER}
EXTERNAL_ACCESS = {"x": NO_INTENT, "stream": OPTIONAL, **HANDLE_AND_STATUS}
STORE = Call("store", {"x": UPDATED, "value": SCALAR, **HANDLE_AND_STATUS}, {**NUMBERS, "logical": "logical"})
CALLS = [
    Call("copy", {"x": READ, "y": UPDATED, **HANDLE_AND_STATUS}, ANY_DATA),
    STORE,
    Call("axpy", {"alpha": SCALAR, "x": READ, "y": UPDATED, **HANDLE_AND_STATUS}),
    Call("scal", {"alpha": SCALAR, "x": UPDATED, **HANDLE_AND_STATUS}),
    Call("gemv", {"a": READ, "x": READ, "y": UPDATED, "trans": LETTER, **FACTORS}),
    Call("gemm", {**PRODUCT, **FACTORS}),
    Call("dot_accumulate", {"xs": READ, "ys": READ, "total": TOTAL, "each": OPTIONAL_OUTPUT, **HANDLE_AND_STATUS}),
    Call("gemm_abs2", {**PRODUCT, **HANDLE_AND_STATUS}),
    Call("acquire", EXTERNAL_ACCESS, ANY_DATA),
    Call("release", EXTERNAL_ACCESS, ANY_DATA),
    Call("value", {"x": READ}, NUMBERS, leaf=True),
    Call("dot", {"x": READ, "y": READ}, leaf=True),
    Call("nrm2", {"x": READ}, leaf=True),
]


def with_objects(call: Call) -> dict[str, str]:
    return {name: AS_OBJECT[text][0] if name in call.arrays else text for name, text in call.dummies.items()}


def binding(call: Call, on_objects: bool) -> Binding:
    dummies = with_objects(call) if on_objects else dict(call.dummies)
    for name in call.scalars:
        dummies[name] = SECOND_FORMULA if dummies[name] == TOTAL else FORMULA
    name = call.verb + ("_objects" if on_objects else "")
    return Binding(f"{name}_in_c", f"cushim_f_{name}", {"made": NEW_FORMULA, **dummies} if call.leaf else dummies)


def formula_of(name: str, declaration: str) -> list[str]:
    """Statements that set the formula for a scalar argument."""
    if declaration == TOTAL:
        return [
            "if (present(total)) then",
            "  allocate (total_formula)",
            "  call set_any(total_formula, total, yes)",
            "end if",
        ]
    setting = f"call set_any({name}_formula, {name}, no)"
    if declaration == SCALAR:
        return [setting]
    return [
        f"if (present({name})) then",
        f"  {setting}",
        "else",
        f"  call set_integer({name}_formula, {DEFAULTS[name]}_c_int)",
        "end if",
    ]


def specific(call: Call, name: str, dummies: dict[str, str], target: str, values: list[str] | None = None) -> list[str]:
    body = [
        f"{EXPRESSION}{', allocatable' if dummies[item] == TOTAL else ''} :: {item}_formula" for item in call.scalars
    ]
    body += [line for item in call.scalars for line in formula_of(item, dummies[item])]
    passed = [f"{item}_formula" if item in call.scalars else item for item in values or dummies]
    body.append(f.statement(f"call {target}", ["outcome", *passed] if call.leaf else passed))
    return f.procedure(name, dummies, body, EXPRESSION if call.leaf else None)


def specifics(call: Call) -> dict[str, list[str]]:
    first, made = call.arrays[0], {}
    for tag, kind in call.types.items():
        dummies = {**call.dummies, first: call.dummies[first].replace("type(*)", kind)}
        made[f"{call.verb}_{tag}"] = specific(call, f"{call.verb}_{tag}", dummies, f"{call.verb}_in_c")
    if call is not STORE:
        name = f"{call.verb}_objects"
        return {**made, name: specific(call, name, with_objects(call), f"{name}_in_c")}
    # An object gets its memory from the store, so each type has a specific.
    for left in TYPES:
        name, dummies = f"store_{left.name}", {**call.dummies, "x": f"class({left.name}), intent(inout) :: {{}}"}
        values = ["x", left.code, f"{left.rank}_c_int", "value", "no", *HANDLE_AND_STATUS]
        made[name] = specific(call, name, dummies, "object_store", values)
    return made


def module() -> Module:
    made = Module("cushim_calls", [*USES, "use cushim_device_types", "use cushim_types"], [call.name for call in CALLS])
    for call in CALLS:
        made.bindings.append(binding(call, on_objects=False))
        if call is not STORE:
            made.bindings.append(binding(call, on_objects=True))
        own = specifics(call)
        made.generics[call.name] = list(own)
        made.procedures += [line for lines in own.values() for line in lines]
    return made


def glue() -> str:
    """Describes each object as an array."""
    codes = {f"TYPE_{tag.upper().replace('I4', 'INT32')}": code for tag, code in TYPE_CODES.items()}
    codes["TYPE_LOGICAL"] = LOGICAL_CODE
    codes.update({f"STEP_{verb.upper()}": code for verb, code in STEP_CODES.items()})
    parts = ["\n".join(f'_Static_assert({name} == {code}, "as in Fortran");' for name, code in codes.items())]
    for call in (item for item in CALLS if item is not STORE):
        names = list(binding(call, on_objects=True).dummies)
        values = [
            f"object_descriptor(&{name}_room, {name}, {str(AS_OBJECT[call.dummies[name]][1]).lower()})"
            if name in call.arrays
            else name
            for name in names
        ]
        body = [*(f"c_descriptor {name}_room;" for name in call.arrays), c.call(f"cushim_f_{call.verb}", values, ";")]
        parts.append(
            c.function(f"CUSHIM_API void cushim_f_{call.verb}_objects", [f"void *{name}" for name in names], body)
        )
    return c.source(['"cushim/objects.h"', '"cushim/sized.h"'], parts)
