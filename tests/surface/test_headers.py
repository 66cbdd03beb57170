"""cushim has every compute routine of cublas_api.h, and each constant has NVIDIA's value.

Usage: test_headers.py CUDA_INCLUDE_FOLDER C_COMPILER
"""

import re
import subprocess
import sys
from pathlib import Path

from table import FAMILIES

ROOT = Path(__file__).parents[2]
include, compiler = Path(sys.argv[1]), sys.argv[2]

declared = re.findall(r"CUBLASWINAPI\s+(cublas\w+)\s*\(", (include / "cublas_api.h").read_text())
helpers = r"cublas(Create|Destroy|[GS]et[A-Z]|Logger|Xerbla|Uint8gemmBias)"
theirs = {re.sub(r"(_v2)?(_64)?$", "", name) for name in declared if not re.match(helpers, name)}
ours = {routine.vendor_name for family in FAMILIES for routine in family.routines}
assert theirs == ours, f"missing {sorted(theirs - ours)}, unknown {sorted(ours - theirs)}"

fortran = "".join(path.read_text() for path in (ROOT / "fortran").glob("*/*.f90"))
constants = re.findall(r"parameter, public :: ((?:CUBLAS_|CUDA_|cuda[A-Z])\w+) = (-?\d+)", fortran)


def nvidia_name(name):
    if re.match(r"[RC]_\d", name):
        return f"CUDA_{name}"
    if re.match("MEMCPY|STREAM|EVENT|HOST_|MEM_|GRAPH|DEV_ATTR_|CPU_", name):
        return "cuda" + name.title().replace("_", "")
    return f"CUBLAS_{name}"


c_headers = "".join(path.read_text() for path in (ROOT / "include").glob("*.h"))
own_statuses = re.search(r"enum cushim_status {.*?}", c_headers, re.DOTALL)[0]
in_c = re.findall(r"CUSHIM_(\w+) = (-?\w+)", c_headers.replace(own_statuses, ""))
constants += [(nvidia_name(name), value) for name, value in in_c if name != "ALL_AXES"]
if "FIXEDPOINT" not in (include / "cublas_api.h").read_text():  # CUDA 12.9
    constants = [item for item in constants if not re.search("FIXEDPOINT|AUTOTUNE", item[0])]
assert len(constants) > 100

program = ["#include <cublas_v2.h>", "#include <cuda_runtime_api.h>"]
program += [f'_Static_assert((long){name} == {value}, "{name}");' for name, value in constants]
command = [compiler, "-fsyntax-only", f"-I{include}", "-x", "c", "-"]
subprocess.run(command, input="\n".join(program), text=True, check=True)
print(f"{len(ours)} routines and {len(constants)} constants agree")
