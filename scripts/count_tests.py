"""Adds up the JUnit reports of lit and GoogleTest, whose suites are one test each to CTest."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def main() -> None:
    folder = Path(sys.argv[1])
    counts: Counter[str] = Counter()
    for suite in (folder / "suites.txt").read_text().split():
        report = folder / f"{suite}.xml"
        if report.exists():
            counts.update(map(outcome, ElementTree.parse(report).iter("testcase")))
        else:
            print(f"{suite} crashed or was not run")
            counts["failed"] += 1
    print(", ".join(f"{counts[name]} {name}" for name in ("passed", "failed", "skipped")))


if __name__ == "__main__":
    main()
