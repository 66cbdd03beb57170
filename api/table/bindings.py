"""The hand-written C functions that take arrays or `errmsg` from Fortran, by module.

gfortran needs a layer above each of these, which emit/gfortran.py writes. A call with scalars alone is in
table/runtime.py.
"""

from __future__ import annotations

from model.bindings import C_FORMULA, HANDLE_AND_STATUS, HANDLE_DUMMY, OPTIONAL, READ, STATUS, UPDATED, Binding, Module

CODE = "integer(c_int)"
# An array that may be written, and may be an expression such as c_devptr(address) or a constant.
NO_INTENT = "type(*) :: {}(..)"
USE_TYPES = "use cushim_types"


def module(name: str, uses: list[str], bindings: list[Binding]) -> Module:
    return Module(name, uses, [item.name for item in bindings], bindings)


SHAPES = {
    "Vector": {"n": READ, "elemSize": READ, "x": READ, "incx": READ, "y": NO_INTENT, "incy": READ},
    "Matrix": {"rows": READ, "cols": READ, "elemSize": READ, "a": READ, "lda": READ, "b": NO_INTENT, "ldb": READ},
}
STREAM = {"stream": "integer(cuda_stream_kind), value, intent(in) :: {}"}


class Transfer:
    def __init__(self, verb: str, shape: str, is_async: bool) -> None:
        self.verb, self.shape, self.is_async = verb, shape, is_async
        self.name = f"cublas{verb}{shape}{'Async' if is_async else ''}"
        self.arrays = ("x", "y") if shape == "Vector" else ("a", "b")
        symbol = f"cushim_f_{verb}_{shape}{'_async' if is_async else ''}".lower()
        self.binding = Binding(self.name, symbol, SHAPES[shape] | (STREAM if is_async else {}), CODE)


TRANSFERS = [Transfer(verb, shape, later) for verb in ("Set", "Get") for shape in SHAPES for later in (False, True)]


def call(name: str, dummies: dict[str, str]) -> Binding:
    return Binding(f"cushim_{name}", f"cushim_f_{name}", dummies)


OBJECT, NEW_OBJECT = (f"class(object_storage), intent({intent}), target :: {{}}" for intent in ("in", "inout"))
FORMULA, NEW_FORMULA = (f"class(formula_storage), intent({intent}), target :: {{}}" for intent in ("in", "inout"))
SECOND_FORMULA = "class(formula_storage), intent(in), optional, target :: {}"
NUMBER, FLAG = "integer(c_int), intent(in) :: {}", "logical(c_bool), intent(in) :: {}"
ADDRESS = "type(c_ptr)"
TREE = f"{C_FORMULA}, intent(in) :: {{}}"


def internal(name: str, dummies: dict[str, str], returns: str | None = None) -> Binding:
    return Binding(name, f"cushim_f_{name}", dummies, returns)


def four(letter: str) -> dict[str, str]:
    return {f"{letter}{axis}": OPTIONAL for axis in range(1, 5)}


INTERNALS = [
    internal("object_allocate", {"this": NEW_OBJECT, "type": NUMBER, "rank": NUMBER, **four("n"), **STATUS}),
    internal("object_free", {"this": NEW_OBJECT}),
    internal("object_copy", {"left": NEW_OBJECT, "right": OBJECT}),
    internal("object_fill", {"left": NEW_OBJECT, "right": FORMULA}),
    internal(
        "object_store",
        {
            "left": NEW_OBJECT,
            "type": NUMBER,
            "rank": NUMBER,
            "right": FORMULA,
            "is_assignment": FLAG,
            **HANDLE_AND_STATUS,
        },
    ),
    internal("object_data", {"this": OBJECT}, ADDRESS),
    internal("object_element", {"this": OBJECT, **four("i")}, ADDRESS),
    internal(
        "object_part", {"this": OBJECT, "first": READ, "last": READ, "step": OPTIONAL, "triplet": UPDATED}, ADDRESS
    ),
    internal("set_variable", {"made": NEW_FORMULA, "x": READ}),
    internal("set_integer", {"made": NEW_FORMULA, "value": NUMBER}),
    internal("set_operand", {"made": NEW_FORMULA, "x": READ}),
    internal("set_scalar", {"made": NEW_FORMULA, "x": OBJECT, "writes": FLAG}),
    internal("set_tree", {"made": NEW_FORMULA, "tree": TREE}),
    internal("set_object", {"made": NEW_FORMULA, "x": OBJECT}),
    internal("set_logical", {"made": NEW_FORMULA, "value": FLAG}),
    internal("set_unknown", {"made": NEW_FORMULA}),
    internal("combine", {"made": NEW_FORMULA, "step": NUMBER, "a": FORMULA, "b": SECOND_FORMULA}),
    internal("pass_on", {"made": NEW_FORMULA, "given": FORMULA}),
    internal("save", {"saved": NEW_FORMULA, "given": FORMULA}),
    internal("fetch", {"left": UPDATED, "right": FORMULA}),
    internal("evaluate", {"given": FORMULA, "parts": UPDATED}, CODE),
    internal("real_value", {"given": FORMULA}, "real(c_double)"),
    internal("compare", {"accepted": NUMBER, "a": FORMULA, "b": FORMULA}, CODE),
]

ARRAY_INTERNALS = [
    internal("object_formula", {"x": OBJECT}, C_FORMULA),
    internal("written_object", {"y": NEW_OBJECT}, C_FORMULA),
    internal("expression_formula", {"x": FORMULA}, C_FORMULA),
    internal("number_formula", {"x": READ}, C_FORMULA),
    internal("unknown_formula", {}, C_FORMULA),
    internal("apply_operation", {"code": NUMBER, "a": TREE, "b": TREE, "c": TREE}, C_FORMULA),
    internal("convert", {"to": NUMBER, "a": TREE, "imaginary": TREE, "kind": NUMBER}, C_FORMULA),
    internal("reduction", {"how": NUMBER, "a": TREE, "dim": OPTIONAL, "mask": TREE}, C_FORMULA),
    internal("reshaped", {"a": TREE, "extents": READ}, C_FORMULA),
    internal("is_true", {"a": TREE}, CODE),
    internal("scatter", {"y": TREE, "index": TREE, "values": TREE, "adds": FLAG, **HANDLE_AND_STATUS}),
]

BASE_MODULES = [
    module(
        "cushim_cublas_arrays",
        [USE_TYPES],
        [
            *(transfer.binding for transfer in TRANSFERS),
            Binding(
                "cublasSetWorkspace",
                "cushim_f_set_workspace",
                {"handle": HANDLE_DUMMY, "workspace": READ, "bytes": READ},
                CODE,
            ),
        ],
    ),
    module("cushim_devloc", [USE_TYPES], [Binding("c_devloc", "cushim_f_devloc", {"x": READ}, "type(c_devptr)")]),
    module(
        "cushim_control",
        [],
        [
            call("group_begin", STATUS),
            call("group_end", STATUS),
            call("select_device", {"local_rank": OPTIONAL, **STATUS}),
        ],
    ),
    module(
        "cushim_interop",
        [USE_TYPES],
        [call("native_handle", {"native": "type(c_ptr), intent(out) :: {}", **HANDLE_AND_STATUS})],
    ),
    module("cushim_internals", [USE_TYPES, "use cushim_storage"], INTERNALS),
    module("cushim_array_internals", [USE_TYPES, "use cushim_storage"], ARRAY_INTERNALS),
]
