// Thrust's merge sort reads past its keys in shared memory, and its `unique` works in place with no fence.
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/unique.h>

int main() {
  thrust::device_vector<int> keys(3001);
  thrust::tabulate(keys.begin(), keys.end(), [] __device__(int i) { return i * 37 % 1009; });
  thrust::sort(keys.begin(), keys.end(), [] __device__(int a, int b) { return a > b; });
  return thrust::unique(keys.begin(), keys.end()) - keys.begin() == 1009 ? 0 : 1;
}
