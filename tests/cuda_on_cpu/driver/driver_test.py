"""isogrid-cc as its users call it."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import CC, HERE, InFolder, marked_lines

SCRATCH = re.compile(r"isogrid-cc-\w+")
HELLO = r"""#include <cstdio>
__global__ void k() { printf("%d\n", \
  __LINE__); }
int main() { k<<<1, 1>>>(); }
"""


class Building(InFolder):
    def test_a_makefile_for_nvcc(self) -> None:
        shutil.copytree(HERE / "project", self.folder, dirs_exist_ok=True)
        self.assertNotIn("warning:", self.call("make", f"NVCC={CC}"))
        self.assertEqual(self.call("./app"), "device 20915, host 0 1\n")
        self.call("make", "--question")
        self.call("make", "--question", "--what-if=device_only.cuh", "side.o", status=1)

    def test_crlf_a_byte_order_mark_and_an_odd_path(self) -> None:
        source = self.folder / 'é "x".cu'
        source.write_bytes(b"\xef\xbb\xbf" + HELLO.replace("\n", "\r\n").encode())
        self.call(CC, source)
        self.assertEqual(self.call("./a.out"), "3\n")

    def test_cmakes_flags_and_a_plain_link(self) -> None:
        (self.folder / "hello.txt").write_text(HELLO.replace("__LINE__", "WORD + __CUDA_ARCH_LIST__"))
        (self.folder / "flags.rsp").write_text('-I"a b" -D"WORD=(1, 2)"\n')
        flags = """-forward-unknown-to-host-compiler --options-file flags.rsp -isystem=/usr/local/cuda/include
            --generate-code=arch=compute_86,code=[compute_86,sm_86] -Xcompiler=-fPIC,-Werror,-Wold-style-cast
            -pthread --threads 0 --expt-relaxed-constexpr --Werror all-warnings
            -O3 -std=c++20 -MD -MT target -MF deps -x cu -c"""
        self.call(CC, *flags.split(), "hello.txt", "-o", "hello.o")
        self.assertRegex((self.folder / "deps").read_text(), r"^target: hello.txt")
        libraries = Path(CC).parents[1] / "lib/isogrid/cuda/lib"
        for runtime in "-lcudart", "-lcudart_static":
            self.call("g++", "hello.o", f"-L{libraries}", runtime)
            self.assertEqual(self.call("./a.out"), "862\n")

    def test_an_output_folder_and_a_partial_link(self) -> None:
        (self.folder / "app.cu").write_text(HELLO)
        (self.folder / "out").mkdir()
        self.assertRegex(self.call(CC, "-M", "-odir", "out", "app.cu"), "^out/app.o: app.cu")
        self.call(CC, "-c", "-noeh", "-MD", "-odir", "out", "app.cu")
        self.assertRegex((self.folder / "out/app.d").read_text(), "^out/app.o: app.cu")
        self.call(CC, "-r", "out/app.o", "-odir", "out", "-o", "all.o")
        self.call(CC, "all.o", "--output-directory=out")
        self.assertEqual(self.call("out/a.out"), "3\n")

    def commands(self, flags: str) -> str:
        return SCRATCH.sub("", self.call(CC, "--dryrun", "app.cu", *flags.split()))

    def test_a_dry_run_touches_nothing(self) -> None:
        (self.folder / "a.a").write_text("old")
        said = self.commands("--check --keep -lib -arbin my-ar -noeh -mtune=generic --frandom-seed 7")
        self.assertRegex(
            said, r"(?s)^#\$ .*-fno-exceptions -mtune=generic -frandom-seed=7 .*\n#\$ my-ar qcs a.a "
        )
        self.assertEqual([(file.name, file.read_text()) for file in self.folder.iterdir()], [("a.a", "old")])

    def test_flags_that_change_nothing(self) -> None:
        plain = self.commands("")
        for flags in (
            "-nohdinitlist -nohdmoveforward -lto -gen-opt-lto -noprof -ewp -reloc-ptx -jobserver",
            "--no-host-device-initializer-list --no-align-double --fdevice-syntax-only",
            "-time times.csv -ldir folder -opt-info inline -e one,two -m 64 -jtd 50 -hls use-lcs",
            "--time - --machine=64 --sanitize memcheck --brief-diagnostics true --split-compile-extended 2",
        ):
            with self.subTest(flags):
                self.assertEqual(self.commands(flags), plain)

    def test_files_of_options(self) -> None:
        wanted = self.call(CC, "--dryrun", "app.cu", "-Ivendor/it's/include", "-DA=b c", "-O1")
        for text in (
            '-Ivendor/it\'s/include "-DA=b c" -O1',
            '\ufeff-Ivendor/it\'s/include\r\n-DA="b c"\r\n-O1\r\n',
            "-Ivendor/it's/include \\\n  -DA=b\\ c\t-O1",
        ):
            with self.subTest(text):
                (self.folder / "flags").write_bytes(text.encode())
                self.assertEqual(self.commands("--options-file flags"), SCRATCH.sub("", wanted))

    def test_lists_of_architectures(self) -> None:
        self.assertIn("compute_90", self.call(CC, "--list-gpu-arch").split())
        self.assertIn("sm_90", self.call(CC, "--list-gpu-code").split())
        self.assertIn("arch=compute_90,code=sm_90", self.call(CC, "-arch-ls", "-code-ls").split())


class Refusing(InFolder):
    def refusal(self, code: str) -> str:
        """What is said of the code, which starts on line 2."""
        (self.folder / "app.cu").write_text("// The first line.\n" + code + "\n")
        said = self.call(CC, "-c", "app.cu", status=1)
        self.assertFalse((self.folder / "app.o").exists())
        return said

    def test_what_cannot_run(self) -> None:
        for code, name in {
            '__global__ void k(int* p) { asm("wgmma.fence.sync.aligned;"); }': "instruction wgmma.fence",
            '__global__ void k(int* p) { asm("add.f32x2 %0, %0, %0;" : "+l"(p)); }': "add.f32x2 is not",
            '__global__ void k(int* p) { asm("mov.u32 %0, %%pm0;" : "=r"(*p)); }': "%pm0 is neither",
            '__global__ void k() { asm("bra AWAY;"); }': "label AWAY",
            "__global__ void j() {} __global__ void k() { j<<<1, 1>>>(); }": "device-side launch of j",
            "int main() { return cudaIpcCloseMemHandle(0); }": "between processes",
            "#include <cufft.h>": "cuFFT",
            "__global__ void k() {} void f() { k<<<1, 1>>(); }": "a launch is written",
            "__global__ void k() { {": "never closed",
        }.items():
            with self.subTest(name):
                self.assertRegex(self.refusal(code), f"(?s)app.cu:2.*{name}")

    def test_mistakes_are_on_the_users_lines(self) -> None:
        said = self.refusal(
            "__global__ void k(int) {\n__shared__ int a[2];\nfirst;\n}\nvoid f() { k<<<1,\ntwo>>>(\nlast); }"
        )
        for line, name in (4, "first"), (7, "two"), (8, "last"):
            self.assertRegex(said, f"app.cu:{line}:.*error.*{name}")

    def test_bad_command_lines(self) -> None:
        (self.folder / "app.cu").write_text(HELLO)
        for flags, words in {
            "": "no input files",
            "absent.cu": "absent.cu does not exist",
            "app.cu -o": "-o needs a value",
            "app.cu -o ./app.cu": "both an input and the output",
            "app.cu -arch=pascal": "'pascal' names no architecture",
            "app.cu --simd mmx": "--simd is 'mmx'",
            "app.cu -optix-ir": "no GPU code",
            "app.cu -hls gen-lcs": "no GPU code",
            "app.cu -clean": "-clean is not supported",
            "app.cu -ccbin absent-g++": "cannot run 'absent-g++'",
        }.items():
            with self.subTest(flags):
                self.assertIn(words, self.call(CC, *flags.split(), status=1))

    def test_bad_files_of_options(self) -> None:
        (self.folder / "folder").mkdir()
        (self.folder / "open").write_text('-DA="b -O1\n')
        (self.folder / "wide").write_text("-O1", encoding="utf-16")
        for name, words in {
            "folder": 'cannot read "folder": Is a directory',
            "open": 'open: a quote is never closed: "b -O1',
            "wide": "wide holds zero bytes, as UTF-16 does",
        }.items():
            with self.subTest(name):
                self.assertIn(words, self.call(CC, "--options-file", name, "app.cu", status=1))

    def host_compiler(self, script: str) -> list[str | Path]:
        """The start of a command whose host compiler runs `script` where it should compile or link."""
        (self.folder / "app.cu").write_text(HELLO)
        (self.folder / "scratch").mkdir(exist_ok=True)
        compiler = self.folder / "g++"
        compiler.write_text(f'#!/bin/sh\ncase " $* " in *" -o "*) {script};; esac\nexec g++ "$@"\n')
        compiler.chmod(0o755)
        return ["env", f"TMPDIR={self.folder / 'scratch'}", CC, "-ccbin", compiler, "app.cu"]

    def assert_nothing_is_left(self) -> None:
        self.assertEqual({file.name for file in self.folder.rglob("*")}, {"app.cu", "g++", "scratch"})

    def test_an_interrupted_build_leaves_nothing(self) -> None:
        command = self.host_compiler("echo compiling; exec sleep 100")
        for number in signal.SIGINT, signal.SIGTERM:
            with subprocess.Popen(
                command, cwd=self.folder, stdout=subprocess.PIPE, start_new_session=True
            ) as build:
                assert build.stdout is not None
                self.assertEqual(build.stdout.readline(), b"compiling\n")
                # A terminal signals the whole group, and `kill` only the driver.
                (os.killpg if number == signal.SIGINT else os.kill)(build.pid, number)
                self.assertEqual(build.wait(60), -number)
            self.assert_nothing_is_left()

    def test_a_full_disk_leaves_no_output(self) -> None:
        command = self.host_compiler('g++ "$@"; exit 1')
        self.call(*command, status=1)
        self.assert_nothing_is_left()
        self.call("prlimit", "--fsize=100000", *command, "-c", "-MD", status=1)
        self.assert_nothing_is_left()


class Running(InFolder):
    def test_awkward_programs(self) -> None:
        self.call(CC, "-run", HERE / "awkward.cu")

    def test_a_missing_return_and_an_endless_wait_are_named(self) -> None:
        source = HERE / "never_ending.cu"
        self.call(CC, source)
        line = marked_lines(source)["RETURN"]
        self.assertRegex(self.call("./a.out", "return"), rf"thread \(2, 0, 0\): no value.*cu:{line}\n719")
        with subprocess.Popen(
            ["timeout", "60", self.folder / "a.out", "wait"], stderr=subprocess.PIPE
        ) as waiting:
            assert waiting.stderr is not None
            note = waiting.stderr.readline()
            waiting.terminate()
        self.assertIn(b"wait_for_the_host: threads have been spinning", note)

    def test_checked_and_unchecked_files_call_each_other(self) -> None:
        source = HERE / "half_checked.cu"
        self.call(CC, "-dc", source, "-o", "unchecked.o")
        self.call(CC, "--check", "-rdc=true", "-DCHECKED", source, "unchecked.o")
        for order in "forward", "reversed":
            self.assertEqual(self.call("./a.out", ISOGRID_ORDER=order), "0 11 22 33 0 11 22 33 \n")

    def test_lanes_in_step(self) -> None:
        for flags in (
            [],
            ["-G"],
            ["--lock-step"],
            ["--lock-step", "-DPLAIN"],
            ["--lock-step", "-DPLAIN", "-G"],
        ):
            self.assertEqual(self.call(CC, *flags, HERE / "warp_synchronous.cu"), "")
            for order in "parallel", "reversed", "5":
                with self.subTest(flags=flags, order=order):
                    self.assertEqual(self.call("./a.out", ISOGRID_ORDER=order), "2080 32 9 31 31 1\n")

    def test_modes_faults_and_gdb(self) -> None:
        source = HERE / "modes.cu"
        self.call(CC, "-g", "-G", source)
        line = marked_lines(source)

        def turns(order: str) -> list[int]:
            return [int(word) for word in self.call("./a.out", ISOGRID_ORDER=order).split()[1:]]

        forward = list(range(12))
        self.assertEqual(turns("forward"), forward)
        self.assertEqual(turns("reversed"), forward[::-1])
        self.assertEqual(turns("7"), turns("7"))
        self.assertNotEqual(turns("7"), turns("8"))
        self.assertEqual(sorted(turns("7")), forward)
        self.assertEqual(sorted(turns("parallel")), forward)
        self.assertIn("ISOGRID_ORDER is 'up'", self.call("./a.out", ISOGRID_ORDER="up", status=2))

        self.assertRegex(
            self.call("./a.out", "assert"),
            rf"modes.cu:{line['ASSERT']}: void go_wrong\(char, int \*\): block: .*Assertion.*\n"
            "printed before.*\n710",
        )
        self.assertRegex(self.call("./a.out", "null"), "(?s)kernel go_wrong.*illegal access.*700")
        self.assertIn("host_only has no device side", self.call("./a.out", "host-only", status=98))

        commands = [
            f"source {HERE.parents[2] / 'tools/gdb/isogrid.py'}",
            f"isogrid break modes.cu:{line['TURN']} block 1 thread 2",
            *("run", "print own", "print base", "print threadIdx.x", "print seen[1]", "print more[1]"),
            *("isogrid threads", "backtrace"),
        ]
        said = self.call(
            "gdb", "-batch", *(f"-ex={one}" for one in commands), "./a.out", ISOGRID_ORDER="forward"
        )
        self.assertIn("[block (1, 0, 0), thread (2, 0, 0)]", said)
        self.assertIn("$1 = 6\n$2 = 0\n$3 = 2\n$4 = 5\n$5 = 50\n", said)
        self.assertRegex(said, rf"\(3, 0, 0\): ready to go on from .*modes.cu:{line['BARRIER']}")
        self.assertRegex(said, rf"(?s)#0 [^\n]*take_turns\S* \(base=0\) at .*modes.cu:{line['TURN']}.* main ")


if __name__ == "__main__":
    unittest.main()
