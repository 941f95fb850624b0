// A kernel's argument has the host's table of virtual functions, but a call on the argument itself needs
// none.
#include <cstdio>

__managed__ unsigned right, destroyed;

struct Task {
  __host__ __device__ virtual ~Task() {
#ifdef __CUDA_ARCH__
    atomicAdd(&destroyed, 1);
#endif
  }
  __device__ virtual void operator()() const = 0;
};

struct Mirror : Task {
  __device__ void operator()() const override {
    __shared__ unsigned cells[64];
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (cells[last - threadIdx.x] == last - threadIdx.x) atomicAdd(&right, 1);
  }
  unsigned last = 63;
};

template <class... Tasks>
__global__ void run(const Tasks... tasks) {
  (tasks(), ...);
}

int main() {
  run<<<2, 64>>>(Mirror{});
  cudaDeviceSynchronize();
  printf("%u %u", right, destroyed);
}
