"""The names of CUDA's headers, modules, and what the libraries say of mistakes."""

from __future__ import annotations

import re
import shutil
import unittest
from pathlib import Path

from harness import CC, HERE, InFolder

NVCC = shutil.which("nvcc")
OWN_HEADERS = Path(CC).parents[1] / "lib/isogrid/cuda"
CONSTANT = re.compile(r"\b(\w+) *(?:=[^,]*)?(?:,|$)")


class Names(InFolder):
    """Holds our headers against those of a toolkit for CUDA 13.0."""

    def setUp(self) -> None:
        super().setUp()
        if NVCC is None or "release 13.0" not in self.call(NVCC, "--version"):
            self.skipTest("no toolkit for CUDA 13.0")
        folder = re.search(
            r'INCLUDES="-I([^"]+)"', self.call(NVCC, "--dryrun", "-E", "-x", "cu", "/dev/null")
        )
        assert folder is not None
        self.theirs = Path(folder[1])

    def text_of(self, headers: list[str], *compiler: str | Path) -> str:
        (self.folder / "all.cpp").write_text("".join(f"#include <{header}>\n" for header in headers))
        return re.sub(r"(?m)^# \d.*", "", self.call(*compiler, "-E", "-dD", "all.cpp"))

    def missing(self, pattern: str, *headers: str) -> list[str]:
        theirs = self.text_of(list(headers), "g++", "-I", self.theirs)
        ours = self.text_of(list(headers), CC)
        return sorted(set(re.findall(pattern, theirs)) - set(re.findall(r"\w+", ours)))

    def test_every_name_of_the_runtime_is_declared(self) -> None:
        unnamed = re.compile(r"cudaDevAttrReserved\d+|cudaVersion|cudaRound\w+")
        missing = self.missing(r"\b(?:cuda[A-Z]|CUDA_[RC]_)\w+", "cuda_runtime.h")
        self.assertEqual([name for name in missing if not unnamed.fullmatch(name)], [])

    def test_every_function_of_the_libraries_is_declared(self) -> None:
        headers = "cublas_v2.h", "cublasLt.h", "cublasXt.h", "curand.h", "nvrtc.h"
        missing = self.missing(r"\b(?:cublas|curand|nvrtc)[A-Z]\w+(?=\()", *headers)
        self.assertEqual([name for name in missing if not name.endswith("_internal")], [])
        missing = self.missing(r"CUresult +(cu[A-Z]\w+?)(?:_v\d)?\(", "cuda.h")
        self.assertEqual(missing, [])

    def test_every_header_of_the_runtime_is_there_or_refused(self) -> None:
        public = "cuda.h", "cuda[_A-Z]*.h", "device_*.h", "driver_*.h", "*_types.h", "sm_*.h", "host_*.h"
        names = {header.name for pattern in public for header in self.theirs.glob(pattern)}
        ours = {
            header.name for folder in ("include", "refused") for header in (OWN_HEADERS / folder).iterdir()
        }
        self.assertEqual(sorted(name for name in names - ours if not name.endswith("_helpers.h")), [])

    def test_constants_have_the_same_values(self) -> None:
        headers = ["cuda_runtime.h", "cuda.h", "cublasLt.h", "curand.h", "nvrtc.h"]

        def constants(text: str) -> set[str]:
            bodies = re.findall(r"\benum\b[\w\s]*\{([^}]*)\}", re.sub(r"(?m)^#.*", "", text))
            return {
                name
                for body in bodies
                for name in CONSTANT.findall(body.strip())
                if name[:2] in ("cu", "CU", "NV")
            }

        shared = constants(self.text_of(headers, "g++", "-I", self.theirs)) & constants(
            self.text_of(headers, CC)
        )
        self.assertGreater(len(shared), 1500)
        lines = "".join(f'printf("{name} %lld\\n", (long long){name});\n' for name in sorted(shared))
        with (self.folder / "all.cpp").open("a") as source:
            source.write(f"#include <cstdio>\nint main() {{\n{lines}}}\n")
        self.call("g++", "-w", "-I", self.theirs, "all.cpp", "-o", "theirs")
        self.call(CC, "all.cpp", "-o", "ours")
        self.assertEqual(self.call("./ours").splitlines(), self.call("./theirs").splitlines())


