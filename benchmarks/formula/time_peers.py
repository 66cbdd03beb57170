"""Times the benchmark's array statements in CuPy and JAX, where they are installed.

Their arrays are row-major, so each shape and each axis is reversed.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import time
from collections.abc import Callable
from typing import Any

import numpy

Statement = Callable[..., Any]
SMALL, LONG, SQUARE, CUBE = (4096,), (1 << 26,), (6000, 6000), (400, 400, 400)


def stencil(u: Any) -> Any:
    inner = slice(1, -1)
    sides = u[:-2, inner, inner] + u[2:, inner, inner] + u[inner, :-2, inner] + u[inner, 2:, inner]
    return sides + u[inner, inner, :-2] + u[inner, inner, 2:] - 6 * u[inner, inner, inner]


def statements(xp: Any) -> list[tuple[str, tuple[int, ...], bool, Statement]]:
    """Each has a name, a shape, whether cupy.fuse can take it, and a function of two arrays."""
    return [
        ("small update", SMALL, True, lambda x, y: 2 * x + y * x / 4),
        ("(1 + x)*exp(x)", LONG, True, lambda x, y: (1 + x) * xp.exp(x)),
        ("sum((x - y)**2)", LONG, True, lambda x, y: xp.sum((x - y) ** 2)),
        ("7-point stencil", CUBE, False, lambda x, y: stencil(x)),
        ("a*spread(v)", SQUARE, False, lambda x, y: x * y[0]),
        ("a + transpose(b)", SQUARE, False, lambda x, y: x + y.T),
        ("sum(dim=1)", CUBE, False, lambda x, y: x.sum(2)),
        ("sum(dim=3)", CUBE, False, lambda x, y: x.sum(0)),
        ("polynomial", LONG, True, lambda t, y: 1 + t * (2 + t * (3 + t * (4 + t * (5 + t * (6 + t * (7 + t * 8))))))),
    ]


def microseconds(statement: Statement, arrays: list[Any], wait: Callable[[Any], Any]) -> float:
    repeats = 1000 if arrays[0].shape == SMALL else 10
    rounds = []
    for _ in range(4):
        start = time.perf_counter()
        for _ in range(repeats):
            result = statement(*arrays)
        wait(result)
        rounds.append(time.perf_counter() - start)
    return 1e6 * min(rounds) / repeats


def time_peer(peer: str, xp: Any, fuse: Callable[[Statement, bool], Statement], wait: Callable[[Any], Any]) -> None:
    for (name, shape, can_fuse, statement), (*_, on_host) in zip(statements(xp), statements(numpy)):
        arrays = [xp.sin(xp.arange(numpy.prod(shape), dtype="float64") + i).reshape(shape) for i in range(2)]
        fused = fuse(statement, can_fuse)
        corners = [array[(slice(8),) * len(shape)] for array in arrays]
        wanted = on_host(*(numpy.array(corner.tolist()) for corner in corners))
        assert numpy.allclose(fused(*corners).tolist(), wanted), name
        print(f"{peer:5} {name:18} {shape!s:16} {microseconds(fused, arrays, wait):10.1f} us")


def main() -> None:
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        time_peer(
            "CuPy", cupy, lambda f, can: cupy.fuse(f) if can else f, lambda _: cupy.cuda.runtime.deviceSynchronize()
        )
    if importlib.util.find_spec("jax"):
        os.environ.update(JAX_ENABLE_X64="1", XLA_PYTHON_CLIENT_PREALLOCATE="false")
        jax = importlib.import_module("jax")
        time_peer("JAX", jax.numpy, lambda f, _: jax.jit(f), jax.block_until_ready)


if __name__ == "__main__":
    main()
