#pragma once

// What the symbols of the two sides tell.

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isogrid::cc::compiler {

using Symbols = std::vector<std::string>;

/// Pairs the symbols of the two sides that stand for the same kernel or variable.
std::vector<std::pair<std::string, std::string>> match_names(const Symbols& host, const Symbols& device);

/// Whether a symbol belongs to the device sides of the program's files, and not to a library or the host.
bool may_be_device_code(const std::string& symbol, const std::set<std::string>& device_functions);

/// A variable's name as it is declared, without scope.
std::string plain_name(std::string_view symbol);

}  // namespace isogrid::cc::compiler
