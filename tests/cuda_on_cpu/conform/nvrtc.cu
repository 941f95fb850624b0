// flags: -lcuda -lnvrtc
// Compiles kernels as it runs, and loads them as modules and libraries.
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

#define SHOW(...) printf("%s: %d\n", #__VA_ARGS__, __VA_ARGS__)
#define MUST(...) if (const int e = __VA_ARGS__) printf("line %d: %d\n", __LINE__, e)

const char* const source = R"(
#include "parts/twice.h"
typedef unsigned long long uint64_t;
using int64_t = long long;
using ulong = unsigned long long;
__device__ ulong u;
#if !defined(__CUDACC_RTC__) || __CUDA_ARCH__ != 900
#error
#endif
__device__ int calls;
static __constant__ int table[2] = {PAIR(3, 4)};
namespace inner { __device__ short other = 7; }

extern "C" __global__ void sum(int* out) {
  __shared__ int all[32];
  all[threadIdx.x] = twice(threadIdx.x) + table[1];
  __syncthreads();
  if (threadIdx.x != 0) return;
  uint64_t total = inner::other;
  for (int x : all) total += x;
  *out = total;
  printf("call %d of " GREETING "\n", ++calls);
}
template <class T, int n> __global__ void put(T* out) { *out = n; }
)";

std::string log_of(nvrtcProgram program) {
  size_t bytes;
  MUST(nvrtcGetProgramLogSize(program, &bytes));
  std::string log(bytes, ' ');
  MUST(nvrtcGetProgramLog(program, log.data()));
  return log;
}

int* out;

int run(CUfunction function, unsigned threads) {
  void* arguments[] = {&out};
  MUST(cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr));
  MUST(cuCtxSynchronize());
  return *out;
}

void mistakes() {
  nvrtcProgram program;
  const char* const unknown = "--no-such-option";
  MUST(nvrtcCreateProgram(&program, "\n__global__ void k() { missing; }", "broken.cu", 0, nullptr, nullptr));
  SHOW(nvrtcCompileProgram(program, 1, &unknown));
  printf("the log names it: %d\n", log_of(program).find("no-such-option") != std::string::npos);
  puts(nvrtcGetErrorString(nvrtcCompileProgram(program, 0, nullptr)));
  const std::string log = log_of(program);
  printf("the log names the place: %d\n", log.find("broken.cu(2)") != std::string::npos || log.find("broken.cu:2") != std::string::npos);
  MUST(nvrtcDestroyProgram(&program));
  SHOW(nvrtcCompileProgram(program, 0, nullptr));
  CUmodule module;
  SHOW(cuModuleLoad(&module, "/no/such/file"));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMallocManaged(&out, sizeof *out);
  nvrtcProgram program;
  const char *header = "inline int twice(int x) { return 2 * x; }", *header_name = "parts/twice.h", *kernel_name, *variable_name;
  const char* options[] = {"--gpu-architecture=sm_90", "-std=c++17", "-default-device", "-DPAIR(a,b)=a, b", "--define-macro=GREETING=\"sum\""};
  MUST(nvrtcCreateProgram(&program, source, "sum.cu", 1, &header, &header_name));
  MUST(nvrtcAddNameExpression(program, "put<int, 42>"));
  MUST(nvrtcAddNameExpression(program, "&inner::other"));
  SHOW(nvrtcGetLoweredName(program, "put<int, 42>", &kernel_name));
  if (nvrtcCompileProgram(program, 5, options) != NVRTC_SUCCESS) puts(log_of(program).c_str());
  SHOW(nvrtcAddNameExpression(program, "sum"));
  SHOW(nvrtcGetLoweredName(program, "put<int, 1>", &kernel_name));
  MUST(nvrtcGetLoweredName(program, "put<int, 42>", &kernel_name));
  MUST(nvrtcGetLoweredName(program, "&inner::other", &variable_name));
  printf("%s %s\n", kernel_name, variable_name);

  size_t bytes;
  MUST(nvrtcGetPTXSize(program, &bytes));
  std::string ptx(bytes, ' ');
  MUST(nvrtcGetPTX(program, ptx.data()));
  ptx = ptx.c_str();
  MUST(nvrtcGetCUBINSize(program, &bytes));
  std::string cubin(bytes, ' ');
  MUST(nvrtcGetCUBIN(program, cubin.data()));

  // Each has variables of its own.
  CUmodule first, second;
  CUfunction sum, again, put;
  CUdeviceptr variable;
  MUST(cuModuleLoadData(&first, ptx.c_str()));
  MUST(cuModuleLoadDataEx(&second, cubin.data(), 0, nullptr, nullptr));
  MUST(cuModuleGetFunction(&sum, first, "sum"));
  MUST(cuModuleGetFunction(&again, second, "sum"));
  MUST(cuModuleGetFunction(&put, first, kernel_name));
  SHOW(cuModuleGetFunction(&put, first, "printf"));
  SHOW(cuModuleGetGlobal(&variable, &bytes, first, "nothing"));
  MUST(cuModuleGetGlobal(&variable, &bytes, first, variable_name));
  printf("bytes: %zu\n", bytes);
  MUST(cuModuleGetGlobal(&variable, &bytes, first, "table"));
  MUST(cuMemsetD32(variable, 100, 2));
  for (CUfunction function : {sum, sum, again}) printf("sum: %d\n", run(function, 32));
  MUST(cuModuleGetFunction(&put, first, kernel_name));
  printf("put: %d\n", run(put, 1));
  MUST(cuModuleUnload(first));
  MUST(cuModuleUnload(second));

  cudaLibrary_t library;
  cudaKernel_t kernel;
  unsigned count;
  void* arguments[] = {&out};
  MUST(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  MUST(cudaLibraryGetKernelCount(&count, library));
  MUST(cudaLibraryGetKernel(&kernel, library, "sum"));
  MUST(cudaLaunchKernel((const void*)kernel, 1, 32, arguments, 0, nullptr));
  MUST(cudaDeviceSynchronize());
  printf("%u kernels: %d\n", count, *out);
  MUST(cudaLibraryUnload(library));
  MUST(nvrtcDestroyProgram(&program));
  mistakes();
}
