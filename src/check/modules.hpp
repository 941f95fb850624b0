#pragma once

// The program and its libraries. They come and go, and one may take another's place in memory, so code is
// known by its module and its offset there.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

struct backtrace_state;

namespace isogrid::check {

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) { return reinterpret_cast<Address>(pointer); }

inline std::byte* memory_at(Address address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr): it was a pointer
}

/// One version of one file, however often it is loaded. It is never destroyed.
struct Module {
  std::string file;
  bool is_loaded = false;
  Address base = 0;  ///< While it is.

  bool has_checked_files = false;
  bool has_optimized_files = false;

  /// Debug information, which is read at the first need and knows the module at the base that it had then.
  backtrace_state* debug_information = nullptr;
  Address base_in_debug_information = 0;
};

struct ModuleAddress {
  Module* module;  ///< Null if the address is in none.
  Address offset;

  auto operator<=>(const ModuleAddress&) const = default;
};

/// Follows the loader. Returns a number that differs from the last if a module has come or gone.
std::uint64_t update_modules();

ModuleAddress in_module(Address address);

/// Null if the module was unloaded before any report needed it.
backtrace_state* debug_information_of(Module& module);

}  // namespace isogrid::check
