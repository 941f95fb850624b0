// What a Python extension would do, as a library for ctypes. See dlpack_test.py.
#include <string>

#include "application/launches.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/cuda.hpp"
#include "isogrid/interop/dlpack.hpp"

namespace ig = isogrid;

namespace {

thread_local std::string refusal;

}  // namespace

extern "C" const char* last_refusal() { return refusal.c_str(); }

/// Sevens in memory that both a GPU and the host can reach.
extern "C" DLManagedTensor* sevens(bool managed) {
  const ig::Cuda exec{nullptr};
  ig::Buffer<float, 1> made{exec, {5}, managed ? ig::Space::managed : ig::Space::pinned};
  ig::fill(exec, made.view(), 7);
  exec.sync();
  return ig::to_dlpack(exec, std::move(made));
}

/// Turns a BGR frame into RGB planes: those given, or else new ones. Returns the planes, or null if refused.
extern "C" DLManagedTensor* to_planes(const DLManagedTensor* frame, DLManagedTensor* planes, bool on_gpu,
                                      CUstream_st* stream) {
  try {
    const ig::Executor exec = on_gpu ? ig::Executor{ig::Cuda{stream}} : ig::Executor{ig::Cpu{}};
    const auto pixels = ig::as_view<const ig::Vec<std::uint8_t, 3>, 2>(exec, *frame);
    if (planes != nullptr) {
      ig::test::launch_to_planes(exec, pixels, ig::as_view<float, 3>(exec, *planes));
      return planes;
    }
    ig::Buffer<float, 3> made{exec, {3, pixels.extent(0), pixels.extent(1)}};
    ig::test::launch_to_planes(exec, pixels, made.view());
    return ig::to_dlpack(exec, std::move(made));
  } catch (const ig::Error& error) {
    refusal = error.what();
    return nullptr;
  }
}
