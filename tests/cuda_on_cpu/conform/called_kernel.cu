// A template may call a kernel as if it were a function. That launches nothing, and the program goes on.
#include <cstdio>

__global__ void mark(int* flag) { *flag = 1; }

template <class Function>
void call(Function function, int* flag) {
  function(flag);
}

int main() {
  int* flag = nullptr;
  cudaMallocManaged(&flag, sizeof(int));
  *flag = 0;
  call(mark, flag);
  const cudaError_t synced = cudaDeviceSynchronize();
  printf("sync %s, flag %d\n", cudaGetErrorName(synced), *flag);
  printf("last %s\n", cudaGetErrorName(cudaGetLastError()));
  printf("then %s\n", cudaGetErrorName(cudaGetLastError()));
}
