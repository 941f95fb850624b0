// A read of unwritten memory does no harm if nothing takes its value.
__global__ void peek(const int* unwritten, int* out) {
  __shared__ float cells[32];
  [[maybe_unused]] const int early = unwritten[threadIdx.x];
  [[maybe_unused]] const float other = cells[threadIdx.x];
  out[threadIdx.x] = 1;
}

int main() {
  int* memory = nullptr;
  cudaMalloc(&memory, 64 * sizeof(int));
  peek<<<1, 32>>>(memory, memory + 32);
  return cudaDeviceSynchronize();
}
