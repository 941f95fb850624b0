#pragma once

// The rewriter puts these in place of the C library's functions in device code. Outside a kernel they are the
// C library's.

#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {

struct Printer {
  Site site;

  [[gnu::format(__printf__, 2, 3)]] int operator()(const char* format, ...) const noexcept
      ISOGRID_CC_PRIMITIVE(printf);
};

inline Printer device_printf(Site site = Site::here()) { return Printer{site}; }

[[noreturn]] void fail_assertion(const char* condition, const char* file, unsigned line,
                                 const char* function) noexcept;

void* device_malloc(std::size_t bytes) noexcept;
void device_free(void* block, Site site = Site::here()) noexcept;

/// Stands in for inline PTX that has no translation. The device compiler refuses each call that a kernel can
/// reach.
void refuse_ptx(const char* reason, const char* file = __builtin_FILE(), int line = __builtin_LINE()) noexcept
    ISOGRID_CC_PRIMITIVE(refuse_ptx);

}  // namespace isogrid::cc
