#include "compiler/names.hpp"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <map>
#include <memory>

namespace isogrid::cc::compiler {
namespace {

/// clang calls a file's lambdas $_0, $_1 and so on, so one that only one side has shifts the rest. Names that
/// are alike but for those numbers are paired in the order of the numbers.
using Families = std::map<std::string, std::map<std::vector<int>, std::string>>;

Families group_by_family(const Symbols& symbols) {
  Families families;
  for (const std::string& symbol : symbols) {
    std::string family = symbol;
    std::vector<int> numbers;
    for (std::size_t at = 0; (at = family.find("$_", at)) != std::string::npos && at > 0; ++at) {
      const auto digits =
          static_cast<std::size_t>(family[at - 1] - '2');  // The name's length comes before it.
      if (digits < 1 || digits > 7) continue;
      std::from_chars(&family[at + 2], family.data() + std::min(at + 2 + digits, family.size()),
                      numbers.emplace_back());
      family.erase(at + 2, digits).erase(at - 1, 1);
    }
    families[family][numbers] = symbol;
  }
  return families;
}

/// Takes over what the demangler has allocated.
std::string owned(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> guard{text, std::free};
  return text != nullptr ? text : "";
}

bool is_of_a_library(std::string_view name) {
  constexpr std::array starts{
      "std::", "__gnu_cxx::", "__cxxabiv1::", "isogrid::", "operator new", "operator delete"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

std::vector<std::pair<std::string, std::string>> match_names(const Symbols& host, const Symbols& device) {
  std::vector<std::pair<std::string, std::string>> pairs;
  Families on_device = group_by_family(device);
  for (const auto& [family, members] : group_by_family(host)) {
    const auto& others = on_device[family];
    if (others.size() != members.size()) continue;
    for (auto own = members.begin(), other = others.begin(); own != members.end(); ++own, ++other)
      pairs.emplace_back(own->second, other->second);
  }
  return pairs;
}

bool may_be_device_code(const std::string& symbol, const std::set<std::string>& device_functions) {
  constexpr std::string_view table = "vtable for ";
  if (symbol.starts_with("_ZTV")) return !is_of_a_library(llvm::demangle(symbol).substr(table.size()));
  llvm::ItaniumPartialDemangler parts;
  if (parts.partialDemangle(symbol.c_str())) return device_functions.contains(symbol);
  if (!parts.isFunction() || is_of_a_library(owned(parts.getFunctionName(nullptr, nullptr)))) return false;
  const std::string name = owned(parts.getFunctionBaseName(nullptr, nullptr));
  return device_functions.contains(name.starts_with('~') ? name.substr(1) : name) ||
         (name.starts_with("operator") && device_functions.contains("operator"));
}

std::string plain_name(std::string_view symbol) {
  const std::string name = llvm::demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace isogrid::cc::compiler
