"""Each runtime call, and each hand-written public function and interface, is called by a test or an example.

table/test_results.c and table/test_grouped.c call the BLAS routines, in every form.
"""

import re
from pathlib import Path

from emit.memory import GENERICS
from table.bindings import BASE_MODULES
from table.runtime import LIBRARIES

ROOT = Path(__file__).parents[2]


def text_of(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def uncalled(names, *suffixes):
    tests = text_of(*(f"{folder}/**/*.{suffix}" for folder in ("tests", "examples") for suffix in suffixes))
    return [name for name in names if not re.search(rf"\b{name} *[(:)]", tests, re.IGNORECASE)]


in_c = re.findall(r"CUSHIM_API [^;(]*?(cushim_\w+)\(", text_of("include/*.h"))
modules = text_of("fortran/c*/*.f90")  # fortran/arrays has no public procedure of its own
public = set(re.findall(r"\w+", " ".join(re.findall(r"^ *public :: (.*)", modules, re.MULTILINE))))
procedures = re.findall(
    r"(?:function|subroutine|interface) (cuda\w+|cublas\w+|cushim_\w+|c_dev\w+|device_\w+)", modules
)
bound = [name for module in BASE_MODULES for name in module.public if re.match("cublas|cushim_|c_dev|device_", name)]
runtime = [call.name for library in LIBRARIES for call in library.calls]
in_fortran = {*GENERICS, *bound, *runtime, *public.intersection(procedures)}
assert len(in_c) > 30 and len(in_fortran) > 30

missing = uncalled(in_c, "c", "h", "cu", "cuh") + uncalled(in_fortran, "f90", "f")
assert not missing, f"no test calls {missing}"
print(f"{len(in_c)} C functions and {len(in_fortran)} Fortran interfaces are called")
