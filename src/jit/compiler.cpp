#include "jit/compiler.hpp"

#include <atomic>

#include "core/text.hpp"
#include "jit/disk_cache.hpp"

namespace isogrid::detail {

namespace {

std::atomic<long> compiled, found_on_disk;

}  // namespace

std::string code_for(const Compiler& compiler, const std::string& source) {
  const DiskCache cache = DiskCache::from_environment();
  const std::string key = text(compiler.identity, '\n', digest_of_embedded_headers(), '\n', source);
  if (std::optional<std::string> kept = cache.find(key)) {
    ++found_on_disk;
    return std::move(*kept);
  }
  std::string code = compiler.compile(source);
  ++compiled;
  cache.keep(key, code);
  return code;
}

CompilerCounts compiler_counts() { return {compiled, found_on_disk}; }

}  // namespace isogrid::detail
