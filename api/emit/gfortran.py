"""The body of each binding for gfortran: it converts the descriptors, and calls the bind(C) entry point.

fortran/common/gfortran_descriptor.h says why gfortran cannot be left to convert them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from emit import c_text as c
from model import INT32, STANDARD
from model.bindings import ARRAY_FORMULA, C_FORMULA, Binding, Module, is_polymorphic

RESULT_TYPES: dict[str | None, str] = {
    None: "void",
    **{item.fortran: item.c for item in (*STANDARD, INT32)},
    "type(c_devptr)": "c_devptr",
    "type(c_ptr)": "void *",
    ARRAY_FORMULA: "cushim_formula",
    C_FORMULA: "cushim_formula",
}


def element_of(declaration: str) -> str:
    """The `element` of gfortran_descriptor.h for a pointer dummy."""
    kind = declaration.split(", pointer")[0]
    if kind == "type(c_devptr)":
        return "(element){GFORTRAN_DERIVED, sizeof(c_devptr)}"
    if kind == "logical(4)":
        return "(element){GFORTRAN_LOGICAL, 4}"
    if kind.startswith("integer"):
        return f"(element){{GFORTRAN_INTEGER, sizeof({kind.removeprefix('integer(c_').rstrip(')')})}}"
    return f"(element){{GFORTRAN_{kind.split('(')[0].upper()}, sizeof({RESULT_TYPES[kind]})}}"


def conversion(name: str, declaration: str) -> str | None:
    """The call that makes the dummy's C descriptor or finds its data, or None if C takes it as it is."""
    if is_polymorphic(declaration):
        return f"polymorphic_data({name})"
    shape = re.search(r"\{\}\((.*)\)", declaration)
    if "len=*" in declaration:
        return f"string_from_gfortran(&next, {name}, {name}_length)"
    if not shape:
        return None
    if ", pointer" not in declaration:
        return f"array_from_gfortran(&next, {name})"
    rank = f"((gfortran_descriptor *){name})->rank" if shape[1] == ".." else shape[1].count(":")
    return f"pointer_from_gfortran(&{name}_converted, {name}, {element_of(declaration)}, {rank})"


def adapter(module: Module, binding: Binding) -> str:
    returns = RESULT_TYPES[binding.returns]
    conversions = {name: conversion(name, declaration) for name, declaration in binding.dummies.items()}
    # Every dummy is an address, or a stream by value. The lengths of the strings follow them all.
    parameters = [f"void *{name}" for name in binding.dummies]
    lengths = [f"size_t {name}_length" for name, text in binding.dummies.items() if text.startswith("character")]
    pointers = [name for name, declaration in binding.dummies.items() if ", pointer" in declaration]
    body = [f"c_descriptor {name}_converted;" for name in pointers]
    count = sum("&next" in converts for converts in conversions.values() if converts)
    if count:
        body += [f"c_descriptor room[{count}];", "void *next = room;"]
    values = [*map(str, binding.constants), *(converts or name for name, converts in conversions.items())]
    keeps = f"{returns} outcome = " if binding.returns else ""
    body.append(c.call(keeps + binding.symbol, values, ";"))
    for name in pointers:
        body.append(f"pointer_to_gfortran({name}, &{name}_converted, {element_of(binding.dummies[name])});")
    if binding.returns:
        body.append("return outcome;")
    head = f"CUSHIM_API {returns} __{module.name}_MOD_{binding.name.lower()}"
    return c.function(head, parameters + lengths or ["void"], body)


def prototype(binding: Binding) -> str:
    parameters = ["int"] * len(binding.constants) + ["void *"] * len(binding.dummies)
    return c.call(f"{RESULT_TYPES[binding.returns]} {binding.symbol}", parameters or ["void"], ";")


def adapters(modules: Iterable[Module]) -> str:
    bound = [(module, binding) for module in modules for binding in module.bindings]
    prototypes = dict.fromkeys(prototype(binding) for _, binding in bound)
    bodies = [adapter(module, binding) for module, binding in bound]
    # gfortran chooses the symbols of module procedures, and they start with two underscores.
    exempt = c.exempt_from("bugprone-reserved-identifier", bodies)
    return c.source(['"common/gfortran_descriptor.h"'], [*prototypes, *exempt])
