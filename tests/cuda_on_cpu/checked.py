"""Builds one CUDA case with --check, runs it, and judges the reports.

Usage: checked.py COMPILER CASE.cu [FLAG...]

KIND__NAME.cu must get a report of that kind which names a line marked FAULT, and none with -DFIXED. If the
marks are numbered, each number must be named. Where the manual shows the report, it must be the same. Any
other case must get none, in any order of its threads.
A first line "// flags: ..." adds flags.
"""

import os
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

REPORT = re.compile(r"^isogrid: (error|warning): ([a-z-]+)(.*?)^$", re.MULTILINE | re.DOTALL)
OWN_FRAME = re.compile(r"::isogrid_| in run\n|\.h(pp)?:\d")
PAGES = [Path(__file__).parents[2] / name for name in ("README.md", "docs/checker.md")]
SHOWN = re.compile(r"^```text\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Folders, addresses, and the names that a compiler gives to the functions of frames.
INCIDENTAL = re.compile(r"\S*/|(?<=address )0x\w+|(?<=\d) in .*")
OWN_FLAGS = re.compile(r"// flags: (.*)")
MARK = re.compile(r"// FAULT( \d+)?")
AFTER_ERROR = 66
ORDERS = ["forward", "reversed", "1"]

Run = subprocess.CompletedProcess[str]


def build(compiler: str, case: Path, program: Path, *flags: str) -> None:
    options = ["--check", "-std=c++17", "-arch=sm_90", "--extended-lambda", *flags]
    if own := OWN_FLAGS.match(case.read_text()):
        options += own[1].split()
    subprocess.run([compiler, *options, case, "-o", program], check=True)


def run(program: Path, **variables: str) -> Run:
    return subprocess.run(
        [program], env=os.environ | variables, capture_output=True, text=True, timeout=120, check=False
    )


def require(holds: bool, what: str, result: Run) -> None:
    if not holds:
        sys.exit(f"{result.stdout[-2000:]}{result.stderr}\nexit code {result.returncode}; expected {what}")


def expect_silence(program: Path, orders: list[str]) -> None:
    for order in orders:
        result = run(program, ISOGRID_ORDER=order)
        require(
            result.returncode == 0 and not REPORT.search(result.stderr), f"no report in order {order}", result
        )


def gist_of(report: str) -> str:
    """Under clang, a line with a barrier or a warp call may be listed twice."""
    return "\n".join(line for line, _ in groupby(INCIDENTAL.sub("", report).splitlines()))


def expect_as_in_the_manual(case: Path, result: Run) -> None:
    printed = gist_of(result.stderr)
    for page in PAGES:
        for shown in SHOWN.findall(page.read_text(encoding="utf-8")):
            if case.name in shown:
                require(gist_of(shown) in printed, f"the report that {page.name} shows", result)


def expect_fault(program: Path, case: Path) -> None:
    kind = case.name.split("__")[0]
    lines = enumerate(case.read_text().splitlines(), 1)
    marks = {str(number): mark[0] for number, line in lines if (mark := MARK.search(line))}
    result = run(program)
    reports = REPORT.findall(result.stderr)
    named = {
        line
        for _, found, text in reports
        if found == kind
        for line in re.findall(rf"{re.escape(case.name)}:(\d+)", text)
    }
    missed = set(marks.values()) - {marks.get(line) for line in named}
    require(bool(marks) and not missed, f"a report of {kind} at each mark, but none is at {missed}", result)
    require(not OWN_FRAME.search(result.stderr), "no frame of isogrid-cc's headers or rewriter", result)
    has_error = any(severity == "error" for severity, _, _ in reports)
    require((result.returncode == AFTER_ERROR) == has_error, f"{AFTER_ERROR} just after an error", result)
    expect_as_in_the_manual(case, result)


def main() -> None:
    compiler, name, *flags = sys.argv[1:]
    case = Path(name)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "case")
        build(compiler, case, program, *flags)
        if "__" in case.name:
            expect_fault(program, case)
            build(compiler, case, program, "-DFIXED", *flags)
        expect_silence(program, ORDERS[:1] if case.with_suffix(".expected").exists() else ORDERS)


if __name__ == "__main__":
    main()
