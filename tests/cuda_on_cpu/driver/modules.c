// Loads each module that its arguments name, and prints what its kernel makes of a number.
#include <cuda.h>
#include <stdio.h>

int main(int count, char** paths) {
  CUcontext context;
  CUdeviceptr number;
  cuInit(0);
  cuCtxCreate(&context, NULL, 0, 0);
  cuMemAlloc(&number, sizeof(int));
  for (int i = 1; i < count; ++i) {
    CUmodule module;
    CUfunction kernel;
    void* arguments[] = {&number};
    int value = 0;
    const CUresult result = cuModuleLoad(&module, paths[i]);
    if (result != CUDA_SUCCESS) return printf("error %d\n", result) < 0;
    cuModuleGetFunction(&kernel, module, "put");
    cuLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, NULL, arguments, NULL);
    cuMemcpyDtoH(&value, number, sizeof value);
    printf("%d\n", value);
    if (i % 2 == 0) cuModuleUnload(module);
  }
  return cuCtxDestroy(context);
}
