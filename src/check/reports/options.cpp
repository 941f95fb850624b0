#include "check/reports/options.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/environment.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

using detail::text;

[[noreturn]] void refuse(const std::string& message) {
  std::fprintf(stderr, "isogrid: %s\n", message.c_str());
  std::_Exit(2);
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string trimmed(const std::string& word) {
  constexpr const char* blanks = " \t\r";
  const std::size_t first = word.find_first_not_of(blanks);
  return first == std::string::npos ? "" : word.substr(first, word.find_last_not_of(blanks) + 1 - first);
}

/// A line ends with a line feed, a carriage return, or both.
bool read_line(std::istream& file, std::string& line) {
  line.clear();
  for (char c = 0; file.get(c); line += c) {
    if (c == '\r' && file.peek() == '\n') file.ignore();
    if (c == '\r' || c == '\n') return true;
  }
  return !line.empty();
}

/// A `#` starts a comment, except in the name of a lambda: `{lambda(int)#1}`.
std::string without_comment(std::string_view line) {
  std::size_t at = line.find('#');
  while (at != std::string_view::npos && at > 0 && line[at - 1] == ')' && at + 1 < line.size() &&
         std::isdigit(static_cast<unsigned char>(line[at + 1])) != 0)
    at = line.find('#', at + 1);
  return std::string{line.substr(0, at)};
}

std::vector<std::string> list_in(const char* name) {
  std::vector<std::string> items;
  std::istringstream list{variable(name)};
  for (std::string item; std::getline(list, item, ',');)
    if (!trimmed(item).empty()) items.push_back(trimmed(item));
  return items;
}

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

bool names_function(const std::string& pattern, const std::string& function) {
  return std::ranges::any_of(std::array{"", "* ", "*::"}, [&](const char* before) {
    return std::ranges::any_of(std::array{"", "(*", "<*", "::*"}, [&](const char* after) {
      return matches(before + pattern + after, function);
    });
  });
}

Options::Options()
    : leaks_(detail::switched_on("ISOGRID_CHECK_LEAKS")), kernels_(list_in("ISOGRID_CHECK_KERNELS")) {
  const std::string on_error = variable("ISOGRID_CHECK_ON_ERROR");
  if (on_error == "stop")
    on_error_ = OnError::stop;
  else if (on_error == "trap")
    on_error_ = OnError::trap;
  else if (!on_error.empty() && on_error != "continue")
    refuse(text("ISOGRID_CHECK_ON_ERROR is '", on_error, "'; give continue, stop or trap"));

  for (const std::string& pattern : list_in("ISOGRID_CHECK_KINDS"))
    kinds_ |= kinds_matching(pattern, "ISOGRID_CHECK_KINDS");
  if (kinds_.none()) kinds_.set();
  if (leaks_) kinds_.set(static_cast<std::size_t>(Kind::leak));

  if (const std::string path = variable("ISOGRID_CHECK_SUPPRESSIONS"); !path.empty()) read_suppressions(path);
}

Options::Kinds Options::kinds_matching(const std::string& pattern, std::string_view source) {
  Kinds kinds;
  std::string all;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    kinds[kind] = matches(pattern, kind_names[kind]);
    all += text(kind == 0 ? "" : ", ", kind_names[kind]);
  }
  if (kinds.none()) refuse(text(source, ": '", pattern, "' is no kind of report; the kinds are ", all));
  return kinds;
}

void Options::read_suppressions(const std::string& path) {
  std::ifstream file{path};
  int number = 1;
  for (std::string line; read_line(file, line); ++number) {
    const std::string source = text(path, ":", number);
    if (line.find('\0') != std::string::npos)
      refuse(source + ": it holds zero bytes, as UTF-16 does; save it as UTF-8");
    line = trimmed(without_comment(detail::without_byte_order_mark(line)));
    if (line.empty()) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || colon + 1 == line.size())
      refuse(
          text(source, ": '", line, "' is no suppression; write KIND:FUNCTION, KIND:FILE or KIND:FILE:LINE"));
    suppressions_.push_back(
        {kinds_matching(trimmed(line.substr(0, colon)), source), trimmed(line.substr(colon + 1))});
  }
  if (!file.eof()) refuse(text("ISOGRID_CHECK_SUPPRESSIONS: cannot read ", path, ": ", std::strerror(errno)));
}

bool Options::wants(Kind kind, const std::vector<std::string>& kernels) const {
  const auto chosen = [&](const std::string& kernel) {
    return std::ranges::any_of(kernels_,
                               [&](const std::string& pattern) { return names_function(pattern, kernel); });
  };
  return kinds_[static_cast<std::size_t>(kind)] &&
         (kernels_.empty() || kernels.empty() || std::ranges::any_of(kernels, chosen));
}

bool Options::suppresses(Kind kind, const Frame& frame) const {
  return std::ranges::any_of(suppressions_, [&](const Suppression& entry) {
    const std::string in_any_folder = text(entry.pattern.starts_with('/') ? "*" : "*/", entry.pattern);
    return entry.kinds[static_cast<std::size_t>(kind)] &&
           (names_function(entry.pattern, frame.function) || matches(in_any_folder, text("/", frame.file)) ||
            matches(in_any_folder, text("/", frame.place())));
  });
}

}  // namespace isogrid::check
