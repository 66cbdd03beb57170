"""Builds and runs the main job against cushim in each form that users get it, outside the checkout.

Usage: test_package.py WAY BUILD_FOLDER C_COMPILER FORTRAN_COMPILER
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
way, build, cc, fc = sys.argv[1:]


def run(command):
    print(command, flush=True)
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def run_main_job(program):
    assert "CPU total" in run(f"{program} 100 10")


def unpack_and_move():
    run(f"cpack --config {build}/CPackConfig.cmake -B packed && mkdir unpacked && tar -xf packed/*.tar.gz -C unpacked")
    prefix = next(Path("unpacked").iterdir()).rename("moved").resolve()
    os.environ["PKG_CONFIG_PATH"] = str(next(prefix.rglob("pkgconfig")))
    return prefix


def build_consumer(options):
    shutil.copy(Path(__file__).with_name("CMakeLists.txt"), ".")
    run(f"cmake -B consumer -G Ninja -DCMAKE_C_COMPILER={cc} -DCMAKE_Fortran_COMPILER={fc} {options}")
    run("cmake --build consumer 1>&2")
    for program in ("from_c", "from_fortran"):
        run_main_job(f"consumer/{program}")
        run_main_job(f"consumer/{program}_static")
        assert "libcushim" not in run(f"ldd consumer/{program}_static")


def archive():
    prefix = unpack_and_move()
    assert "self-test  passed" in run(f"{prefix}/bin/cushim-info")
    build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")


def symbols():
    libraries = sorted(unpack_and_move().rglob("libcushim*"))
    assert {path.name for path in libraries} >= {"libcushim.a", "libcushim_fortran.a", "libcushim.so.0"}
    for path in libraries:
        names = run(f"nm --defined-only --format=just-symbols {'-g' if path.suffix == '.a' else '-D'} {path}").split()
        # flang also gives every module weak copies of its own constants.
        ours = r"cushim_|(__|_QM)(cushim|cublas|cudafor)|_QM__fortran_builtins|_QQcl"
        foreign = [name for name in names if not re.match(ours, name)]
        assert len(names) > 100 and not foreign, (path, foreign[:20])


def pkg_config():
    unpack_and_move()
    run(f"{fc} dot_accumulate.f90 $(pkg-config --cflags --libs cushim-fortran) -o from_fortran")
    run(f"{cc} dot_accumulate.c $(pkg-config --cflags --libs cushim) -lm -o from_c")
    static = "$(pkg-config --static --cflags --libs cushim | sed s/-lcushim/-l:libcushim.a/)"
    run(f"{cc} dot_accumulate.c {static} -o static")
    for program in ("from_fortran", "from_c", "static"):
        run_main_job(f"./{program}")


def fpm():
    if not shutil.which("fpm"):
        print("skipped: fpm is not installed")
        return
    unpack_and_move()
    project = shutil.copytree(ROOT / "examples/fpm", Path("project"))
    command = re.search(r"fpm run .*", (project / "fpm.toml").read_text())[0]
    run_main_job(f"cd project && {command} --compiler {fc} --")


def copy_sources():
    """One back end is enough here, and the CPU's builds sooner."""
    shutil.copytree(ROOT, "source", symlinks=True, ignore=shutil.ignore_patterns(".*", "build"))
    os.environ["CUSHIM_BACKEND"] = "cpu"
    return Path("source").resolve()


def fetch_content():
    source = copy_sources()
    run("cd source && git init -q -b main && git add . && git -c user.name=test -c user.email= commit -q -m test")
    build_consumer(f"-DREPOSITORY={source.as_uri()} -DCUSHIM_CUDA=OFF")


def add_subdirectory():
    """The parent's Fortran flags reach cushim's own sources too."""
    build_consumer(f"-DCUSHIM_SOURCE={copy_sources()} -DCUSHIM_CUDA=OFF -DCMAKE_Fortran_FLAGS=-fdefault-integer-8")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for example in (ROOT / "examples").glob("dot_accumulate.*"):
        shutil.copy(example, ".")
    globals()[way]()
