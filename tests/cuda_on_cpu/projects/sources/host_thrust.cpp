// Host code that the C++ compiler builds may use Thrust's containers, as it may with NVIDIA's toolkit.
#include <thrust/device_ptr.h>
#include <thrust/host_vector.h>

int main() {
  const thrust::host_vector<int> values(3, 7);
  return values.back() == 7 && !thrust::device_ptr<int>{} ? 0 : 1;
}
