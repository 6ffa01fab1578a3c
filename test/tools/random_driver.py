"""The command line that the random testers share: which seeds to try, and what to keep."""

import argparse
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path


class Finding(Exception):
    """kerf got a kernel wrong."""


def run(*command: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, capture_output=True, text=True, timeout=120)
    except subprocess.TimeoutExpired as error:
        raise Finding(f"`{' '.join(words)}` takes over two minutes") from error


def sweep(description: str | None, check: Callable[[int, Path], str]) -> int:
    """Calls `check` with each seed and a file for its kernel, and counts what it returns."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="how many kernels to try")
    parser.add_argument("--keep", type=Path, help="a folder for the kernels that fail")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(args.first, args.first + args.count):
            source = Path(scratch, f"seed{seed}.{'metal' if seed % 2 else 'cu'}")
            try:
                outcomes[check(seed, source)] += 1
            except Finding as finding:
                outcomes["FAILED"] += 1
                print(f"{source.name}: {finding}", flush=True)
                if args.keep:
                    args.keep.mkdir(parents=True, exist_ok=True)
                    (args.keep / source.name).write_text(source.read_text())
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))
    return 1 if outcomes["FAILED"] else 0
