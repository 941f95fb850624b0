#pragma once

#include <memory>
#include <tuple>

#include "isogrid/chain/cpu_program.hpp"
#include "isogrid/chain/join.hpp"
#include "isogrid/pipeline/device_value.hpp"
#include "isogrid/steps/geometry/labels.hpp"

namespace isogrid::detail {

/// What comes before the first step that is chosen at run time.
class Source {
 public:
  Source(const PixelType& pixel, Shape images, int last_number)
      : type{pixel}, shape{std::move(images)}, number{last_number} {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Checks the memory that it reads. The nodes have their stages on the CPU and their definitions on a grid;
  /// with no binding they have neither.
  virtual Nodes nodes(Binding* binding) const = 0;

  // For a source that has steps of its own: the images before them, and what they do to those.
  virtual const Shape& first_shape() const { return shape; }
  virtual void add_moves_to(ChainMoves&) const {}

  PixelType type;
  Shape shape;
  int number;  ///< Of its last step, as users count.
};

/// Throws TypeError: a compiler that runs with the program has none of the program's own code.
[[noreturn]] void throw_not_built_in(const Node& node);

template <class Steps>
void add_definitions(const BoundChain<Steps>& chain, Nodes& nodes, Binding& binding);

template <class Definition>
void add_definition(const Definition& definition, Node& node, Binding& binding) {
  if (!node.traits().built_in) throw_not_built_in(node);
  node.definition = &binding.keep<DeviceValue>(device_value(definition));
}

/// A join's definition is made from those of its inputs.
template <class... Others>
void add_definition(const std::tuple<BoundChain<Others>...>& others, Node& join, Binding& binding) {
  auto input = join.inputs.begin();
  std::apply([&](const auto&... each) { (add_definitions(each, *input++, binding), ...); }, others);
}

template <class Steps>
void add_definitions(const BoundChain<Steps>& chain, Nodes& nodes, Binding& binding) {
  auto node = nodes.begin();
  with_elements(chain.definitions,
                [&](const auto&... each) { (add_definition(each, *node++, binding), ...); });
}

/// A chain whose types are known. Its loops for the CPU are compiled with the program.
template <class Steps>
class TypedSource final : public Source {
 public:
  TypedSource(const Steps& steps, int last_number)
      : Source{pixel_type_of<typename Steps::Value>, steps.shape(), last_number}, steps_{steps} {}

  Nodes nodes(Binding* binding) const override {
    if (binding == nullptr) return nodes_of(rewritten(steps_));
    const auto& chain = binding->keep<Bound<Steps>>(rewritten(steps_), *binding);
    Nodes made = nodes_of(chain.steps);
    if (binding->on_host())
      add_stages(chain, made).close();
    else
      add_definitions(chain, made, *binding);
    return made;
  }

  const Shape& first_shape() const override { return get<0>(steps_.links).shape; }
  void add_moves_to(ChainMoves& moves) const override { add_moves(steps_, moves); }

 private:
  Steps steps_;
};

}  // namespace isogrid::detail
