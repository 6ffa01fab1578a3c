#!/usr/bin/env python3
"""Times kerf-run, whole process and with all checks on: bench/runner.py build/bin/kerf-run"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCES = {
    "saxpy.cu": """
__global__ void saxpy(float a, const float *x, float *y) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = a * x[i] + y[i];
}""",
    "saxpy.metal": """
kernel void saxpy(constant float &a, device const float *x, device float *y,
                  uint i [[thread_position_in_grid]]) {
  y[i] = a * x[i] + y[i];
}""",
}
REPEATS = 5


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    clock, used = time.perf_counter(), cpu()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - clock, cpu() - used


def main(runner: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SOURCES.items():
            source = Path(folder, name)
            source.write_text(text)
            for count in (1, 2**20):
                arguments = [f"--threads={count}", "a=2", f"x=iota:{count}", f"y=zeros:{count}"]
                runs = [measure([runner, str(source), *arguments]) for _ in range(REPEATS)]
                clock, used = (statistics.median(each) for each in zip(*runs, strict=True))
                print(f"{name:12} {count:8} threads  {clock:5.2f} s  ({used:.2f} s of CPU)")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
