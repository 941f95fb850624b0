// Each kernel copies a value that nothing wrote, which would be no fault, but uses it too.
#include "case.cuh"

template <class T>
T* half_written() {
  T* const memory = unwritten<T>(32);
  cudaMemset(memory, 0, (fixed ? 32 : 16) * sizeof(T));
  return memory;
}

__global__ void doubled(const int* in, int* keep, int* out) {
  const int value = in[threadIdx.x];  // FAULT 1
  keep[threadIdx.x] = value;
  out[threadIdx.x] = value * 2;
}

__global__ void scaled_first(const float* in, float* keep, float* out) {
  const float value = in[threadIdx.x];  // FAULT 2
  out[threadIdx.x] = value * 2;
  keep[threadIdx.x] = value;
}

__global__ void staged(const unsigned char* in, unsigned char* keep, unsigned char* out) {
  __shared__ unsigned char tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  const unsigned char value = tile[threadIdx.x];  // FAULT 3
  keep[threadIdx.x] = value;
  out[threadIdx.x] = value / 2;
}

__global__ void as_a_count(const int* in, int* keep, int* out) {
  const int count = in[threadIdx.x];  // FAULT 4
  keep[threadIdx.x] = count;
  for (int done = 0; done < count; ++done) ++out[threadIdx.x];
}

__global__ void as_a_condition(const long* in, long* keep, long* out) {
  const long value = in[threadIdx.x];  // FAULT 5
  keep[threadIdx.x] = value;
  if (value > 0) out[threadIdx.x] = 1;
}

__global__ void summed(const int* in, int* keep, int* out) {
  const int value = in[threadIdx.x];  // FAULT 6
  keep[threadIdx.x] = value;
  atomicAdd(out, value);
}

// clang-format off
__global__ void on_one_line(const int* in, int* keep, int* out) {
  const int i = threadIdx.x, value = in[i]; keep[i] = value; out[i] = value * 3;  // FAULT 7
}
// clang-format on

template <class T>
void launch(void (*kernel)(const T*, T*, T*)) {
  kernel<<<1, 32>>>(half_written<T>(), unwritten<T>(32), zeros<T>(32));
}

int main() {
  launch(doubled), launch(scaled_first), launch(staged), launch(as_a_count), launch(as_a_condition);
  launch(summed), launch(on_one_line);
  return finish();
}
