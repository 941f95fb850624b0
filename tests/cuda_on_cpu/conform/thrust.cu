// Shows Thrust's vectors, pointers, iterators and algorithms on the device, with lambdas and streams.
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/merge.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform_reduce.h>
#include <thrust/tuple.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include <cstdio>
#include <list>
#include <vector>

using Ints = thrust::device_vector<int>;

void show(const char* name, const thrust::host_vector<int>& values) {
  unsigned hash = 0;
  for (const int value : values) hash = hash * 1000003 + value;
  printf("%s: %zu values, hash %08x\n", name, values.size(), hash);
}

/// Gives 1 only as device code.
struct WhichSide {
  __host__ __device__ int operator()(int /*value*/) const {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 0;
#endif
  }
};

struct IsEven {
  __host__ __device__ bool operator()(int value) const { return value % 2 == 0; }
};

struct CountingAllocator {
  using value_type = char;
  int calls = 0;

  char* allocate(std::ptrdiff_t bytes) {
    char* memory;
    ++calls;
    cudaMalloc(&memory, bytes);
    return memory;
  }
  void deallocate(char* memory, size_t /*bytes*/) { cudaFree(memory); }
};

__global__ void sort_rows(thrust::device_ptr<int> rows) {
  const thrust::device_ptr<int> row = rows + 10 * threadIdx.x;
  thrust::sort(thrust::seq, row, row + 10);
  row[0] = thrust::reduce(thrust::device, row, row + 10);
}

void containers() {
  const std::list<short> list{5, -3, 8};
  Ints values(list.begin(), list.end());
  values.push_back(4);
  values.resize(6, 9);
  values.insert(values.begin() + 1, 2, 7);
  values.erase(values.begin() + 3);
  values[0] += values.back();
  show("edited", values);

  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, thrust::raw_pointer_cast(values.data()));
  printf("in device memory: %d\n", attributes.type == cudaMemoryTypeDevice);

  std::vector<double> widened(values.size());
  thrust::copy(values.rbegin(), values.rend(), widened.begin());
  printf("reversed: %g %g, equal to its copy: %d\n", widened.front(), widened.back(), values == Ints(values));

  const thrust::device_ptr<int> loose = thrust::device_malloc<int>(3);
  thrust::fill_n(loose, 3, 6);
  thrust::universal_vector<int> shared(loose, loose + 3);
  thrust::device_free(loose);
  printf("managed: %d\n", *thrust::raw_pointer_cast(shared.data()));
}

void algorithms(cudaStream_t stream) {
  constexpr int n = 3001;
  const auto on_stream = thrust::cuda::par.on(stream);
  const thrust::counting_iterator<int> counting(0);
  Ints keys(n), values(n), out(2 * n);
  thrust::transform(on_stream, counting, counting + n, keys.begin(), [] __device__(int i) { return i * i % 1009 - 300; });
  thrust::sequence(values.begin(), values.end(), 3, 2);

  printf("device code: %d of %d\n", thrust::transform_reduce(keys.begin(), keys.end(), WhichSide(), 0, thrust::plus<int>()), n);
  printf("ones: %.0f\n", thrust::reduce(thrust::make_constant_iterator(1.0f), thrust::make_constant_iterator(1.0f) + 70000));
  printf("highest at %d\n", static_cast<int>(thrust::max_element(keys.begin(), keys.end()) - keys.begin()));
  printf("found at %d\n", static_cast<int>(thrust::find(keys.begin(), keys.end(), -200) - keys.begin()));

  thrust::exclusive_scan(thrust::cuda::par_nosync.on(stream), keys.begin(), keys.end(), out.begin(), 7);
  thrust::inclusive_scan(on_stream, out.begin(), out.end(), out.begin(), thrust::maximum<int>());
  show("scans", out);

  const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), thrust::make_permutation_iterator(values.begin(), counting)));
  thrust::for_each(pairs, pairs + n, [] __device__(thrust::tuple<int&, int&> pair) { thrust::get<1>(pair) ^= thrust::get<0>(pair); });
  int* const bins = thrust::raw_pointer_cast(out.data());
  thrust::for_each(thrust::device, counting, counting + n, [=] __device__(int i) { atomicAdd(bins + i % 5, i); });
  show("atomics", out);

  CountingAllocator allocator;
  thrust::stable_sort_by_key(thrust::cuda::par(allocator).on(stream), keys.begin(), keys.end(), values.begin());
  show("sorted by key", values);
  printf("own allocator used: %d\n", allocator.calls > 0);
  printf("lower bound %d\n", static_cast<int>(thrust::lower_bound(keys.begin(), keys.end(), 77) - keys.begin()));

  out.erase(thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), thrust::make_discard_iterator(), out.begin()).second, out.end());
  show("reduced by key", out);
  thrust::sort(values.begin(), values.end(), [] __device__(int a, int b) { return a < b; });
  out.resize(2 * n);
  thrust::merge(keys.begin(), keys.end(), values.begin(), values.end(), out.begin());
  show("merged", out);
  out.erase(thrust::set_intersection(keys.begin(), keys.end(), values.begin(), values.end(), out.begin()), out.end());
  show("in both", out);
  keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
  keys.erase(thrust::remove_if(keys.begin(), keys.end(), IsEven()), keys.end());
  show("unique and odd", keys);

  thrust::tabulate(values.begin(), values.end(), thrust::placeholders::_1 * 37 % 101);
  sort_rows<<<1, 20>>>(values.data());
  show("in a kernel", values);
}

int main() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  containers();
  algorithms(stream);
  try {
    Ints vast(size_t{1} << 50);
  } catch (const std::bad_alloc&) {
    printf("too vast\n");
  }
  return cudaStreamDestroy(stream) != cudaSuccess;
}
