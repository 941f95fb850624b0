"""The device compiler: a GPU's rules, how it has kernels run, and that all those ways agree."""

from __future__ import annotations

import platform
import re
import unittest
from pathlib import Path

import random_kernels
from harness import CC, HERE, InFolder

ACCOUNT = re.compile(r"kernel (\w+) runs (.*)")
PROCESSOR = Path("/proc/cpuinfo").read_text().split()
SIMD = [name for name, flag in (("avx512", "avx512vl"), ("avx2", "avx2")) if flag in PROCESSOR] + ["portable"]

VECTORS, LOOP, FIBERS = "as vectors", "as a loop", "on fibers"
WAITS = "on fibers, since it may wait in a loop"
RETRY = "int old = *p, seen; do { seen = old; old = atomicCAS(p, seen, seen * 2); } while "
HELPERS = """
#define t threadIdx.x
__shared__ int s[256];
__device__ __noinline__ int peek(int* p) { return atomicOr(p, 0); }
__device__ int meet(int n) { __syncthreads(); return n > 0 ? meet(n - 1) + s[n] : 0; }
struct Lock { __device__ Lock(int* p) { while (atomicExch(p, 1)) {} } };
"""
OPENMP = """
#include <omp.h>
#include <cstdio>
int main() {
  int sum = 0;
#pragma omp parallel num_threads(4) reduction(+ : sum)
  sum += omp_get_thread_num();
  printf("%d", sum);
}
"""


class Rules(InFolder):
    def test_in_every_mode(self) -> None:
        for flags in ["-G"], ["-O1", "-Xcompiler", "-ffast-math"], *(["--simd", name] for name in SIMD):
            self.call(CC, "-w", *flags, HERE / "rules.cu")
            for order in "parallel", "reversed":
                with self.subTest(flags=flags, order=order):
                    self.call("./a.out", ISOGRID_ORDER=order)

    def test_dynamic_shared_memory_in_a_plain_function(self) -> None:
        self.assertEqual(self.call(CC, "-run", HERE / "shared_in_a_function.cu"), "10 620\n")

    @unittest.skipIf(SIMD == ["portable"] and platform.machine() == "x86_64", "it needs fused multiply-adds")
    def test_expanded_math_is_accurate(self) -> None:
        self.assertEqual(self.call(CC, "-run", HERE / "math.cu"), "")

    def test_an_argument_with_virtual_functions(self) -> None:
        for level in "-G", "-O2", "--check":
            with self.subTest(level):
                self.assertEqual(self.call(CC, level, "-run", HERE / "virtual_argument.cu"), "128 0")

    def test_shared_variables_of_another_file(self) -> None:
        source = HERE / "shared_board.cu"
        for level in "-G", "-O2", "--check":
            with self.subTest(level):
                self.call(CC, level, "-dc", "-DOWNER", source, "-o", "owner.o")
                self.call(CC, level, "-rdc=true", source, "owner.o")
                self.assertEqual(self.call("./a.out"), "0 262 400\n")


class Choices(InFolder):
    def accounts(self, bodies: list[str]) -> list[str]:
        """How the compiler has each of these kernels run."""
        kernels = [
            f"__global__ void k{n}(int* p, volatile int* v) {{ {body} }}" for n, body in enumerate(bodies)
        ]
        (self.folder / "app.cu").write_text("\n".join([HELPERS, *kernels]))
        said = dict(ACCOUNT.findall(self.call(CC, "-c", "-w", "--explain-kernels", "app.cu")))
        return [said[f"k{n}"] for n in range(len(bodies))]

    def test_loops_that_may_wait(self) -> None:
        bodies = [
            "while (*v == 0) {}",
            "while (*p == 0) {}",
            "while (p[1] == 0) { ++*p; __threadfence(); }",
            "do {} while (atomicAdd(p, 0) == 0);",
            "for (;;) if (atomicCAS(p, 0, 1) == 0) break;",
            "again: if (!__ldcv(p)) goto again;",
            "for (int i = 0; i < *p; ++i) if (*v) break;",
            "for (int i = 0; i < *p;) if (*v) p[++i] = 1;",
            "for (int i = 0, seen = 0; i < *p && !seen; ++i) seen = *v;",
            "for (long long start = clock64(); clock64() - start < 99;) {}",
            "for (;;) { int a = *p; if (!a) continue; if (atomicCAS(p, a, 0) == a) break; }",
            RETRY + "(old != 1);",
            RETRY + "(seen != old || old == 0);",
            "do { " + RETRY + "(seen != old); if (old) break; } while (true);",
            "while (atomicCAS(p, t, 0) != t) {}",
            "while (!peek(p)) {}",
            "Lock lock{p};",
        ]
        for body, account in zip(bodies, self.accounts(bodies), strict=True):
            self.assertIn(WAITS, account, body)

    def test_loops_that_do_not(self) -> None:
        bodies = [
            "for (int i = 0; i < *p; ++i) if (atomicAdd(p + 1, 1) < 9) p[i] = 1;",
            "while (*p < 9) { ++*p; __syncthreads(); }",
            "for (int i = 0; i < *p; ++i) v[i] += v[i + 1];",
            "for (int i = t; p[i] != 0; i = p[i]) s[t] = i;",
            RETRY + "(seen != old);",
            RETRY + "(old != seen && old < 9);",
            "for (int a = 0, b = *p;;) { a = b; b = atomicCAS(p, a, a + 1); if (a == b) break; }",
            "int old; do { old = *p; } while (atomicCAS(p, old, old + 1) != old);",
            "*p = peek(p);",
        ]
        for body, account in zip(bodies, self.accounts(bodies), strict=True):
            self.assertNotIn(FIBERS, account, body)

    def test_where_lanes_are_apart(self) -> None:
        cases = {
            "if (t >= *p) return; s[t] = 1; __syncthreads(); p[t] = s[0];": VECTORS,
            "if (t < 64) p[t] = __shfl_sync(~0U, p[t], 1); else p[t] = __shfl_sync(~0U, s[t], 2);": VECTORS,
            "if (t % 2) { s[t] = 1; __syncthreads(); *p = 1; } else { __syncthreads(); p[t] = s[1]; }": LOOP,
            "if (t % 2) *p = __shfl_sync(~0U, p[t], 1); else s[t] = __shfl_sync(~0U, s[1 + t], 2);": FIBERS,
            "if (t / 32 * 16 < *p) s[t] = __shfl_sync(~0U, p[t], 1); p[t] = __shfl_sync(~0U, t, 2);": VECTORS,
            "*p = meet(*p);": FIBERS,
        }
        for (body, wanted), account in zip(cases.items(), self.accounts(list(cases)), strict=True):
            self.assertIn(wanted, account, body)


