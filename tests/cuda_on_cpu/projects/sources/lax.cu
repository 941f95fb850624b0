// Device code that nvcc takes, whatever its host compiler would say of it.

__global__ void fill(unsigned long* values, int value) {
  const unsigned long narrowed{value};
#pragma unroll
  for (int at = 0; at < blockDim.x; ++at) values[at] = narrowed;
}

// A call into a dependent base, without `this->`.
template <class T>
struct Base {
  __device__ T twice(T value) const { return 2 * value; }
};

template <class T>
struct Derived : Base<T> {
  __device__ T operator()(T value) const { return twice(value); }
};

__global__ void apply(int* value) { *value = Derived<int>{}(*value); }
