#include <map>

#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

/// The start of `name`, `::name`, `std::name` or `::std::name`; or -1 if it is a member, or in another scope.
int start_of_library_name(const Source& source, int at) {
  if (source[at - 1] == "::" && source[at - 2] == "std") at -= 2;
  if (source[at - 1] == "::") --at;
  const bool follows_name =
      source.is_word(at - 1) && !source.is(at - 1, {"return", "else", "do", "sizeof", "and", "or", "not",
                                                    "xor", "bitand", "bitor", "compl"});
  const bool scoped = source[at] == "::" && source[at - 1] == ">";
  return follows_name || scoped || source.is(at - 1, {".", "->"}) ? -1 : at;
}

}  // namespace

void yield_to_own_warp_size(Unit& unit) {
  Source& source = unit.source;
  std::vector<int> definitions;
  for (int at = 0; at < source.size(); ++at) {
    if (source[at] == "warpSize" && source.enclosing(at) < 0 && source.is_word(at - 1) &&
        source.is(at + 1, {"=", "{"}))
      definitions.push_back(at);
  }
  if (definitions.size() > 1) source.replace(definitions[0], "isogrid_warp_size");
}

void keep_builtin_traits(Unit& unit) {
  Source& source = unit.source;
  for (int at = 0; at < source.size(); ++at)
    if (source[at] == "__is_nothrow_convertible" && source[at + 1] != "(")
      source.replace(at, "__isogrid_is_nothrow_convertible");
}

void redirect_library_calls(Unit& unit) {
  Source& source = unit.source;
  std::map<std::string_view, std::string_view> stand_ins{{"printf", "device_printf()"},
                                                         {"__assert_fail", "fail_assertion"},
                                                         {"malloc", "device_malloc"},
                                                         {"free", "device_free"}};
  // A program's own function of such a name may be what a call means.
  for (const Function& function : unit.declarations.functions)
    if (!function.body.empty()) stand_ins.erase(source[function.name]);

  for (const Function& function : unit.declarations.functions) {
    for (int at = function.body.first; at < function.body.end; ++at) {
      const auto stand_in = source[at + 1] == "(" ? stand_ins.find(source[at]) : stand_ins.end();
      const int first = stand_in != stand_ins.end() ? start_of_library_name(source, at) : -1;
      if (first < 0) continue;
      source.erase({first, at});
      source.replace(at, " ::isogrid::cc::" + std::string{stand_in->second});
    }
  }
}

}  // namespace isogrid::cc
