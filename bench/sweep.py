#!/usr/bin/env python3
"""Takes every kernel under some folders through kerf, and reports how far each gets.

A kernel parses, is fully analysed, passes through in its own language, translates, compiles (CUDA
by nvcc; MSL is held to kerf-check-target), and gives the same results in kerf-run before and after
on generated inputs. Only runs that write something are counted. kerf and kerf-run must be on the
PATH. Options that are not listed here, such as -I, go to both.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test" / "tools"))
from differential import differences  # noqa: E402

# A defect in a kernel is no reason not to translate it.
TOLERANT = [f"-Wno-error={name}" for name in ("data-race", "divergent-barrier", "lost-update")]
AS_WRITTEN = ["-O0", "--promote=none", "--flatten=auto", *TOLERANT]
SECONDS = 120
ELEMENTS = 160
SIDE = 8
Json = Any


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    # By stage and cause, where it was seen.
    failures: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))

    def fail(self, stage: str, where: str, said: str) -> None:
        lines = said.splitlines() or ["no message"]
        line = next((line for line in lines if "error" in line), lines[0])
        cause = re.sub(r"^.*?error\b[^:]*: ", "", line)
        if stage in ("parse", "run", "compare"):
            cause = re.sub(r"\d+", "N", re.sub(r"'[^']*'", "'_'", cause))
        self.failures[stage, cause[:140]].append(where)

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        for key, places in other.failures.items():
            self.failures[key] += places


def run(tally: Tally, *command: str | Path) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, capture_output=True, text=True, errors="replace", timeout=SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(words, -1, "", f"error: no end after {SECONDS} s")
    if done.returncode < 0 and words[0].startswith("kerf"):
        tally.fail("crash or hang", words[1], f"{words[0]}: {done.returncode} {done.stderr[-80:]}")
    return done


class Inputs:
    """Small values, so that sizes and indices stay within the buffers."""

    def __init__(self, manifest: Json) -> None:
        self.structs = {record["name"]: record for record in manifest["structs"]}
        self.random = random.Random(1)

    def value(self, shape: Json, least: int = 0) -> Json:
        kind = shape["kind"]
        if kind == "struct":
            fields = self.structs[shape["name"]]["fields"]
            return {each["name"]: self.value(each["type"], least) for each in fields}
        if kind == "matrix":
            column = {"kind": "vector", "element": shape["element"], "count": shape["rows"]}
            return [self.value(column, least) for _ in range(shape["columns"])]
        if kind in ("vector", "array", "pointer"):
            count = shape.get("count", ELEMENTS)
            return [self.value(shape["element"], least) for _ in range(count)]
        if kind == "atomic":
            return self.value(shape["element"], least)
        if kind == "bool":
            return self.random.random() < 0.5
        if "float" in kind:
            return self.random.randint(1, 24) / 8
        return self.random.randint(least, 4)

    def argument(self, described: Json) -> Json:
        kind, shape = described["kind"], described["type"]
        if kind == "texture":
            axes = int(shape["shape"][7]) + shape["shape"].endswith("array")
            extents = "x".join([str(SIDE)] * axes)
            top = 1 if "float" in shape["element"]["kind"] else 9
            return f"zeros:{extents}" if described["writable"] else f"random:{extents}:0:{top}"
        if kind == "sampler":
            return {}
        if kind == "rows":
            return [[self.value(shape) for _ in range(SIDE)] for _ in range(SIDE)]
        if kind == "value":
            return self.value(shape, least=2)
        if described.get("count") == 1:
            return [self.value(shape, least=2)]
        count = max(1, min(ELEMENTS, 8 * ELEMENTS // max(1, len(numbers(self.value(shape))))))
        return [self.value(shape, least=0 if described["writable"] else 1) for _ in range(count)]


def numbers(value: Json) -> list[Json]:
    if isinstance(value, dict):
        value = list(value.values())
    return [n for part in value for n in numbers(part)] if isinstance(value, list) else [value]


def compare(
    tally: Tally,
    source: Path,
    output: Path,
    manifest: Json,
    names: tuple[Json, str],
    flags: list[str],
) -> None:
    kernel, translated = names
    inputs = Inputs(manifest)
    given = {
        each["name"]: inputs.argument(each)
        for each in kernel["arguments"]
        if each["kind"] not in ("shared", "shared_offset", "threads")
    }
    given |= {
        each["name"]: inputs.value(each["type"], least=2)
        for each in kernel["globals"]
        if each["kind"] != "threadgroup"
    }
    words = [
        f"{name}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
        for name, value in given.items()
    ]
    if any(len(word) > 100_000 for word in words):
        return
    flat = kernel["launch"]["assumed_block"][1] == 1
    words += ["--grid=1", "--block=32" if flat else "--block=8,4", "--shared=8192", "--serial"]
    words += ["--ignore-unknown", *flags]
    where = f"{source}:{kernel['name']}"
    before = run(tally, "kerf-run", source, f"--kernel={kernel['entry']}", *words)
    if before.returncode != 0:
        tally.fail("run", where, before.stderr)
        return
    expected = json.loads(before.stdout)
    if not any(
        any(numbers(value))
        if isinstance(given.get(name), str)
        else numbers(value) != numbers(given.get(name))
        for name, value in expected.items()
    ):
        return
    after = run(tally, "kerf-run", output, f"--kernel={translated}", *words)
    # Halves have three digits.
    tolerance = 2e-2 if re.search(r"half|bfloat", output.read_text()) else 1e-3
    found = after.stderr or next(differences(expected, json.loads(after.stdout), tolerance, ""), "")
    tally.counts["kernels compared"] += 1
    if after.returncode != 0 or (found and not after.stderr):
        tally.fail("compare", where, found)
    else:
        tally.counts["kernels with the same results"] += 1


def sweep(source: Path, options: argparse.Namespace, flags: list[str]) -> Tally:
    tally = Tally()
    tally.counts["files"] += 1
    to_cuda = source.suffix == ".metal"
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        same, output = work / f"same{source.suffix}", work / ("out.cu" if to_cuda else "out.metal")
        passed = run(
            tally,
            "kerf",
            source,
            "-o",
            same,
            "--format=json",
            f"--manifest={work}/same.json",
            *TOLERANT,
            *flags,
        )
        report = json.loads(passed.stdout or "{}")
        kernels = report.get("kernels", [])
        said = "\n".join(
            f"error: {each['message']}"
            for each in report.get("diagnostics", [])
            if each["level"] == "error"
        )
        if passed.returncode != 0 and not kernels:
            tally.fail("parse", str(source), said or passed.stderr)
            return tally
        tally.counts["files that parse"] += 1
        tally.counts["kernels"] += len(kernels)
        tally.counts["kernels fully analysed"] += sum(
            kernel["verdict"] != "not-fully-analysed" for kernel in kernels
        )
        if passed.returncode == 0:
            tally.counts["files that pass through"] += 1
        else:
            tally.fail("pass through", str(source), said)
        if not kernels:
            return tally

        made = run(
            tally,
            "kerf",
            source,
            "-o",
            output,
            "--keep-going",
            f"--manifest={work}/out.json",
            "--metal=3.2",
            *AS_WRITTEN,
            *flags,
        )
        for line in dict.fromkeys(re.findall(r"error: .*", made.stderr)):
            tally.fail("translate", str(source), line)
        if not output.exists():
            return tally
        entries = {
            kernel["name"]: kernel["entry"]
            for kernel in json.loads((work / "out.json").read_text())["kernels"]
        }
        tally.counts["kernels translated"] += len(entries)
        if options.keep:
            name = f"{source.stem}.{len(entries)}.{zlib.crc32(bytes(source)):08x}{output.suffix}"
            shutil.copy(output, options.keep / name)
        if entries and not (to_cuda and options.no_nvcc):
            built = (
                run(tally, "nvcc", "-ptx", "-w", "-arch=sm_90", output, "-o", work / "out.ptx")
                if to_cuda
                else run(tally, "kerf", output, "--metal=3.2", *AS_WRITTEN)
            )
            if built.returncode != 0:
                tally.fail("compile", str(source), built.stderr)
                return tally
            tally.counts["kernels that compile"] += len(entries)

        if passed.returncode == 0:
            manifest = json.loads((work / "same.json").read_text())
            both = [kernel for kernel in manifest["kernels"] if kernel["name"] in entries]
            for kernel in random.Random(1).sample(both, min(len(both), options.runs)):
                compare(tally, source, output, manifest, (kernel, entries[kernel["name"]]), flags)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--runs", type=int, default=1000, help="the most kernels to run in a file")
    parser.add_argument("--no-nvcc", action="store_true", help="do not compile CUDA")
    parser.add_argument("--keep", type=Path, help="a folder for the translations")
    options, flags = parser.parse_known_args()
    sources = sorted(
        file
        for path in options.paths
        for file in (path.rglob("*") if path.is_dir() else [path])
        if file.suffix in (".cu", ".metal")
    )
    total = Tally()
    with ThreadPoolExecutor(options.jobs) as pool:
        for tally in pool.map(lambda source: sweep(source, options, flags), sources):
            total.add(tally)
    for (stage, cause), places in sorted(
        total.failures.items(), key=lambda f: (f[0][0], -len(f[1]))
    ):
        print(f"{stage}: {len(places)} x {cause}\n    {places[0]}")
    for name, count in total.counts.items():
        print(f"{count:6} {name}")
    return any(stage in ("compare", "crash or hang") for stage, _ in total.failures)


if __name__ == "__main__":
    sys.exit(main())
