#include "jit/disk_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "core/text.hpp"
#include "isogrid/core/error.hpp"
#include "jit/digest.hpp"

namespace isogrid::detail {

namespace fs = std::filesystem;

namespace {

/// The folder may be one that has other files too.
constexpr std::string_view prefix = "isogrid-kernel-";

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A file is this line, the whole key, and then the code.
std::string first_line(std::string_view key, std::string_view code) {
  return text(key.size(), ' ', code.size(), ' ', digest_of(code), '\n');
}

}  // namespace

std::string content_of(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream{file, std::ios::binary}.rdbuf();
  return std::move(content).str();
}

DiskCache DiskCache::from_environment() {
  std::uintmax_t megabytes = 256;
  if (const std::string_view limit = variable("ISOGRID_CACHE_MEGABYTES"); !limit.empty()) {
    const auto [end, error] = std::from_chars(limit.data(), limit.data() + limit.size(), megabytes);
    if (error != std::errc{} || end != limit.data() + limit.size())
      throw ValueError{
          text("ISOGRID_CACHE_MEGABYTES is '", limit, "'; give a whole number, or 0 for no cache")};
  }
  fs::path folder = variable("ISOGRID_CACHE_DIR");
  if (folder.empty() && !variable("XDG_CACHE_HOME").empty())
    folder = fs::path{variable("XDG_CACHE_HOME")} / "isogrid";
  if (folder.empty() && !variable("HOME").empty()) folder = fs::path{variable("HOME")} / ".cache/isogrid";
  return {folder, folder.empty() ? 0 : std::min(megabytes, std::uintmax_t{1} << 40) << 20};
}

fs::path DiskCache::file_of(std::string_view key) const { return folder_ / text(prefix, digest_of(key)); }

std::optional<std::string> DiskCache::find(std::string_view key) const {
  if (most_bytes_ == 0) return std::nullopt;
  const std::string content = content_of(file_of(key));
  const std::size_t start = content.find('\n') + 1 + key.size();
  if (start > content.size()) return std::nullopt;
  std::string code = content.substr(start);
  if (!content.starts_with(first_line(key, code).append(key))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(file_of(key), fs::file_time_type::clock::now(), ignored);
  return code;
}

void DiskCache::keep(std::string_view key, std::string_view code) const {
  if (most_bytes_ == 0) return;
  std::error_code failure;
  // Whoever can write here can have the program run any code.
  if (fs::create_directories(folder_, failure)) fs::permissions(folder_, fs::perms::owner_all, failure);
  std::string draft = file_of(key).string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return;
  close(descriptor);
  std::ofstream file{draft, std::ios::binary};
  file << first_line(key, code) << key << code;
  file.close();
  if (file) fs::rename(draft, file_of(key), failure);
  fs::remove(draft, failure);
  trim();
}

void DiskCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path file;
  };
  std::vector<Entry> entries;
  std::error_code failure, gone;
  for (fs::directory_iterator next{folder_, failure}; !failure && next != fs::directory_iterator{};
       next.increment(failure)) {
    const Entry entry{next->last_write_time(gone), next->file_size(gone), next->path()};
    if (!gone && entry.file.filename().string().starts_with(prefix)) entries.push_back(entry);
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  for (std::uintmax_t total = 0; const Entry& entry : entries) {
    total += entry.bytes;
    if (total > most_bytes_) fs::remove(entry.file, gone);
  }
}

}  // namespace isogrid::detail
