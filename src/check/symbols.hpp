#pragma once

// From addresses to names and source lines.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/modules.hpp"

namespace isogrid::check {

struct Frame {
  std::string symbol;  ///< As the linker knows the function, where the compiler says so.
  std::string function;
  std::string file;  ///< Empty without debug information.
  int line = 0;

  /// Not in isogrid, the standard library or a test framework, nor a copy that the compiler wrote.
  bool is_users() const;
  std::string place() const;
};

/// The frames of the call that returns to an address, innermost first: several where calls were inlined.
const std::vector<Frame>& frames_at(ModuleAddress return_address);

/// The return addresses of the caller's real stack, innermost first.
std::vector<Address> unwind();

struct Symbol {
  std::string name;
  Address begin;
  std::size_t bytes;
};

std::optional<Symbol> symbol_at(Address address);

std::string demangle(const std::string& symbol);

}  // namespace isogrid::check
