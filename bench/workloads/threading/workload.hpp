#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/case.hpp"

/// `threading_fused_SIZE` and `threading_unfused_SIZE`: one chain, as one pass or as three, from 64 x 64 to
/// 8K. Every contender runs the library's single-threaded code on bands of rows, so only the threading
/// differs.
namespace bench::threading {

using Band = std::function<void(int first_row, int end_row)>;
/// Calls `band` for ranges that cover the rows, and waits for them.
using Spread = void (*)(int rows, const Band& band);

/// A contender's case for each size and form.
std::vector<Case> cases_of(const std::string& contender, Spread spread);

}  // namespace bench::threading
