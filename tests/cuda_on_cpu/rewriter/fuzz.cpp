#include <cstddef>
#include <cstdint>

#include "refusal.hpp"
#include "rewriter/rewrite.hpp"

/// Any text is rewritten or refused, soon, and without a fault.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  using namespace isogrid::cc;
  const std::string_view text{reinterpret_cast<const char*>(bytes), count};
  try {
    rewrite(text, {.side = static_cast<Side>(count % 3), .relocatable = count % 2 == 0});
  } catch (const Refusal&) {
    return 0;
  }
  return 0;
}
