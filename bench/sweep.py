#!/usr/bin/env python3
"""Takes every kernel under some folders through kerf, and reports how far each gets.

A kernel parses, is fully analysed, passes through in its own language, translates, compiles (CUDA
by nvcc; MSL is held to kerf-check-target), and gives the same results in kerf-run before and after
on generated inputs. Only runs that write something are counted, and CUDA files only if nvcc
compiles them as they are. kerf and kerf-run must be on the PATH. Options that are not listed here,
such as -I, go to both and to nvcc, as do the lines of a compile_flags.txt beside a file.
"""

import argparse
import hashlib
import json
import random
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from sweep_inputs import (
    ATTEMPTS,
    Inputs,
    Json,
    as_translated,
    block_of,
    comparable,
    looks_undefined,
    numbers,
)

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test" / "tools"))
from differential import differences

# A defect in a kernel is no reason not to translate it. Such files are counted apart.
DEFECTS = ("data-race", "divergent-barrier", "lost-update", "resource-limit")
TOLERANT = [f"-Wno-error={name}" for name in DEFECTS]
AS_WRITTEN = ["-O0", "--promote=none", "--metal=3.2", *TOLERANT[:3]]
SHARED_BYTES = 16384
CASES_PER_FILE = 4
STEPS = 3_000_000
# Linux takes no longer argument.
LONGEST_WORD = 130_000

Done = subprocess.CompletedProcess[str]


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    # By stage and cause, where it was seen.
    failures: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))

    def fail(self, stage: str, where: str, said: str) -> None:
        lines = said.splitlines() or ["no message"]
        line = next((line for line in lines if "error" in line), lines[0])
        cause = re.sub(r"^.*?error\b[^:]*: ", "", line)
        if stage in ("defect", "run", "compare"):
            cause = re.sub(r"\d+", "N", re.sub(r"'[^']*'", "'_'", cause))
        if stage in ("defect", "run"):
            cause = re.sub(r".*(\[[a-z-]+\])$", r"\1", cause)
        self.failures[stage, cause[:140]].append(f"{where}: {line[:300]}")

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        for key, places in other.failures.items():
            self.failures[key] += places


def is_changed(before: Json, after: Json) -> bool:
    if isinstance(before, dict) and "texels" in before:
        before = before["texels"]
    return numbers(before) != numbers(after)


