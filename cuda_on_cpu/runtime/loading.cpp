// What happens when a file's kernels and variables are loaded and unloaded, and when the checker is.

#include "launch/launch.hpp"
#include "launch/registry.hpp"
#include "runtime/allocations.hpp"
#include "runtime/kernels.hpp"
#include "runtime/modules.hpp"
#include "runtime/variables.hpp"

namespace isogrid::cc {
namespace {

namespace engine = detail::engine;

void tell_observer_of(const Variable& variable) {
  using engine::Memory;
  const Memory unless_managed = variable.space == Space::constant ? Memory::constant : Memory::device;
  engine::observer().on_register(variable.address, variable.bytes,
                                 variable.space == Space::managed ? Memory::managed : unless_managed,
                                 variable.name);
}

}  // namespace

void add(const Kernel& kernel) {
  register_record(kernel);
  runtime::note_loaded(kernel);
}

void add(const SharedVariable& variable) { register_record(variable); }

void add(const Variable& variable) {
  register_record(variable);
  runtime::note_loaded(variable);
  runtime::keep_first_value(variable);
  tell_observer_of(variable);
}

// A signal's handler that exits has nothing to tidy up, and may have interrupted the holder of any lock.

void remove(const Kernel& kernel) {
  if (runtime::has_interrupted_the_runtime()) return;
  runtime::wait_for_launches_of(kernel);
  unregister_record(kernel);
  if (find_kernel(kernel.address) == nullptr) runtime::forget_settings(kernel);
}

void remove(const SharedVariable& variable) {
  if (!runtime::has_interrupted_the_runtime()) unregister_record(variable);
}

void remove(const Variable& variable) {
  if (runtime::has_interrupted_the_runtime()) return;
  unregister_record(variable);
  runtime::forget_first_value(variable);
  if (find_variable(variable.address) == nullptr) engine::observer().on_unregister(variable.address);
}

/// Each checked file calls this as it is loaded; see isogrid/check/prelude.h. The device may have been in use
/// for long by then.
extern "C" void isogrid_cc_attach_checker(engine::Observer* checker) {
  if (engine::observer().checks()) return;
  runtime::in_turn([&] {
    engine::attach_checker(*checker);
    runtime::register_allocations();
    register_device_heap();
    for (const Variable* variable : global_variables()) {
      tell_observer_of(*variable);
      checker->on_symbol_address(variable->address);  // The host may have asked for it.
    }
  });
}

}  // namespace isogrid::cc
