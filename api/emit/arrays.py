"""Module cushim_arrays. Each procedure only passes its arguments on.

A specific has one argument whose type says that the call is cushim's. Those after it are unlimited polymorphic,
which saves a specific for each of their types.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from emit import fortran_text as f
from emit.objects import (
    ELEMENTS,
    EXPRESSION,
    LOGICAL_CODE,
    ON_DEVICE,
    OPERANDS,
    TYPE_CODES,
    TYPES,
    USES,
    changed,
    given,
)
from emit.operators import BINARY, UNARY
from model.bindings import ARRAY_FORMULA, C_FORMULA, HANDLE_AND_STATUS, Binding, Module
from table.formulas import OPERATIONS, Operation, Result

ARRAYS = {"formula": ARRAY_FORMULA, "array": "class(device_array)"}
DECLARED = {**ARRAYS, **OPERANDS, "logical": "logical", "any": "class(*)"}
ELEMENT_TYPES = {
    **{tag: (kind, TYPE_CODES[tag]) for tag, kind in ELEMENTS.items()},
    "logical": ("logical(4)", LOGICAL_CODE),
}
INTEGERS = ("i4", "i8")
NONE = "cushim_formula()"
RIGHT_SIDE = f"{ARRAY_FORMULA}, intent(in) :: {{}}"
# As cushim_reduction.
REDUCTIONS = ["sum", "product", "maxval", "minval", "count", "any", "all", "norm2", "maxloc", "minloc"]
KEYWORDS = {
    "atan2": ("y", "x"),
    "hypot": ("x", "y"),
    "mod": ("a", "p"),
    "modulo": ("a", "p"),
    "min": ("a1", "a2"),
    "max": ("a1", "a2"),
}
MOST_ARGUMENTS = 8  # of min and max

Tags = dict[str, str]


class Procedures:
    """Collects the generic functions of a module."""

    def __init__(self, made: Module) -> None:
        self.made = made

    def add(
        self, generic: str, tags: Tags, value: str, returns: str = ARRAY_FORMULA, first: tuple[str, ...] = ()
    ) -> None:
        """A tag with a `?` is optional. In `value`, a dummy's name in braces stands for it as a formula."""
        specifics = self.made.generics.setdefault(generic, [])
        name = f"{generic if generic.isidentifier() else 'operator'}_{sum(map(len, self.made.generics.values()))}"
        specifics.append(name)
        dummies = {
            dummy: given(DECLARED[tag.rstrip("?")] + (", optional" if "?" in tag else ""))
            for dummy, tag in tags.items()
        }
        formulas = {dummy: f"{dummy}%root" if tag == "formula" else f"operand({dummy})" for dummy, tag in tags.items()}
        *steps, last = (line.format(**formulas) for line in (*first, value))
        result = f"as_scalar({last})" if returns == EXPRESSION else last
        body = [*steps, f"outcome{'%root' * (returns == ARRAY_FORMULA)} = &\n  {result}"]
        self.made.procedures += f.procedure(name, dummies, body, returns)

    def add_for_arrays(self, generic: str, name: str, rest: Tags, value: str, returns: str = ARRAY_FORMULA) -> None:
        for tag in ARRAYS:
            self.add(generic, {name: tag, **rest}, value, returns)


def scalars_of(operation: Operation) -> list[str]:
    numbers = [tag for tag in OPERANDS if operation.complex or tag not in ("c4", "c8")]
    return numbers * bool(operation.real) + ["logical"] * bool(operation.logical)


def array_pairs(scalars: list[str]) -> Iterator[tuple[str, ...]]:
    yield from product(ARRAYS, ["any"])
    yield from product(scalars, ARRAYS)


def scalar_pairs(operation: Operation) -> Iterator[tuple[str, ...]]:
    """Those that module cushim lacks."""
    sign = operation.generic.removeprefix("operator(").removesuffix(")")
    if operation.result is Result.SAME and operation.real and (sign not in BINARY or sign == "**"):
        for pair in product(scalars_of(operation), repeat=2):
            if set(pair) & set(ON_DEVICE) and not (sign == "**" and pair[1] in INTEGERS):
                yield pair


def add_unary(to: Procedures, generic: str, rest: Tags, value: str, has_scalars: bool = True) -> None:
    to.add_for_arrays(generic, "a", rest, value)
    for tag in ON_DEVICE if has_scalars else ():
        to.add(generic, {"a": tag, **rest}, value, EXPRESSION)


