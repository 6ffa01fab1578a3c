#!/usr/bin/env python3
"""Runs a shader on lavapipe, and requires the same results from kerf's MSL and CUDA in kerf-run.

The shader is GLSL, and includes Inputs/harness.glsl. Integers must be equal, and floats close.
"""

import argparse
import itertools
import json
import math
import os
import random
import shlex
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

GROUPS, THREADS, GIVEN, KEPT, TOTALS = 2, 64, 8, 48, 32
EDGES = [0, 1, -1, 31, -7, 0x8000, 2**31 - 1, -(2**31)]
PUSH = {"count": 50, "scale": 1.5}
# The floats of the optional third buffer. Each is its own position, so a wrong offset shows.
WORDS = range(256)
Buffer = dict[str, Any]


def run(*command: str | Path) -> str:
    words = [str(word) for word in command]
    # Mesa would otherwise keep compiled shaders in the home directory.
    environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}
    done = subprocess.run(words, capture_output=True, text=True, check=False, env=environment)
    if done.returncode != 0:
        shown = shlex.join(word[:80] for word in words)
        sys.exit(f"{done.stdout[:2000]}{done.stderr}exit status {done.returncode} from: {shown}")
    return done.stdout


def flatten(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from flatten(item)
    else:
        yield value


def make_given() -> Buffer:
    source = random.Random(1)
    return {
        "ints": [
            [*pair, *(source.getrandbits(32) - 2**31 for _ in range(GIVEN - 2))]
            for pair in itertools.product(EDGES, repeat=2)
        ],
        # Multiples of 1/1024 are exact in both JSON and binary.
        "reals": [
            [(source.getrandbits(13) - 4096) / 1024 for _ in range(GIVEN)] for _ in range(THREADS)
        ],
    }


def run_on_lavapipe(module: Path, given: Buffer) -> tuple[Any, ...]:
    results = struct.Struct(f"{TOTALS + THREADS * KEPT}i{THREADS * KEPT}f")
    contents = {
        "push": struct.pack("If", *PUSH.values()),
        "given": struct.pack(f"{THREADS * GIVEN}i{THREADS * GIVEN}f", *flatten(given)),
        "results": bytes(results.size),
        "words": struct.pack(f"{len(WORDS)}f", *WORDS),
    }
    files = [module.with_name(f"{name}.bin") for name in contents]
    for file, data in zip(files, contents.values(), strict=True):
        file.write_bytes(data)
    run("kerf-vulkan-run", module, str(GROUPS), *files)
    return results.unpack(module.with_name("results.bin").read_bytes())


def run_through_kerf(module: Path, suffix: str, block: str, given: Buffer) -> list[Any]:
    output = module.with_suffix(suffix)
    run("kerf", module, "-o", output, "--promote=none")
    rows = f"zeros:{THREADS}"
    arguments = {
        "given": json.dumps([given]),
        "results": json.dumps([{"totals": f"zeros:{TOTALS}", "ints": rows, "reals": rows}]),
        "push": json.dumps(PUSH),
        "words": f"@{module.with_name('words.bin')}",
    }
    words = [f"{name}={value}" for name, value in arguments.items()]
    launch = [f"--grid={GROUPS}", f"--block={block}", "--kernel=main0", "--ignore-unknown"]
    results = json.loads(run("kerf-run", output, *launch, *words))["results"]
    # In CUDA the buffer is a pointer, and so a list of one.
    (results,) = results if isinstance(results, list) else [results]
    return list(flatten([results["totals"], results["ints"], results["reals"]]))


def places() -> Iterator[str]:
    yield from (f"totals[{index}]" for index in range(TOTALS))
    for name, thread, index in itertools.product(("ints", "reals"), range(THREADS), range(KEPT)):
        yield f"{name}[{thread}][{index}]"


def agree(expected: float, actual: Any, tolerance: float) -> bool:
    if isinstance(expected, int):
        return bool(expected == actual)
    if math.isnan(expected):
        return math.isnan(float(actual))
    return math.isclose(expected, float(actual), rel_tol=tolerance, abs_tol=tolerance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path)
    parser.add_argument("folder", type=Path, help="where to keep what is generated")
    parser.add_argument("--block", default="32", help="the shader's workgroup size")
    parser.add_argument("--tolerance", type=float, default=1e-5)
    parser.add_argument("--optimize", action="store_true", help="run spirv-opt -O first")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    module = options.folder / "shader.spv"
    run("glslangValidator", "--target-env", "vulkan1.1", "-g", options.shader, "-o", module)
    if options.optimize:
        run("spirv-opt", "-O", module, "-o", module)
    given = make_given()
    expected = run_on_lavapipe(module, given)
    if not any(expected):
        sys.exit("the shader gave no results")
    problems = []
    for suffix in (".metal", ".cu"):
        actual = run_through_kerf(module, suffix, options.block, given)
        problems += [
            f"{suffix}: {place} is {found}, and {wanted} on lavapipe"
            for place, wanted, found in zip(places(), expected, actual, strict=True)
            if not agree(wanted, found, options.tolerance)
        ][:8]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