class FileSweep:
    def __init__(self, source: Path, work: Path, options: argparse.Namespace) -> None:
        self.source, self.work, self.options = source, work, options
        self.to_cuda = source.suffix == ".metal"
        self.output = work / ("out.cu" if self.to_cuda else "out.metal")
        self.tally = Tally()
        self.cases = 0
        self.text = source.read_text(errors="replace")
        self.flags = list(options.flags)
        listed = source.with_name("compile_flags.txt")
        for flag in listed.read_text().splitlines() if listed.exists() else []:
            self.flags.append(f"-I{source.parent / flag[2:]}" if flag.startswith("-I") else flag)

    def run(self, *command: str | Path) -> Done:
        words, limit = [str(word) for word in command], self.options.seconds
        limited = ["sh", "-c", f'ulimit -St {limit} && exec "$@"', "sh", *words]
        done = subprocess.run(
            limited, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode == -signal.SIGXCPU:
            done.stderr = f"error: no end after {limit} s"
        if done.returncode not in (0, 1, 2) and words[0].startswith("kerf"):
            said = f"error: {words[0]} ended with {done.returncode}: {done.stderr[-80:]}"
            self.tally.fail("crash or hang", f"{self.source} {words[2]}", said)
        return done

    def kerf(self, *arguments: str | Path) -> Done:
        return self.run("kerf", self.source, *arguments, "--sm=90", *self.flags)

    def nvcc(self, file: Path) -> tuple[Path, str]:
        """The PTX, and what nvcc objects to. Both are remembered by the text of the file."""
        flags = [] if file == self.output else [f"-I{self.source.parent}", *self.flags]
        key = hashlib.sha1(file.read_bytes() + " ".join(flags).encode()).hexdigest()[:16]
        ptx: Path = (self.options.keep or self.work) / f"{self.source.stem}.{key}.ptx"
        errors = ptx.with_suffix(".errors")
        if not (self.options.no_nvcc or ptx.exists() or errors.exists()):
            done = self.run("nvcc", "-ptx", "-w", "-arch=sm_90", *flags, file, "-o", ptx)
            if done.returncode != 0:
                errors.write_text(done.stderr or "error: nvcc failed")
        return ptx, errors.read_text() if errors.exists() else ""

    def pass_through(self) -> bool:
        """Rewrites the file in its own language, and returns whether it has kernels."""
        same, counts = self.work / f"same{self.source.suffix}", self.tally.counts
        manifest = f"--manifest={self.work}/same.json"
        done = self.kerf("--format=json", "-o", same, manifest, "--metal=3.2", *TOLERANT)
        report = json.loads(done.stdout or "{}")
        kernels, diagnostics = report.get("kernels", []), report.get("diagnostics", [])

        def said(each: Json) -> str:
            return (
                f"{each.get('file')}:{each.get('line')}: error: {each['message']} [{each['name']}]"
            )

        errors = "\n".join(said(each) for each in diagnostics if each["level"] == "error")
        if done.returncode != 0 and not kernels:
            self.tally.fail("parse", str(self.source), errors or done.stderr)
            return False
        counts["files that parse"] += 1
        counts["kernels"] += len(kernels)
        counts["kernels fully analysed"] += sum(
            kernel["verdict"] != "not-fully-analysed" for kernel in kernels
        )
        if done.returncode == 0 and not self.to_cuda:
            errors = self.nvcc(same)[1]
        if done.returncode != 0 or errors:
            self.tally.fail("pass through", str(self.source), errors)
            return bool(kernels)
        counts["files that pass through"] += 1
        if any(kernel["verdict"] == "error" for kernel in kernels):
            counts["of those, files with a race or a kernel too large"] += 1
            for defect in [each for each in diagnostics if each["name"] in DEFECTS][:1]:
                self.tally.fail("defect", str(self.source), said(defect))
        return bool(kernels)

    def translate(self) -> dict[str, Json]:
        """The kernels that translate and compile, by name."""
        manifest, counts = self.work / "out.json", self.tally.counts

        def attempt(*more: str) -> tuple[Done, dict[str, Json]]:
            flags = ["--keep-going", "-o", str(self.output), f"--manifest={manifest}", *AS_WRITTEN]
            done = self.kerf(*flags, *more)
            kernels = json.loads(manifest.read_text())["kernels"] if manifest.exists() else []
            return done, {kernel["name"]: kernel for kernel in kernels}

        done, kernels = attempt()
        if "--double=float" in done.stderr:
            exact = len(kernels)
            done, kernels = attempt("--double=float")
            counts["kernels that need --double=float"] += len(kernels) - exact
        errors = re.findall(r".*error: .*", done.stderr)
        for line in {line.partition("error: ")[2]: line for line in errors}.values():
            self.tally.fail("translate", str(self.source), line)
        counts["kernels translated"] += len(kernels)
        if not kernels:
            return {}
        if self.to_cuda:
            errors_left = self.nvcc(self.output)[1]
        else:
            checked = self.run("kerf", self.output, *AS_WRITTEN)
            errors_left = checked.stderr if checked.returncode != 0 else ""
        if errors_left:
            self.tally.fail("compile", str(self.source), errors_left)
            return {}
        counts["kernels that compile"] += len(kernels)
        return kernels

    def execute(
        self, file: Path, kernel: Json, given: Json, block: list[int], order: str = "--serial"
    ) -> Done:
        # A translation may number a name that it has to share.
        names = {re.sub(r"_\d+$", "", each["name"]): each["name"] for each in kernel["arguments"]}
        names |= {each["name"]: each["name"] for each in kernel["arguments"]}
        words = [
            f"{names.get(name, name)}={json.dumps(each, separators=(',', ':'))}"
            for name, each in given.items()
        ]
        if any(len(word) > LONGEST_WORD for word in words):
            return Done([], 2, "", "error: an argument is too large to write out")
        words += ["--grid=1", f"--block={','.join(map(str, block))}", f"--shared={SHARED_BYTES}"]
        # A translation's helpers take steps of their own.
        steps = STEPS if file == self.source else 10 * STEPS
        words += [order, f"--max-steps={steps}", "--metal=3.2", "--sm=90"]
        flags = self.flags if file == self.source else ["--ignore-unknown"]
        return self.run("kerf-run", file, f"--kernel={kernel['entry']}", *words, *flags)

    def first_run(self, manifest: Json, kernel: Json) -> tuple[Json, list[int], Json] | None:
        """Inputs and a block with which the source writes something, and its results."""
        why = "error: it writes nothing"
        writes = any(each["writable"] for each in kernel["arguments"]) or kernel["globals"]
        for attempt in ATTEMPTS if writes else []:
            given = Inputs(manifest, attempt).of(kernel)
            block = block_of(kernel, attempt, self.text)
            done = self.execute(self.source, kernel, given, block)
            if done.returncode != 0:
                why = done.stderr
                if done.returncode != 1 or "[cannot-run]" in why:
                    break
                continue
            results = json.loads(done.stdout)
            if any(is_changed(given.get(name), each) for name, each in results.items()):
                return given, block, results
        self.tally.fail("run", f"{self.source}:{kernel['name']}", why)
        return None

    def compare(self, manifest: Json, kernel: Json, translated: Json) -> None:
        self.tally.counts["kernels tried"] += 1
        if not self.to_cuda:
            kernel = as_translated(kernel, translated)
        if not (first := self.first_run(manifest, kernel)):
            return
        given, block, expected = first
        after = self.execute(self.output, translated, given, block)
        # Halves have three digits.
        tolerance = 2e-2 if re.search(r"half|bfloat", self.output.read_text()) else 1e-3
        found = after.stderr
        if after.returncode == 0:
            actual = json.loads(after.stdout)
            found = next(differences(comparable(expected), comparable(actual), tolerance, ""), "")
        self.tally.counts["kernels compared"] += 1
        if found:
            self.tally.fail("compare", f"{self.source}:{kernel['name']}", found)
            return
        self.tally.counts["kernels with the same results"] += 1
        if self.cases < CASES_PER_FILE and self.options.keep and not self.options.no_nvcc:
            # A GPU need not agree where threads race or values are undefined.
            mixed = self.execute(self.output, translated, given, block, "--seed=1")
            if mixed.stdout != after.stdout or mixed.returncode != 0 or looks_undefined(actual):
                return
            self.cases += 1
            if self.to_cuda:
                manifest = json.loads((self.work / "out.json").read_text())
            ptx, _ = self.nvcc(self.output if self.to_cuda else self.source)
            case = {
                "name": f"{self.source}:{kernel['name']}",
                "ptx": ptx.name,
                "is_translation": self.to_cuda,
                "kernel": translated if self.to_cuda else kernel,
                "structs": manifest["structs"],
                "block": block,
                "shared": SHARED_BYTES,
                "given": given,
                "expected": expected if self.to_cuda else actual,
                "tolerance": tolerance,
            }
            name = re.sub(r"\W", "_", kernel["name"])[:100]
            ptx.with_suffix(f".{name}.case").write_text(json.dumps(case))

    def sweep(self) -> Tally:
        if not self.to_cuda and self.nvcc(self.source)[1]:
            self.tally.counts["files left out, since nvcc does not compile them"] += 1
            return self.tally
        self.tally.counts["files"] += 1
        if not self.pass_through() or self.options.no_translation:
            return self.tally
        translated = self.translate()
        if (self.work / "same.json").exists():
            manifest = json.loads((self.work / "same.json").read_text())
            both = [kernel for kernel in manifest["kernels"] if kernel["name"] in translated]
            for kernel in random.Random(1).sample(both, min(len(both), self.options.runs)):
                self.compare(manifest, kernel, translated[kernel["name"]])
        return self.tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--runs", type=int, default=10000, help="the most kernels to run in a file")
    parser.add_argument("--seconds", type=int, default=300, help="processor time for one step")
    parser.add_argument("--no-nvcc", action="store_true", help="do not compile CUDA")
    parser.add_argument("--no-translation", action="store_true", help="only pass files through")
    parser.add_argument("--all", action="store_true", help="list every failure, not one a cause")
    parser.add_argument(
        "--keep",
        type=Path,
        help="a folder for nvcc's output, which a later sweep reuses, and for sweep_gpu.py's cases",
    )
    options, flags = parser.parse_known_args()
    options.flags = flags
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    sources = sorted(
        file
        for path in options.paths
        for file in (path.rglob("*") if path.is_dir() else [path])
        if file.suffix in (".cu", ".metal")
    )

    def sweep(source: Path) -> Tally:
        with tempfile.TemporaryDirectory() as scratch:
            return FileSweep(source, Path(scratch), options).sweep()

    total = Tally()
    with ThreadPoolExecutor(options.jobs) as pool:
        for tally in pool.map(sweep, sources):
            total.add(tally)
    for (stage, cause), places in sorted(
        total.failures.items(), key=lambda f: (f[0][0], -len(f[1]))
    ):
        print(f"{stage}: {len(places)} x {cause}")
        for place in places if options.all else places[:1]:
            print(f"    {place}")
    for name, count in total.counts.items():
        print(f"{count:6} {name}")
    return any(stage in ("compare", "crash or hang") for stage, _ in total.failures)


if __name__ == "__main__":
    sys.exit(main())
