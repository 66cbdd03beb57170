"""The offer of a call to cushim's own kernels. c/cuda/kernels/product.h has the vocabulary."""

from __future__ import annotations

import re

from emit import c_text as c
from model import Batch, Family, Matrix, Operand, Scalar, Use, Vector
from table import BY_NAME


def view(item: Operand) -> str:
    if isinstance(item, Vector):
        text = f"column_of({item.name}, {item.step}, {item.rows})"
    elif isinstance(item, Matrix):
        text = f"matrix_of({item.name}, {item.step})"
        if item.triangle:
            text = f"triangle(uplo, {text})"
        elif item.op:
            text = f"after({item.op}, {text})"
    else:
        text = f"packed_of({item.name}, uplo, n)"
    if item.batch is Batch.NONE:
        return text
    return f"in_batch({text}, {item.stride or 0}, {str(item.batch is Batch.TABLE).lower()})"


def scalar(family: Family, name: str, conjugated: bool = False) -> str:
    given = [item for item in family.data if isinstance(item, Scalar) and item.name == name]
    if not given:
        return "{.type = TYPE_OTHER}"
    return f"scalar_of(target, {name}, {given[0].type_in_c('target->type')}, {str(conjugated).lower()})"


def element_type(family: Family) -> str:
    """An Ex family is offered when its types are those of its fixed family."""
    if not family.typed_as:
        return "target->type"
    lead, tests = c.own_types(family, BY_NAME[family.typed_as[0]], "target->type")
    return " &&\n  ".join(tests) + f" ? {lead} : TYPE_OTHER"


def unless_done(attempt: str) -> list[str]:
    return ["bool done = false;", f"TRY({attempt});", "if (done) return CUSHIM_SUCCESS;"]


def offer(family: Family) -> list[str]:
    product = family.product
    if family.has_route:
        return unless_done(f"route_{family.name}(target, args, &done)")
    if not product:
        return []
    views = {item.name.upper(): view(item) for item in family.operands}
    out = next(item for item in family.operands if item.use is not Use.READ)

    def seen(text: str) -> str:
        return re.sub(r"\b[A-Z]+\b", lambda name: views[name[0]], text) or "{0}"

    def term(factor: str, left: str, right: str) -> str:
        if product.by_side:
            left, right = (f"side == CUSHIM_SIDE_LEFT ? {a} : {b}" for a, b in ((left, right), (right, left)))
        return f"{{{factor},\n   {seen(left)},\n   {seen(right)}}}"

    terms = [term(scalar(family, "alpha"), product.left, product.right)]
    if product.second:
        factor = scalar(family, "alpha", product.hermitian) if product.right else scalar(family, "beta")
        terms.append(term(factor, *product.second))
    keeps_out = out.use is Use.UPDATE and product.right != out.name.upper()
    shape = out.shape if isinstance(out, (Matrix, Vector)) else ("n", "n")
    count = "1" if out.batch is Batch.NONE else "count"
    beta = scalar(family, "beta") if keeps_out else "{.type = TYPE_R8}"
    members = [*shape, product.inner, count, view(out), beta, str(len(terms)), "{" + ",\n ".join(terms) + "}"]
    lines = ["matrix_product product = {", *c.indent(f"{member}," for member in members), "};"]
    if product.hermitian:
        lines.append("product.out.hermitian = true;")
    if product.solves:
        lines.append("product.solves = true;")
    if any(item.name == "computetype" for item in family.arguments):
        lines.append("product.wants_cublas = computetype != CUSHIM_COMPUTE_32F && computetype != CUSHIM_COMPUTE_64F;")
    return [
        *(c.in_args(family, line) for line in lines),
        f"product.type = {element_type(family)};",
        *unless_done("route_product(target, &product, &done)"),
    ]
