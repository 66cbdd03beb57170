"""Every way to copy a device object, with every use afterwards, is right wherever a plain allocatable is.

Usage: test_copies.py PROGRAM TWIN COMPILER_ID THREADS APPENDED LENGTH [WAY]
"""

import subprocess
import sys

from ways import WAYS

program, twin, compiler, threads, appended, length, *only = sys.argv[1:]
NAMES = list(WAYS)
USES = [
    "writing the original",
    "writing the copy",
    "the original's d",
    "the copy's d",
    "freeing the original",
    "reading",
]
CHANGING_THE_ORIGINAL = {1, 3, 5}

# docs/objects.md lists these. The compiler copies without cushim, so a changed original is refused.
WITHOUT_HOOK = (
    ["firstprivate"] if compiler == "GNU" else ["source", "source of a container", "source of a list", "value"]
)
WITHOUT_HOOK += [] if compiler == "GNU" else ["pointer written before source"]
ALREADY_CHANGED = ["pointer held over firstprivate" if compiler == "GNU" else "pointer held over source"]
# The original has gone when it is read. gfortran reads a freed plain allocatable there too, which not every
# allocator shows.
WITHOUT_ORIGINAL = (
    [f"{way} {things}" for way in ("swapping", "broadcasting one of") for things in ("objects", "containers")]
    if compiler == "GNU"
    else ["source from a function"]
)


def may_be_refused(way, use):
    name = NAMES[way - 1]
    return name in WITHOUT_ORIGINAL + ALREADY_CHANGED or (name in WITHOUT_HOOK and use in CHANGING_THE_ORIGINAL)


def run(executable, cells, thread_count):
    """How many cells were done, and the output of a failure."""
    listed = "".join(f"{way} {use}\n" for way, use in cells)
    ran = subprocess.run(
        [executable, thread_count, appended, length], input=listed, capture_output=True, text=True, errors="replace"
    )
    return len(ran.stdout.splitlines()), ran.stderr or "no message" if ran.returncode else ""


cells = [(way, use) for way, name in enumerate(NAMES, start=1) for use in range(1, 7) if name in (only or NAMES)]
left = [cell for cell in cells if not run(twin, [cell], "1")[1]]
print(f"{len(cells) - len(left)} of {len(cells)} cells fail with a plain allocatable:")
print(", ".join(sorted({NAMES[way - 1] for way, _ in set(cells) - set(left)})))
assert len(left) > 0.9 * len(cells)
if threads != "1":
    left = [cell for cell in left if not may_be_refused(*cell)]

faults = 0
while left:
    done, failure = run(program, left, threads)
    if not failure:
        break
    way, use = left[min(done, len(left) - 1)]
    refused = "a copy that the compiler made without cushim" in failure
    faults += not (refused and may_be_refused(way, use))
    print(f"{NAMES[way - 1]}, then {USES[use - 1]}: {'refused' if refused else failure[:1500]}")
    left = left[done + 1 :]
assert not faults
