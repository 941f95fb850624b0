// Shows which copies and fills fail when their direction does not fit their pointers.
#include <cstdio>

__device__ int variable;

int main() {
  int host[2] = {}, *device, *pinned, *managed;
  cudaMalloc(&device, 8), cudaMallocHost(&pinned, 8), cudaMallocManaged(&managed, 8);
  const struct {
    const char* name;
    int* data;
  } sides[] = {{"host", host}, {"device", device}, {"pinned", pinned}, {"managed", managed}};
  for (const auto& from : sides) {
    for (const auto& to : sides) {
      printf("%s to %s:", from.name, to.name);
      for (int kind = cudaMemcpyHostToHost; kind <= cudaMemcpyDefault; ++kind)
        printf(" %d", cudaMemcpy(to.data, from.data + 1, 4, cudaMemcpyKind(kind)));
      printf("\n");
    }
    printf("fill %s: %d\n", from.name, cudaMemset(from.data, 0, 4));
    printf("%s to a symbol: %d", from.name, cudaMemcpyToSymbol(variable, from.data, 4));
    printf(", from one: %d\n", cudaMemcpyFromSymbol(from.data, variable, 4));
  }
}
