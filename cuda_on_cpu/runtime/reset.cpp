#include "launch/launch.hpp"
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
    // Other host threads may add work while this one waits.
    while (!unfinished_tasks().empty()) wait_for_tasks(unfinished_tasks());
    engine::observer().on_device_sync();
    isogrid::cc::flush_device_output();
    reset_variables();
    reset_streams();
    reset_events();
    reset_kernels();
    reset_textures();
    reset_arrays();
    release_all_but_pools();
    reset_settings();
  });
}
