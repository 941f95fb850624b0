"""Drives gdb in batch mode, with the installed script, over the program of docs/debugging.md."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["ISOGRID_DEBUGGEE"]
SOURCE = Path(__file__).parents[2] / "examples" / "debugging" / "main.cpp"


def line_of(code: str) -> int:
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if code in line)


LOAD, BARRIER, STORE = line_of("= data(index)"), line_of("block().sync()"), line_of("data(index) =")


class GdbTest(unittest.TestCase):
    script: Path

    @classmethod
    def setUpClass(cls) -> None:
        prefix = cls.enterClassContext(tempfile.TemporaryDirectory())
        install = [os.environ["CMAKE"], "--install", os.environ["ISOGRID_BUILD"], "--prefix", prefix]
        subprocess.run([*install, "--component", "gdb"], check=True, stdout=subprocess.DEVNULL)
        cls.script = Path(prefix) / "share" / "isogrid" / "gdb" / "isogrid.py"

    def gdb(self, *commands: str) -> str:
        options = [word for command in commands for word in ("-ex", command)]
        arguments = ["gdb", "-nx", "-batch", "-x", str(self.script), *options, PROGRAM]
        result = subprocess.run(
            arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=60
        )
        # Folders differ from machine to machine.
        return re.sub(r"\S*/main\.cpp", "main.cpp", result.stdout)

    def test_breaks_in_one_thread_with_every_variable_visible(self) -> None:
        output = self.gdb(
            f"isogrid break main.cpp:{STORE} block 1 thread 5,0",
            "run",
            "isogrid where",
            "info locals",
            "print s.tile[58]",
            "continue",
        )
        self.assertIn("\nblock (1, 0, 0), thread (5, 0, 0)\nx = 5\nindex = 69\n$1 = 7\n", output)
        self.assertEqual(output.count("Breakpoint 1,"), 1)

    def test_lists_threads_before_a_barrier(self) -> None:
        output = self.gdb("catch throw", "run", "isogrid threads")
        self.assertIn(
            "block (2, 0, 0)\n"
            f"  (0, 0, 0) to (21, 0, 0): waiting at the barrier at main.cpp:{BARRIER}\n"
            "  (22, 0, 0): running\n"
            "  (23, 0, 0) to (63, 0, 0): not started\n",
            output,
        )

    def test_lists_threads_after_a_barrier(self) -> None:
        output = self.gdb(f"isogrid break main.cpp:{STORE} thread 2", "run", "isogrid threads")
        self.assertIn(
            "block (0, 0, 0)\n"
            "  (0, 0, 0) to (1, 0, 0): returned\n"
            "  (2, 0, 0): running\n"
            f"  (3, 0, 0) to (63, 0, 0): ready to go on from main.cpp:{BARRIER}\n",
            output,
        )

    def test_a_backtrace_goes_from_the_kernel_to_main(self) -> None:
        output = self.gdb(f"isogrid break main.cpp:{STORE} block 1 thread 9", "run", "backtrace")
        frames = [line for line in output.splitlines() if line.startswith("#")]
        self.assertIn("Reverse::operator()", frames[0])
        self.assertIn(f"main () at main.cpp:{line_of('ig::launch')}", frames[-1])
        self.assertNotIn("??", output)
        self.assertNotIn("Backtrace stopped", output)

    def test_next_steps_over_a_barrier_in_the_same_thread(self) -> None:
        output = self.gdb(
            f"isogrid break main.cpp:{LOAD} block 0 thread 7", "run", "next", "next", "isogrid where"
        )
        self.assertRegex(output, rf"\n{STORE}\s.*\nblock \(0, 0, 0\), thread \(7, 0, 0\)\n")

    def test_mistakes_get_a_message(self) -> None:
        output = self.gdb("isogrid where", "isogrid break main thread five", "isogrid break main")
        for message in ("Not in a kernel", "'five' is no thread index", "Usage: isogrid break"):
            self.assertIn(message, output)


if __name__ == "__main__":
    unittest.main()
