#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace isogrid::detail {

/// Compiled code, in a file for each key. A file appears whole or not at all, so processes may share the
/// folder. Nothing here fails: what cannot be read is not found, and what cannot be written is not kept.
class DiskCache {
 public:
  DiskCache(std::filesystem::path folder, std::uintmax_t most_bytes)
      : folder_{std::move(folder)}, most_bytes_{most_bytes} {}

  /// As ISOGRID_CACHE_DIR and ISOGRID_CACHE_MEGABYTES say. Throws ValueError if the latter is no number.
  static DiskCache from_environment();

  std::optional<std::string> find(std::string_view key) const;

  /// Then drops the files that were used longest ago, until the rest fit.
  void keep(std::string_view key, std::string_view code) const;

 private:
  std::filesystem::path file_of(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

/// Empty if it cannot be read.
std::string content_of(const std::filesystem::path& file);

}  // namespace isogrid::detail
