#include "files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/text.hpp"
#include "refusal.hpp"

namespace isogrid::cc {

using detail::text;

std::string read_file(const Path& path) {
  std::ifstream file{path, std::ios::binary};
  std::string content;
  std::array<char, 65'536> piece{};
  while (file.read(piece.data(), piece.size()) || file.gcount() > 0)
    content.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  if (!file.eof()) throw usage_error(text("cannot read ", path, ": ", std::strerror(errno)));
  return content;
}

void write_file(const Path& path, std::string_view content) {
  std::ofstream file{path, std::ios::binary};
  if (file << content) file.close();
  if (!file) throw usage_error(text("cannot write ", path, ": ", std::strerror(errno)));
}

Scratch::Scratch(bool keep) : keep_(keep) {
  std::string name =
      (keep ? std::filesystem::current_path() : std::filesystem::temp_directory_path()) / "isogrid-cc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw usage_error(text("cannot make ", name, ": ", std::strerror(errno)));
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  if (!keep_) std::filesystem::remove_all(folder_, ignored);
}

Path Scratch::file(std::string_view ending) { return folder_ / text(++files_, '.', ending); }

RemoveOnFailure::~RemoveOnFailure() {
  std::error_code ignored;
  if (std::uncaught_exceptions() > exceptions_at_start_ && std::filesystem::is_regular_file(file_, ignored))
    std::filesystem::remove(file_, ignored);
}

}  // namespace isogrid::cc