def add_binary(to: Procedures, operation: Operation, code: str) -> None:
    first, second = KEYWORDS.get(operation.name, ("a", "b"))
    value = f"apply_operation({code}, {{{first}}}, {{{second}}}, {NONE})"
    more = [f"a{i}" for i in range(3, MOST_ARGUMENTS + 1)] if first == "a1" else []
    steps = (
        f"{C_FORMULA} :: so_far",
        f"so_far = {value}",
        *(f"so_far = combined({code}, so_far, {name})" for name in more),
    )
    for pairs, returns in ((array_pairs(scalars_of(operation)), ARRAY_FORMULA), (scalar_pairs(operation), EXPRESSION)):
        for left, right in pairs:
            tags = {first: left, second: right, **dict.fromkeys(more, "any?")}
            to.add(operation.generic, tags, "so_far" if more else value, returns, steps if more else ())


def add_merge(to: Procedures, operation: Operation, code: str) -> None:
    value = f"apply_operation({code}, {{tsource}}, {{fsource}}, {{mask}})"
    on_host = [(*pair, "logical") for pair in array_pairs(scalars_of(operation))]
    for tags in [("any", "any", "formula"), *on_host]:
        to.add("merge", dict(zip(("tsource", "fsource", "mask"), tags)), value)


def add_conversions(to: Procedures) -> None:
    def converting(tag: str, kind: str = "kind", imaginary: str = NONE, value: str = "{a}") -> str:
        return f"convert({TYPE_CODES[tag]}_c_int, {value}, {imaginary}, kind_number({kind}))"

    add_unary(to, "dble", {}, converting("r8", ""))
    to.add_for_arrays("real", "a", {"kind": "any?"}, converting("r4"))
    for tag in ON_DEVICE:
        to.add("real", {"a": tag, "kind": "any"}, converting("r4"), EXPRESSION)
    reals = [tag for tag in OPERANDS if tag not in ("c4", "c8")]
    whole = converting("c4", imaginary="{y}", value="{x}")
    to.add_for_arrays("cmplx", "x", {"y": "any?", "kind": "any?"}, whole)
    for x, y in product(reals, [*ARRAYS, *reals]):
        if y in ARRAYS or {x, y} & set(ON_DEVICE):
            tags = {"x": x, "y": y, "kind": "any?"}
            to.add("cmplx", tags, whole, ARRAY_FORMULA if y in ARRAYS else EXPRESSION)


def add_elementals(to: Procedures) -> None:
    for index, operation in enumerate(OPERATIONS):
        generic, code = operation.generic, f"{index}_c_int"
        applied = f"apply_operation({code}, {{a}}, {NONE}, {NONE})"
        if not generic:
            continue
        if len(operation.operands) == 3:
            add_merge(to, operation, code)
        elif len(operation.operands) == 2:
            add_binary(to, operation, code)
        elif operation.result is Result.INTEGER:
            add_unary(
                to,
                generic,
                {"kind": "any?"},
                f"convert({TYPE_CODES['i4']}_c_int, &\n{applied}, &\n{NONE}, kind_number(kind))",
            )
        else:
            add_unary(to, generic, {}, applied, generic not in UNARY and not operation.logical)
    to.add_for_arrays("operator(+)", "a", {}, "{a}")
    add_conversions(to)


def add_reductions(to: Procedures) -> None:
    for how, name in enumerate(REDUCTIONS):
        array = "mask" if name in ("count", "any", "all") else "x" if name == "norm2" else "array"
        rest, mask = ({"mask": "formula?"}, "{mask}") if array == "array" else ({}, NONE)
        whole = f"reduction({how}_c_int, {{{array}}}, mask={mask})"
        if name in ("any", "all"):
            to.add(name, {array: "formula"}, f"is_true({whole}) /= 0", "logical")
        elif name in ("maxloc", "minloc"):
            to.add_for_arrays(name, array, rest, f"cushim_formula_spread( &\n  {whole}, 0_c_int, 1_c_int64_t)")
        else:
            to.add_for_arrays(name, array, rest, whole, EXPRESSION)
        for dim in INTEGERS:
            to.add_for_arrays(name, array, {"dim": dim, **rest}, f"reduction({how}_c_int, {{{array}}}, dim, {mask})")