class Generated(InFolder):
    """`on_h100` has what each program printed on an H100, built by nvcc 13.0."""

    def test_vectors_and_fibers_agree_with_a_gpu(self) -> None:
        count = 10
        # Seed 15 has masks on which LLVM 19's back end for AVX-512 hangs, unless they are hidden from it.
        for seed, simd in [(15, SIMD[0]), *enumerate(SIMD, 1)]:
            with self.subTest(seed=seed, simd=simd):
                (self.folder / "app.cu").write_text(random_kernels.program(seed, count))
                said = self.call(CC, "-w", "-arch=sm_90", "--explain-kernels", "--simd", simd, "app.cu")
                self.assertGreater(said.count(VECTORS), count // 2, said)
                self.assertNotIn(FIBERS, said)
                self.call(CC, "-w", "-arch=sm_90", "-G", "app.cu", "-o", "unoptimized")
                self.assertEqual(self.call("./a.out"), (HERE / "on_h100" / f"seed{seed}.txt").read_text())
                self.assertEqual(self.call("./a.out"), self.call("./unoptimized"))
                self.assertEqual(self.call("./a.out"), self.call("./a.out", ISOGRID_ORDER="3"))


class Textures(InFolder):
    def test_vectors_and_fibers_agree(self) -> None:
        for simd in SIMD:
            with self.subTest(simd):
                said = self.call(CC, "--explain-kernels", "--simd", simd, HERE / "fetches.cu")
                self.assertIn(f"in_a_line runs {VECTORS} of 32", said)
                self.assertIn(f"in_rows runs {VECTORS} of 16", said)
                on_fibers = self.call("./a.out", ISOGRID_ORDER="forward").splitlines()
                self.assertGreater(len(on_fibers), 500)
                instruction_set = "baseline" if simd == "portable" else simd
                as_vectors = self.call("./a.out", ISOGRID_INSTRUCTION_SET=instruction_set).splitlines()
                for line, wanted in zip(as_vectors, on_fibers, strict=True):
                    self.assertEqual(line, wanted)

    def test_a_lane_with_a_bad_handle(self) -> None:
        self.call(CC, HERE / "fetches.cu")
        said = self.call("./a.out", "bad", status=1)
        self.assertIn("never created", said)
        self.assertIn("cudaErrorIllegalAddress", said)
        self.assertEqual(said, self.call("./a.out", "bad", status=1, ISOGRID_ORDER="forward"))


class HostCode(InFolder):
    def test_openmp_beside_gccs(self) -> None:
        (self.folder / "app.cu").write_text(OPENMP)
        self.call(CC, "-Xcompiler", "-fopenmp", "-lgomp", "app.cu")
        self.assertEqual(self.call("./a.out"), "6")

    def test_flags_that_only_gcc_knows(self) -> None:
        (self.folder / "app.cu").write_text("int main() { return char(200) != 200; }")
        flags = "-fno-gnu-unique,-Wno-class-memaccess,-funsigned-char,-fconcepts-diagnostics-depth=2,-flto"
        self.assertEqual(self.call(CC, "-Xcompiler", flags, "-run", "app.cu"), "")

    def test_a_clang_picks_the_standard_library(self) -> None:
        (self.folder / "app.cu").write_text("#include <answer>\nint main() { return answer; }")
        commands = self.call(CC, "--dryrun", "app.cu")
        clang = next(word for word in commands.split() if word.endswith("/clang++"))
        library = self.folder / "c++/v1"
        library.mkdir(parents=True)
        (library / "answer").write_text("constexpr int answer = 42;")
        wrapper = self.folder / "my-clang++"
        wrapper.write_text(f'#!/bin/sh\nexec {clang} -cxx-isystem "{library}" "$@"\n')
        wrapper.chmod(0o755)
        self.call(CC, "-ccbin", wrapper, "-run", "app.cu", status=42)

    def test_a_template_that_gcc_calls(self) -> None:
        head = "#include <type_traits>\n"
        head += "template <class T, std::enable_if_t<sizeof(T) == 4, int> = 0> T twice(T v)"
        (self.folder / "twice.cu").write_text(head + "{ return 2 * v; } template int twice<int>(int);")
        (self.folder / "main.cpp").write_text(head + "; int main() { return twice(21); }")
        self.call(CC, "-run", "main.cpp", "twice.cu", status=42)


if __name__ == "__main__":
    unittest.main()
