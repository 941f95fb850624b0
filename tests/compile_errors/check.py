"""Holds that each mistake in a source file gives one short compile error that says what is wrong.

A mistake is a block that starts like this; the words after the colon must all be in the error:

    #ifdef FLOAT_INTO_BYTES  // error: cannot take | StepNumber | float

`// nvcc error:` or `// host error:` marks one that only that compiler has to report. The build compiles the
file with no mistake switched on.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MISTAKE = re.compile(r"^#ifdef (\w+)\s+// (?:(nvcc|host) )?error: (.+)$", re.MULTILINE)
MOST_LINES = 12


def fault_of(output: str, words: list[str], short: bool) -> str | None:
    errors = re.findall(r"\berror(?: #[\w-]+)?:", output)
    if not errors:
        return "no error"
    # Whether a compiler prints a type or its alias depends on its version.
    spelled_out = re.sub(r"(std::)?(__)?uint8_t", "unsigned char", output)
    if missing := [word for word in words if word not in spelled_out]:
        return f"the error lacks {missing}"
    if short and (len(errors) > 1 or len(output.strip().splitlines()) > MOST_LINES):
        return f"not one error of at most {MOST_LINES} lines"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["host", "nvcc"])
    parser.add_argument("source", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the compiler and its flags")
    args = parser.parse_args()

    mistakes = [m for m in MISTAKE.findall(args.source.read_text()) if m[1] in ("", args.kind)]
    failed = 0
    for name, only, words in mistakes:
        with tempfile.TemporaryDirectory() as folder:
            command = [*args.command, f"-D{name}", str(args.source)]
            output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stderr
        # The length of the errors that nvcc itself raises is not ours to choose.
        if fault := fault_of(output, words.split(" | "), short=only != "nvcc"):
            print(f"{name}: {fault}\n{output}")
            failed += 1
    print(f"{len(mistakes) - failed} of {len(mistakes)} mistakes are reported well")
    return 1 if failed or not mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
