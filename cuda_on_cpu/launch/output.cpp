#include "launch/output.hpp"

#include <printf.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "isogrid_cc/language/library.hpp"
#include "launch/grid.hpp"
#include "launch/launch.hpp"
#include "launch/mode.hpp"

namespace isogrid::cc {
namespace {

struct Unflushed {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> has_text = false;  ///< Spares most calls the lock, which a signal may find taken.
};

Unflushed& unflushed() {
  // Never destroyed, as a static object's destructor may still launch.
  static auto* const output = new Unflushed;
  return *output;
}

/// CUDA's printf returns the number of arguments.
int print_on_device(Site site, const char* format, std::va_list arguments) {
  char* line = nullptr;
  const int length = format != nullptr ? vasprintf(&line, format, arguments) : -1;
  if (length < 0) return -1;
  active_mask(site);  // A warp finishes one call of printf before it starts the next.
  if (mode().every_core) {
    const std::uint64_t block = blockIdx.x + gridDim.x * (blockIdx.y + std::uint64_t{gridDim.y} * blockIdx.z);
    running_grid()->output.append(block, {line, static_cast<std::size_t>(length)});
  } else {
    running_grid()->output.append(0, {line, static_cast<std::size_t>(length)});
  }
  std::free(line);
  return static_cast<int>(parse_printf_format(format, 0, nullptr));
}

}  // namespace

void GridOutput::append(std::uint64_t block, std::string_view text) {
  const std::scoped_lock lock{mutex_};
  by_block_[block] += text;
}

void GridOutput::finish() {
  if (by_block_.empty()) return;
  static const int at_exit [[maybe_unused]] = std::atexit(flush_device_output);
  const std::scoped_lock lock{unflushed().mutex};
  for (const auto& [block, text] : by_block_) unflushed().text += text;
  unflushed().has_text = true;
}

void flush_device_output() {
  if (!unflushed().has_text) return;
  const std::scoped_lock lock{unflushed().mutex};
  std::string& text = unflushed().text;
  unflushed().has_text = false;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  text.clear();
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): it stands in for printf
int Printer::operator()(const char* format, ...) const noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  const int result = on_device() ? print_on_device(site, format, arguments) : std::vprintf(format, arguments);
  va_end(arguments);
  return result;
}

}  // namespace isogrid::cc
