"""Runs the `console` blocks of a Markdown page in one shell, in the working directory.

A line that starts with `$ ` is a command. The lines after it must be what it prints on both
streams, with `...` for any text; if there are none, it may print anything. A command must succeed
unless the next one is `echo $?`.
"""

import re
import subprocess
import sys
from pathlib import Path

END = "end of command, status"


def examples(page: str) -> list[tuple[str, str]]:
    blocks = re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)


def matches(shown: str, printed: str) -> bool:
    pieces = re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)
    return not shown or bool(re.fullmatch(".*".join(map(re.escape, pieces)), printed, re.DOTALL))


def main() -> int:
    steps = examples(Path(sys.argv[1]).read_text())
    if not steps:
        sys.exit("the page has no console blocks")
    script = "".join(f'{command}\ns=$?; echo "{END} $s"; (exit $s)\n' for command, _ in steps)
    run = subprocess.run(
        ["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    results = re.findall(rf"(.*?){END} (\d+)\n", run.stdout, re.DOTALL)
    following = [command for command, _ in steps[1:]] + [""]
    failures = 0
    for (command, shown), (printed, status), after in zip(steps, results, following, strict=True):
        if not matches(shown, printed) or (status != "0" and after != "echo $?"):
            print(f"$ {command}\nexited with {status} and printed\n{printed}The page has\n{shown}")
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
