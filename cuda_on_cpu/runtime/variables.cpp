#include "runtime/variables.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>

#include "runtime/calls.hpp"

namespace isogrid::cc::runtime {

namespace {

/// Without their trailing zeros, which is all that most large variables hold.
struct FirstValues {
  std::mutex mutex;  ///< Libraries are loaded out of turn.
  std::unordered_map<const Variable*, std::string> of;
};

std::string_view value_of(const Variable& variable) {
  const std::string_view bytes{static_cast<const char*>(variable.address), variable.bytes};
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

}  // namespace

void keep_first_value(const Variable& variable) {
  const std::scoped_lock lock{lasting<FirstValues>().mutex};
  lasting<FirstValues>().of[&variable] = value_of(variable);
}

void forget_first_value(const Variable& variable) {
  const std::scoped_lock lock{lasting<FirstValues>().mutex};
  lasting<FirstValues>().of.erase(&variable);
}

void reset_variables() {
  const std::scoped_lock lock{lasting<FirstValues>().mutex};
  for (const auto& [variable, first] : lasting<FirstValues>().of) {
    if (value_of(*variable) == first) continue;  // A const one must not be written.
    auto* const bytes = static_cast<char*>(variable->address);
    std::fill(std::ranges::copy(first, bytes).out, bytes + variable->bytes, '\0');
  }
}

}  // namespace isogrid::cc::runtime
