#include <stdexcept>

#include "harness/floor_tiles.hpp"
#include "harness/gpu.hpp"

namespace bench::gpu {

std::string why_absent() { return "this build has no CUDA"; }

std::string name() { throw std::logic_error(why_absent()); }
CUstream_st* stream() { throw std::logic_error(why_absent()); }
std::shared_ptr<void> allocate(std::size_t) { throw std::logic_error(why_absent()); }
void copy(const void*, void*, std::size_t) { throw std::logic_error(why_absent()); }
double seconds_for(int, const std::function<void()>&) { throw std::logic_error(why_absent()); }

}  // namespace bench::gpu

void bench::move_on_gpu(const Traffic&) { throw std::logic_error(gpu::why_absent()); }
