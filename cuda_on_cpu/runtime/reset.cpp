#include "runtime/allocations.hpp"
#include "runtime/arrays.hpp"
#include "runtime/device.hpp"
#include "runtime/events.hpp"
#include "runtime/kernels.hpp"
#include "runtime/streams.hpp"
#include "runtime/textures.hpp"
#include "runtime/variables.hpp"

using namespace isogrid::cc::runtime;

cudaError_t cudaDeviceReset() {
  return reset_with([] {
    finish_all_work();
    reset_variables();
    reset_streams();
    reset_events();
    reset_kernels();
    reset_textures();
    reset_arrays();
    release_for_reset();
    reset_settings();
  });
}
