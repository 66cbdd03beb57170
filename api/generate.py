"""Writes everything that follows from the tables into a folder."""

from __future__ import annotations

import argparse
from pathlib import Path

import emit.arrays
import emit.backends
import emit.calls
import emit.core
import emit.formulas
import emit.fortran
import emit.gfortran
import emit.host_blas
import emit.memory
import emit.objects
import emit.operators
import emit.reference
import emit.runtime
import emit.transfers
from emit import fortran_text
from table import FAMILIES
from table.bindings import BASE_MODULES
from table.runtime import LIBRARIES


def outputs(for_gfortran: bool, embedded: list[str]) -> dict[str, str]:
    files = {
        "include/cushim_blas.h": emit.core.public_header(FAMILIES),
        "blas_families.h": emit.core.families_header(FAMILIES),
        "blas_families.c": emit.core.core_source(FAMILIES),
        "fortran_blas_glue.c": emit.fortran.glue(FAMILIES),
        "fortran_memory_glue.c": emit.memory.glue(),
        "host_blas_routines.h": emit.host_blas.header(FAMILIES),
        "host_blas_module.c": emit.host_blas.module(FAMILIES),
        "keep-blas.txt": emit.host_blas.linker_options(FAMILIES),
        "fortran_objects_glue.c": emit.calls.glue(),
        "routines.md": emit.reference.reference(FAMILIES),
        "fortran_runtime.f90": emit.runtime.interfaces(LIBRARIES),
        "fortran_runtime_glue.c": emit.runtime.glue(LIBRARIES),
        "transfers.c": emit.transfers.c_api(),
        "fortran_transfers_glue.c": emit.transfers.glue(),
        "formula_operations.h": emit.formulas.header(),
        "formula_operations.c": emit.formulas.core_source(),
        "include/cushim_formula_builders.h": emit.formulas.public_header(),
        "cpu_formula_operations.c": emit.formulas.cpu_source(),
        "embedded_headers.c": emit.formulas.embedded_headers(embedded),
        "operations.md": emit.formulas.reference(),
        "runtime.md": emit.runtime.reference(LIBRARIES),
    }
    modules = {
        "base": BASE_MODULES,
        "blas": emit.fortran.modules(FAMILIES),
        "memory": [emit.memory.module()],
        "objects": [*emit.objects.modules(), emit.operators.module(), emit.calls.module()],
        "arrays": emit.arrays.modules(),
    }
    for part, members in modules.items():
        files[f"fortran_{part}.f90"] = fortran_text.source(members, for_gfortran)
        files[f"gfortran_{part}.c"] = emit.gfortran.adapters(members)
    for backend in emit.backends.BODIES:
        files[f"{backend}_blas.h"] = emit.backends.backend_header(backend, FAMILIES)
        files[f"{backend}_blas.c"] = emit.backends.backend_source(backend, FAMILIES)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fortran-compiler", default="", help="CMake's name for it, such as GNU")
    parser.add_argument("--embed", nargs="*", default=[], help="headers under c/ whose text the library needs")
    arguments = parser.parse_args()
    for name, text in outputs(arguments.fortran_compiler == "GNU", arguments.embed).items():
        path = arguments.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
