#pragma once

#include <cstddef>

/// The cooperative workloads as plain CUDA, which isogrid-cc builds. Each returns once its kernel has.
namespace bench::plain_cuda {

void saxpy(const float* x, float* y, float a, int n);
void tree(const float* values, float* sums, int n);
void shuffle(const float* values, float* sums, int n);
void matmul(const float* a, const float* b, float* c, int n);

// For the checker, which lets no kernel touch the host's memory.
float* copy_to_device(const float* values, std::size_t count);
void copy_to_host(float* to, const float* from, std::size_t count);

/// The tree sum without the barrier in its loop.
void racy_tree();

}  // namespace bench::plain_cuda
