#include "executors/host_file.hpp"

#include "isogrid/executors/choose.hpp"

namespace isogrid::test {

std::string_view name_chosen_in_host_file(std::string_view name) {
  // A call through a pointer is not inlined, and so gets whichever definition the linker kept.
  Executor (*volatile choose)(std::string_view) = executor_named;
  return name_visited_in_host_file(choose(name));
}

std::string_view name_visited_in_host_file(const Executor& exec) {
  return visit(exec, [](const auto& typed) { return typed.name(); });
}

}  // namespace isogrid::test
