#include "isogrid/planner/plan.hpp"

namespace isogrid::detail {

// NOLINTNEXTLINE(modernize-pass-by-value): callers would have to compile the copy
Node::Node(const Declaration& declaration, int step_number, const Shape& result)
    : declared{declaration}, number{step_number}, shape{result} {}

// NOLINTBEGIN(misc-no-recursion): as deep as the joins are nested
Node::Node(const Node&) = default;
Node::Node(Node&&) noexcept = default;
Node& Node::operator=(const Node&) = default;
Node& Node::operator=(Node&&) noexcept = default;
Node::~Node() = default;
// NOLINTEND(misc-no-recursion)

Node& append_node(Nodes& chain, const Declaration& declared, int number, const Shape& shape) {
  return chain.emplace_back(declared, number, shape);
}

void add_node(Nodes& chain, std::size_t place, const Declaration& declared) {
  const Node& input = chain[place - 1];
  chain.insert(chain.begin() + static_cast<std::ptrdiff_t>(place), Node{declared, input.number, input.shape});
}

}  // namespace isogrid::detail
