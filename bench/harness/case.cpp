#include "harness/case.hpp"

#include <utility>

namespace bench {
namespace {

std::vector<Case>& registry() {
  static std::vector<Case> cases;
  return cases;
}

}  // namespace

Case::Case(std::string full_name, std::function<Trial()> make_trial)
    : name(std::move(full_name)), prepare(std::move(make_trial)) {
  registry().push_back(*this);
}

const std::vector<Case>& all_cases() { return registry(); }

}  // namespace bench