class Modules(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.call(CC, HERE / "modules.c", "-lcuda", "-o", "load")
        (self.folder / "put.cu").write_text(
            'extern "C" __global__ void put(int* p) {\n'
            "  __shared__ int both[2];\n"
            "  both[threadIdx.x] = NUMBER;\n"
            "  __syncthreads();\n"
            "  if (threadIdx.x == 0) *p = both[0] + both[1];\n"
            "}\n"
        )

    def test_each_kind_of_output_is_a_module(self) -> None:
        self.call(CC, "-fatbin", "-DNUMBER=1", "put.cu")
        self.call(CC, "-ptx", "-DNUMBER=2", "put.cu", "-o", "other.ptx")
        self.assertEqual(
            self.call("./load", *["put.fatbin", "other.ptx", "other.ptx"] * 200), "2\n4\n4\n" * 200
        )

    def test_what_is_no_module_is_refused_with_the_reason(self) -> None:
        self.call(CC, "-cubin", "-DNUMBER=1", "put.cu")
        (self.folder / "short.cubin").write_bytes((self.folder / "put.cubin").read_bytes()[:2000])
        (self.folder / "real.ptx").write_text(".version 8.0\n.target sm_90\n.address_size 64\n" * 3)
        (self.folder / "empty").write_text("")
        for name, reason in (
            ("short.cubin", "cut off"),
            ("real.ptx", "NVIDIA's compilers"),
            ("empty", "-fatbin"),
        ):
            with self.subTest(name):
                self.assertRegex(self.call("./load", name), f"(?s){reason}.*error 200")


class Mistakes(InFolder):
    def test_refused_names_give_their_reason_and_line(self) -> None:
        uses = {
            "cudaExternalMemoryHandleDesc description;": "external memory",
            "void f() { cudaLogsCurrent(nullptr, 0); }": "logs",
            "void g() { cuLinkCreate(0, nullptr, nullptr, nullptr); }": "linking GPU code",
            "__global__ void k(curandStateSobol32* state) {}": "this generator of cuRAND",
            "__global__ void m(float* to) { *to = tex2DLod<float>(0, 0.0f, 0.0f, 0.0f); }": "mipmaps",
            "__global__ void n() { nvcuda::experimental::pipeline copies; }": "cuda::pipeline",
        }
        headers = "#include <cuda.h>\n#include <cuda_pipeline.h>\n#include <curand_kernel.h>\n"
        (self.folder / "app.cu").write_text(headers + "\n".join(uses))
        said = self.call(CC, "-c", "app.cu", status=1)
        for line, reason in enumerate(uses.values(), 4):
            self.assertRegex(said, f"app.cu:{line}:.*isogrid-cc does not support.*{reason}")

    def test_headers_bring_what_programs_count_on(self) -> None:
        sources = {
            "groups.cu": "#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n"
            "__device__ half partition() { assert(FLT_MAX > 0); return {}; }\n"
            "__global__ void k(half* to) { *to = partition(); }",
            "halves.cpp": "#include <cuda_fp16.h>\ncudaError_t f(cudaStream_t);",
            "blas.cpp": "#include <cublas_v2.h>\nvoid f(char* to) { memset(to, 0, 1); }",
        }
        for name, text in sources.items():
            (self.folder / name).write_text(text)
            self.assertEqual(self.call(CC, "-c", name), "")

    def test_libraries_say_why_they_refuse(self) -> None:
        (self.folder / "app.c").write_text("""
            #include <cublas_v2.h>
            #include <curand.h>
            #include <stdio.h>
            int main(void) {
              cublasHandle_t handle = NULL;
              curandGenerator_t generator;
              float one = 1, *x;
              cublasCreate(&handle);
              cudaMalloc((void**)&x, 4096);
              curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32);
              cublasSger(handle, 4, 4, &one, x, 1, x, 1, x, 3);
              cublasSscal(handle, 4096, &one, x, 1);
              return cudaDeviceSynchronize() != cudaErrorIllegalAddress;
            }""")
        self.call(CC, "app.c", "-lcublas", "-lcurand", "-o", "app")
        said = self.call("./app")
        self.assertIn("curandCreateGenerator: isogrid-cc does not support this generator", said)
        self.assertIn("cublasSger: lda is 3, but must be at least 4", said)
        self.assertIn("cublasSscal: an operand spans 16384 bytes, but its allocation has only 4096", said)
        (self.folder / "libopenblas.so.0").write_text("broken")
        said = self.call("./app", status=1, LD_LIBRARY_PATH=".")
        self.assertIn("cuBLAS needs OpenBLAS", said)


if __name__ == "__main__":
    unittest.main()
