"""Measures how the time of `kerf --check` grows with the number of kernels and of accesses.

races.py KERF [COUNT]
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"


def kernel(name: str, statements: list[str]) -> str:
    return "\n".join([f"__global__ void {name}(float *a, int n) {{", INDEX, *statements, "}\n"])


def kernels(count: int) -> str:
    return "".join(kernel(f"k{k}", ["if (i < n) a[i] += 1;"]) for k in range(count))


def columns(count: int) -> str:
    return kernel("k", ["if (i >= n) return;"] + [f"a[{k} * n + i] += 1;" for k in range(count)])


def barriers(count: int) -> str:
    steps = [f"s[(threadIdx.x + {k}) % 1024] += a[i]; __syncthreads();" for k in range(count)]
    return kernel("k", ["__shared__ float s[1024];", *steps])


SHAPES: list[Callable[[int], str]] = [kernels, columns, barriers]


def seconds(kerf: str, text: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "input.cu")
        source.write_text(text)
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([kerf, "--check", "-Werror", str(source)], check=True)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    for shape in SHAPES:
        small, large = (seconds(sys.argv[1], shape(size)) for size in (count, 10 * count))
        print(f"{shape.__name__}: {small:.2f} s, then {large:.2f} s: {large / small:.1f} times")


if __name__ == "__main__":
    main()
