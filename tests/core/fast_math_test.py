"""fast_math_test.py PLAIN OTHER...: holds that builds of built_in_results.cpp all print the same."""

import subprocess
import sys

plain, *others = (
    subprocess.run([program], capture_output=True, text=True, check=True) for program in sys.argv[1:]
)
assert "argmax 7000 " in plain.stdout, f"The first NaN does not win:\n{plain.stdout}"
assert others
for other in others:
    wrong = set(other.stdout.splitlines()) ^ set(plain.stdout.splitlines())
    assert not wrong, f"{other.args[0]} differs in {sorted(wrong)}"