def add_rearrangements(to: Procedures) -> None:
    spread = "cushim_formula_spread({source}, axis_of(dim), whole_number(ncopies))"
    for tag in (*ARRAYS, *ON_DEVICE):
        to.add("spread", {"source": tag, "dim": "any", "ncopies": "any"}, spread)
    to.add_for_arrays("transpose", "matrix", {}, "cushim_formula_transpose({matrix})")
    to.add_for_arrays("device_diagonal", "a", {}, "cushim_formula_diagonal({a})")
    shifting = "({array}, whole_number(shift), %saxis_of(dim))"
    to.add_for_arrays("cshift", "array", {"shift": "any", "dim": "any?"}, "cushim_formula_cshift" + shifting % "")
    rest = {"shift": "any", "boundary": "any?", "dim": "any?"}
    to.add_for_arrays("eoshift", "array", rest, "cushim_formula_eoshift" + shifting % "{boundary}, ")
    to.add("device_indices", {"n": "any"}, "cushim_formula_indices(whole_number(n))")
    to.add_for_arrays("device_gather", "x", {"index": "any"}, "cushim_formula_gather({x}, {index})")
    to.add_for_arrays("matmul", "matrix_a", {"matrix_b": "any"}, "cushim_formula_matmul({matrix_a}, {matrix_b})")
    dot = "cushim_formula_dot_product({vector_a}, {vector_b})"
    to.add_for_arrays("dot_product", "vector_a", {"vector_b": "any"}, dot, EXPRESSION)
    for (tag, source), extent in product(ARRAYS.items(), INTEGERS):
        name = f"reshape_{tag}_{extent}"
        dummies = {"source": given(source), "shape": f"{OPERANDS[extent]}, intent(in) :: {{}}(:)"}
        to.made.generics.setdefault("reshape", []).append(name)
        to.made.procedures += f.procedure(
            name, dummies, ["outcome%root = reshaped(operand(source), shape)"], ARRAY_FORMULA
        )


def add_binding(to: Module, generic: str, binding: Binding) -> None:
    to.bindings.append(binding)
    to.generics.setdefault(generic, []).append(binding.name)


def add_plain_arrays(to: Module) -> None:
    """They reach C with no Fortran in between, which would lose what gfortran knows of their strides."""
    for tag, (kind, code) in ELEMENT_TYPES.items():
        leaf = Binding(
            f"dev_{tag}", "cushim_f_array_formula", {"x": f"{kind}, intent(in) :: {{}}(..)"}, ARRAY_FORMULA, (code,)
        )
        add_binding(to, "operator(.dev.)", leaf)
        sides = [("formula", "..", RIGHT_SIDE)]
        # Module cushim has these two for a scalar on the left.
        for source, rank in product(ON_DEVICE, range(1, 5)) if tag != "logical" else ():
            sides.append((source, ",".join(":" * rank), given(OPERANDS[source].replace("type(", "class("))))
        for source, shape, right in sides:
            dummies = {"left": f"{kind}, intent(inout) :: {{}}({shape})", "right": right}
            name = f"{source}_to_{tag}_{shape.count(':')}"
            add_binding(to, "assignment(=)", Binding(name, f"cushim_f_assign_{source}", dummies, None, (code,)))


def add_statements(to: Module) -> None:
    def add(generic: str, name: str, dummies: dict[str, str], body: list[str]) -> None:
        to.generics.setdefault(generic, []).append(name)
        to.procedures += f.procedure(name, dummies, body)

    for kind in TYPES:
        store = f"call object_store(left, {kind.code}, {kind.rank}_c_int, value, yes)"
        body = [f"{EXPRESSION} :: value", "call set_tree(value, right%root)", store]
        add(
            "assignment(=)",
            f"formula_to_{kind.name}",
            {"left": changed(f"class({kind.name})"), "right": RIGHT_SIDE},
            body,
        )
    rest = {
        "index": given("class(*)"),
        "values": given("class(*)"),
        "add": "logical, intent(in), optional :: {}",
        **HANDLE_AND_STATUS,
    }
    targets = {
        tag: (f"{kind}, intent(inout) :: {{}}(..)", f"operand(dev_{tag}(y))")
        for tag, (kind, _) in ELEMENT_TYPES.items()
    }
    for tag, (declaration, to_formula) in {
        **targets,
        "object": (changed(ARRAYS["array"]), "written_object(y)"),
    }.items():
        passed = [to_formula, "operand(index)", "operand(values)", "adds", *HANDLE_AND_STATUS]
        body = [
            "logical(c_bool) :: adds",
            "adds = no",
            "if (present(add)) adds = logical(add, c_bool)",
            f.statement("call scatter", passed),
        ]
        add("cushim_scatter", f"scatter_{tag}", {"y": declaration, **rest}, body)


def modules() -> list[Module]:
    own = ("array_internals", "array_operands", "c_builders", "device_types", "types")
    made = Module("cushim_array_operations", [*USES, *(f"use cushim_{name}" for name in own)], [])
    to = Procedures(made)
    add_plain_arrays(made)
    to.add("operator(.dev.)", {"x": "array"}, "{x}")
    for add in (add_elementals, add_reductions, add_rearrangements):
        add(to)
    add_statements(made)
    made.public = list(made.generics)
    made.definitions = [
        "! Without this, gfortran's OpenMP and OpenACC would refuse reduction(max:x).",
        "intrinsic :: max, min",
    ]
    return [made]
