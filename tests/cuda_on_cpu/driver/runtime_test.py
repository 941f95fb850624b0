"""The runtime and the checker in a process: as it loads libraries, stalls, ends, or runs for long."""

from __future__ import annotations

import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from subprocess import run

from harness import CC, HERE, InFolder, marked_lines

AFTER_ERROR = 66
PLUGIN = str(HERE / "plugin.cu")
PYTHON = """
import ctypes, _ctypes, os
def load(path):
    library = ctypes.CDLL(path)
    library.allocate.restype = type("Pointer", (ctypes.c_void_p,), {})
    return library
def use(library):
    print(library.launch(library.allocate()), flush=True)
"""
CALLER = """
int* allocate(void);
int launch(int* values);
int main(void) { return launch(allocate()); }
"""
THROWER = """
#include <stdexcept>
extern "C" void throw_and_catch() {
  try { throw std::runtime_error(""); } catch (const std::exception&) {}
}
"""


class Loading(InFolder):
    libraries: Path
    race = f"(?s)error: global-race in kernel fill.*plugin.cu:{marked_lines(Path(PLUGIN))['RACE']} "

    @classmethod
    def setUpClass(cls) -> None:
        cls.libraries = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.libraries)
        for name, flags in {
            "plain.o": ["-c", PLUGIN],
            "plain": ["-shared", "plain.o"],
            "only-linked": ["-shared", "--check", "plain.o"],
            "clean": ["-shared", "--check", PLUGIN],
            "racy": ["-shared", "--check", "-DRACY", PLUGIN],
        }.items():
            run([CC, "-Xcompiler=-fPIC", *flags, "-o", name], cwd=cls.libraries, check=True)

    def python(self, code: str, status: int = 0) -> str:
        return self.call(
            sys.executable, "-c", PYTHON + code, status=status, LD_LIBRARY_PATH=str(self.libraries)
        )

    def test_a_race_is_reported_in_any_order_of_loading(self) -> None:
        for code in (
            'plain, racy = load("plain"), load("racy"); use(plain); use(racy)',
            'racy = load("racy"); use(load("plain")); use(racy)',
            'plain = load("plain"); use(plain); use(load("racy"))',
            'clean = load("clean"); use(clean); _ctypes.dlclose(clean._handle); use(load("racy"))',
            'values = load("plain").allocate(); load("racy").launch(values)',
        ):
            with self.subTest(code):
                self.assertRegex(self.python(code, AFTER_ERROR), self.race)

    def test_a_race_is_reported_if_only_a_library_links_the_checker(self) -> None:
        (self.folder / "main.c").write_text(CALLER)
        self.call("gcc", "main.c", self.libraries / "racy")
        self.assertRegex(self.call("./a.out", status=AFTER_ERROR), self.race)

    def test_memory_from_before_the_checker_is_no_fault(self) -> None:
        code = (
            'plain = load("plain"); values = plain.allocate(); plain.launch(values); clean = load("clean");'
            "print(clean.launch(values), plain.launch(values), clean.release(values))"
        )
        self.assertEqual(self.python(code), "0 0 0\n")

    def test_the_checker_says_if_it_saw_no_kernel(self) -> None:
        self.assertIn("no kernel was checked", self.python('use(load("only-linked"))'))

    def test_every_way_out_keeps_the_verdict(self) -> None:
        for way in "{}.exit_quickly()", "{}.exit_at_once()", "os._exit(0)":
            with self.subTest(way):
                for name, status in ("racy", AFTER_ERROR), ("clean", 0):
                    self.python(f'library = load("{name}"); use(library); ' + way.format("library"), status)

    def test_after_another_library_has_thrown(self) -> None:
        (self.folder / "thrower.cpp").write_text(THROWER)
        self.call("g++", "-shared", "-fPIC", "thrower.cpp", "-o", "thrower")
        for name in "plain", "clean":
            code = f'ctypes.CDLL("./thrower").throw_and_catch(); use(load("{name}"))'
            self.assertEqual(self.python(code), "0\n")

    def test_memory_stays_flat(self) -> None:
        for plugin, flags in ("plain", []), ("clean", ["--check"]):
            self.call(CC, *flags, HERE / "soak.cu", "-ldl")
            self.call("./a.out", "640", self.libraries / plugin)

    def test_each_file_has_its_own_default_stream(self) -> None:
        source = HERE / "default_stream.cu"
        self.call(CC, "-c", "--default-stream", "per-thread", "-DOTHER", source, "-o", "other.o")
        self.call(CC, source, "other.o")
        self.assertEqual(self.call("./a.out"), "legacy, 0 nodes\nper thread, 2 nodes\n")


class Stalling(InFolder):
    def expect_every_stall_to_end(self) -> None:
        for case, status in {
            "signal-in-kernel": 3,
            "signal-in-wait": 3,
            "counted-loop": 0,
            "goto": 0,
            "big-grid": 0,
            "alarms": 0,
            "profiler": 0,
            "fork": 0,
            "graph": 0,
        }.items():
            with self.subTest(case):
                self.call("./a.out", case, status=status)
        self.assertEqual(self.call("./a.out", "exit-with-work-queued"), "last")
        self.assertIn("kernel wait_for still runs", self.call("./a.out", "exit-while-waiting"))
        for order in "forward", "7":
            with self.subTest(order):
                [turns] = {self.call("./a.out", "order", ISOGRID_ORDER=order) for _ in range(5)}
                self.assertCountEqual(map(int, turns.split()[1:]), range(12))

    def test_unchecked(self) -> None:
        self.call(CC, HERE / "stalls.cu")
        self.expect_every_stall_to_end()
        self.assertEqual(self.call("./a.out", "most-blocks"), "0")
        self.assertRegex(self.call("./a.out", "too-many-blocks"), r"(?s)meet.*at most 4224 blocks.*\n7\d\d$")
        self.assertRegex(self.call("./a.out", "one-block-too-many"), r"(?s)at most 264 blocks.*\n7\d\d$")

    def test_checked(self) -> None:
        self.call(CC, "--check", HERE / "stalls.cu")
        self.expect_every_stall_to_end()


if __name__ == "__main__":
    unittest.main()
