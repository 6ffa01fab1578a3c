#!/usr/bin/env python3
"""Checks that random kernels compute the same after kerf, in both languages and at each level.

Even seeds are CUDA and odd ones MSL. kerf and kerf-run must be on the PATH.
"""

import sys
from pathlib import Path

from random_driver import Finding, run, sweep
from random_programs import Program


def check(seed: int, source: Path) -> str:
    program = Program(seed, metal=source.suffix == ".metal")
    text, arguments = program.text(), program.arguments()
    source.write_text(f"// {' '.join(arguments)}\n{text}")
    done = run(sys.executable, Path(__file__).with_name("differential.py"), source, *arguments)
    if done.returncode != 0:
        raise Finding((done.stdout + done.stderr).strip()[:1000])
    return "agree"


if __name__ == "__main__":
    sys.exit(sweep(__doc__, check))
