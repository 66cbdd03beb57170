"""Writes everything that follows from the routine table into a folder."""

from __future__ import annotations

import argparse
from pathlib import Path

import emit_backends
import emit_core
import emit_fortran
import emit_memory
import emit_objects
import emit_reference
from table import FAMILIES


def outputs() -> dict[str, str]:
    files = {
        "include/cushim_blas.h": emit_core.public_header(FAMILIES),
        "blas_families.h": emit_core.families_header(FAMILIES),
        "blas_families.c": emit_core.core_source(FAMILIES),
        "fortran_blas.f90": emit_fortran.modules(FAMILIES),
        "fortran_blas_glue.c": emit_fortran.glue(FAMILIES),
        "fortran_memory.f90": emit_memory.module(),
        "fortran_memory_glue.c": emit_memory.glue(),
        "fortran_objects.f90": emit_objects.modules(),
        "fortran_objects_glue.c": emit_objects.glue(),
        "routines.md": emit_reference.reference(FAMILIES),
    }
    for backend in emit_backends.BODIES:
        files[f"{backend}_blas.h"] = emit_backends.backend_header(backend, FAMILIES)
        files[f"{backend}_blas.c"] = emit_backends.backend_source(backend, FAMILIES)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    for name, text in outputs().items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
