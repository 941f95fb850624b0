#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/cpu_loop.hpp"
#include "isogrid/steps/sources/generate_definition.hpp"

namespace isogrid {

namespace detail {

/// A source whose strips a compiled loop makes from their positions.
Recipe generated_stage(const void* parameters, Loop loop);

template <class F, int Rank>
struct Generate : Step {
  using Value = typename Generated<F, Rank>::Value;
  static constexpr StepTraits traits{
      .name = "generate", .footprint = Footprint::source, .cost = 24, .built_in = false};

  Generating<F, Rank> definition;

  Shape shape() const { return Shape{definition.extents}; }

  Generating<F, Rank> bind(Binding&) const { return definition; }

  static Recipe cpu_stage(const Generating<F, Rank>& source) {
    return generated_stage(&source, run_loop_of<Strip>);
  }

  struct Strip {
    using Value = Generate::Value;

    Generated<F, Rank> image;
    Index row, col;

    explicit Strip(const LoopCall& call)
        : image{static_cast<const Generating<F, Rank>*>(call.parameters)->image(call.item)},
          row{call.row},
          col{call.col} {}

    ISOGRID_INLINE Value operator()(int i) const { return image.at(row, col + i); }
  };
};

}  // namespace detail

/// Starts a chain whose values are in no memory: `function(i)`, `function(row, col)` and so on, with one
/// Index for each axis. The function may be called more than once for a position, and in any order.
template <int Rank, class F>
auto generate([[maybe_unused]] Extents<Rank> extents, [[maybe_unused]] F function) {
  constexpr bool fits =
      std::is_class_v<F> && detail::takes_indexes<const F>(std::make_integer_sequence<int, Rank>{});
  static_assert(fits, "isogrid: generate takes a functor whose const operator() has one Index for each axis");
  if constexpr (fits)
    return detail::start_chain(detail::Generate<F, Rank>{{}, {extents, std::move(function)}});
  else
    return detail::BrokenChain{};
}

template <detail::Integer I, class F>
auto generate(I length, F function) {
  return isogrid::generate(Extents{length}, std::move(function));
}

}  // namespace isogrid
