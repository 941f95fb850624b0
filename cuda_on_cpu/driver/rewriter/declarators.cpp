#include "rewriter/declarators.hpp"

namespace isogrid::cc {
namespace {

bool is_builtin_type(const Source& source, int at) {
  return source.is(
      at, {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "auto",
           "wchar_t", "char8_t", "char16_t", "char32_t", "__int128", "_Float16", "_Complex"});
}

/// A word that is neither a type nor a name.
bool is_modifier(const Source& source, int at) {
  return is_cuda_specifier(source, at) ||
         source.is(at, {"const", "volatile", "__restrict__", "__restrict", "typename", "struct", "class",
                        "union", "enum", "register", "static", "extern", "inline", "__inline__", "constexpr",
                        "constinit", "__extension__"});
}

/// The token after a name such as `::a::b<c>::template d<e>`.
int skip_name(const Source& source, int at) {
  if (source[at] == "::") ++at;
  while (source.is_word(at)) {
    at += source[at] == "template" ? 2 : 1;
    if (source[at] == "<") at = skip_angles(source, at);
    if (source[at] != "::") break;
    ++at;
  }
  return at;
}

/// Whether the parenthesis groups a declarator, as in `int (*name)[3]`, and starts no list of parameters.
bool groups_declarator(const Source& source, int open) {
  return source.is(open + 1, {"*", "&", "&&"}) || source[skip_name(source, open + 1) - 1] == "::";
}

/// As `N` is in `template <int N, class = enable_if_t<N < 5>>`.
bool names_a_number(const Source& source, int word) {
  constexpr int longest_template_head = 200;
  for (int at = word - 1; at > word - longest_template_head && !source.is(at, {";", "{", "}", ""}); --at) {
    if (source[at] == source[word] && source.is(at + 1, {",", ">", "="}))
      if (is_builtin_type(source, at - 1) || source[at - 1].ends_with("_t")) return true;
  }
  return false;
}

/// A shift does not, nor does a comparison whose left side is known to be a value.
bool may_open_angles(const Source& source, int at) {
  return source[at] == "<" && source.is_word(at - 1) && source[at + 1] != "<" &&
         !names_a_number(source, at - 1);
}

}  // namespace

bool is_cuda_specifier(const Source& source, int at) {
  return source[at].starts_with("__") && source.is(at, {"__host__", "__device__", "__global__", "__shared__",
                                                        "__constant__", "__managed__", "__noinline__"});
}

int skip_attribute(const Source& source, int at) {
  if (source[at] == "[" && source[at + 1] == "[") return source.after(at);
  const bool named = source.is(
      at, {"__attribute__", "__attribute", "alignas", "__declspec", "__launch_bounds__", "__cluster_dims__"});
  return named && source[at + 1] == "(" ? source.after(at + 1) : at;
}

int skip_angles(const Source& source, int open) {
  int depth = 1;
  for (int at = open + 1; at < source.size() && !source.is(at, {";", ")", "]", "}"}); at = source.after(at)) {
    if (may_open_angles(source, at)) ++depth;
    if (source[at] == ">" && --depth == 0) return at + 1;
  }
  return open + 1;
}

int opening_angle(const Source& source, int close) {
  int depth = 0;
  for (int at = close; at >= 0 && !source.is(at, {";", "(", "[", "{"}); at = source.partner(at) - 1) {
    if (source[at] == ">") ++depth;
    if (may_open_angles(source, at) && --depth == 0) return at;
  }
  return close;
}

std::vector<Span> split_list(const Source& source, Span list) {
  std::vector<Span> parts;
  int first = list.first;
  for (int at = first; at < list.end;) {
    if (source[at] == ",") {
      parts.push_back({first, at});
      first = at + 1;
    }
    at = may_open_angles(source, at) ? skip_angles(source, at) : source.after(at);
  }
  if (first < list.end) parts.push_back({first, list.end});
  return parts;
}

Declarator find_declarator(const Source& source, Span part, bool has_type) {
  bool needs_type = has_type, pack = false;
  int at = part.first;
  while (at < part.end) {
    if (const int next = skip_attribute(source, at); next != at) {
      at = next;
    } else if (source.is(at, {"decltype", "typeof", "__typeof__", "__typeof", "__decltype"})) {
      at = source.after(at + 1);
      if (source[at] == "::") at = skip_name(source, at);
      needs_type = false;
    } else if (is_builtin_type(source, at) || source[at] == "{") {
      at = source.after(at);
      needs_type = false;
    } else if (is_modifier(source, at) || source.is(at, {"*", "&", "&&", "..."}) ||
               (source[at] == "(" && groups_declarator(source, at))) {
      pack = pack || source[at] == "...";
      ++at;
    } else if (source.is_word(at) || source[at] == "::") {
      const Span name{at, skip_name(source, at)};
      if (!needs_type && source[name.end - 1] != "::") return {name, pack};
      needs_type = false;
      at = name.end;
    } else {
      break;
    }
  }
  return {{std::min(at, part.end), std::min(at, part.end)}, pack};
}

Declarator find_template_parameter(const Source& source, Span part) {
  const int keyword = source[part.first] == "template" ? skip_angles(source, part.first + 1) : part.first;
  const bool pack = source[keyword + 1] == "...";
  const int name = keyword + (pack ? 2 : 1);
  const int end = name < part.end && source.is_word(name) ? name + 1 : name;
  if (source.is(keyword, {"class", "typename"}) && (end >= part.end || source[end] == "="))
    return {{name, end}, pack};
  return find_declarator(source, part, true);
}

}  // namespace isogrid::cc
