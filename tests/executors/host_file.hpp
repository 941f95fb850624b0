#pragma once

#include <string_view>

#include "isogrid/memory/executor.hpp"

// The half of a mixed program that the host compiler builds.
namespace isogrid::test {

std::string_view name_chosen_in_host_file(std::string_view name);
std::string_view name_visited_in_host_file(const Executor& exec);

}  // namespace isogrid::test
