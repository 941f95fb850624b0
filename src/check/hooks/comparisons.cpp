// The operands of comparisons and switches, which show that a kernel decides by an unwritten value.

#include <bit>
#include <cstdint>

#include "check/hooks/hooks.hpp"
#include "check/kernel/unwritten.hpp"
#include "engine/poison.hpp"

namespace isogrid::check {
namespace {

template <class Bits>
[[gnu::always_inline]] inline void compare(Bits one, Bits other, Address caller) {
  using detail::engine::is_poison;
  Thread* const thread = current;
  if (thread != nullptr && thread->carries_poison && (is_poison(one) || is_poison(other))) [[unlikely]]
    follow_comparison(*thread, sizeof(Bits), caller);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler's names
extern "C" {

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type
#define ISOGRID_COMPARISONS_OF(bytes, Bits)                                                            \
  void __sanitizer_cov_trace_cmp##bytes(Bits one, Bits other) { compare(one, other, ISOGRID_CALLER); } \
  void __sanitizer_cov_trace_const_cmp##bytes(Bits, Bits other) { compare(Bits{}, other, ISOGRID_CALLER); }
// NOLINTEND(bugprone-macro-parentheses)

ISOGRID_COMPARISONS_OF(1, std::uint8_t)
ISOGRID_COMPARISONS_OF(2, std::uint16_t)
ISOGRID_COMPARISONS_OF(4, std::uint32_t)
ISOGRID_COMPARISONS_OF(8, std::uint64_t)

void __sanitizer_cov_trace_cmpf(float one, float other) {
  compare(std::bit_cast<std::uint32_t>(one), std::bit_cast<std::uint32_t>(other), ISOGRID_CALLER);
}

void __sanitizer_cov_trace_cmpd(double one, double other) {
  compare(std::bit_cast<std::uint64_t>(one), std::bit_cast<std::uint64_t>(other), ISOGRID_CALLER);
}

/// The value may have been widened.
void __sanitizer_cov_trace_switch(std::uint64_t value, const void* /*cases*/) {
  compare(static_cast<std::uint32_t>(value), std::uint32_t{}, ISOGRID_CALLER);
}

/// clang traces comparisons only together with this.
void __sanitizer_cov_trace_pc() {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace isogrid::check
