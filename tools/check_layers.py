"""Fails if an include, a `use` or an import points to a higher layer, or a folder has grown too large."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_FILES = 25

# Each folder may use those before it. Folders that share a place in the list may not use each other.
CORE = ["base", "backend", "order", "memory", "group", "runtime", "transfer", "expr", "call", "blas fused formula"]
BACK_ENDS = ["cpu", "cuda"]
FORTRAN = ["common", "cudafor", "cublas", "cushim", "arrays"]
GENERATOR = ["model", "table", "emit", "generate"]


def allowed_uses(order: list[str]) -> dict[str, set[str]]:
    return {name: {name, *" ".join(order[:i]).split()} for i, level in enumerate(order) for name in level.split()}


def files_by_layer(top: str, pattern: str) -> list[tuple[str, Path]]:
    paths = sorted(path for path in (ROOT / top).rglob("*") if re.fullmatch(pattern, path.suffix))
    return [(path.relative_to(ROOT / top).parts[0].removesuffix(".py"), path) for path in paths]


def named(pattern: str, path: Path) -> list[str]:
    return re.findall(pattern, path.read_text(), re.MULTILINE)


def edges() -> Iterator[tuple[Path, str, set[str]]]:
    """Each file, a layer that it uses, and the layers that it may use."""
    include = r'^#include "(\w+(?=/)|front_end(?=\.h))'
    in_c = allowed_uses(CORE) | {name: {name, "base", "backend"} for name in BACK_ENDS}
    for layer, path in files_by_layer("c", r"\.(c|h|cu|cuh)"):
        if layer != "front_end.h":
            yield from ((path, used, in_c[layer]) for used in named(include, path))

    in_fortran = allowed_uses(FORTRAN)
    sources = files_by_layer("fortran", r"\.(c|h|f90)")
    modules = {name: layer for layer, path in sources for name in named(r"^module (\w+)$", path)}
    for layer, path in sources:
        uses = [modules[name] for name in named(r"^ *use (\w+)", path) if name in modules]
        yield from ((path, used, in_fortran[layer] | {"front_end"}) for used in named(include, path) + uses)

    in_api = allowed_uses(GENERATOR)
    for layer, path in files_by_layer("api", r"\.py"):
        yield from ((path, used, in_api[layer]) for used in named(r"^(?:from|import) (\w+)", path) if used in in_api)


def main() -> None:
    faults = [f"{path.relative_to(ROOT)} may not use {used}" for path, used, allowed in edges() if used not in allowed]
    folders = [path.parent for top in ("c", "fortran", "api") for _, path in files_by_layer(top, r"\.(?!pyc)\w+")]
    for folder in sorted(set(folders)):
        if folders.count(folder) > MOST_FILES:
            faults.append(f"{folder.relative_to(ROOT)} has more than {MOST_FILES} files; split it")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
