#pragma once

#include <memory>
#include <utility>

#include "isogrid/chain/cpu_planes.hpp"
#include "isogrid/chain/step.hpp"
#include "isogrid/chain/stream_planes.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/ops/convert.hpp"

// Point operations in a row become one loop, with users' code inlined. These loops are the only part of a
// chain that is compiled for each chain on the CPU.
namespace isogrid::detail {

/// A copy stays in registers, but a table, or whatever an operation owns, is not worth copying for each
/// strip.
template <class Op>
using InLoop = std::conditional_t<std::is_trivially_copyable_v<Op> && sizeof(Op) <= 256, Op, const Op&>;

template <class Op, class Value>
ISOGRID_INLINE auto call_in_loop(const Op& op, const Value& value,
                                 [[maybe_unused]] const Position& position) {
  if constexpr (Positional<Op>)
    return op(value, position);
  else
    return op(value);
}

/// The positions of a strip's values.
struct StripPositions {
  Position first;

  ISOGRID_INLINE explicit StripPositions(const LoopCall& call)
      : first{call.item, static_cast<int>(call.row), static_cast<int>(call.col)} {}

  // Unsigned, because a chain that uses no position may have columns past the range of int.
  ISOGRID_INLINE Position operator[](int i) const {
    return {first.item, first.row, static_cast<int>(static_cast<unsigned>(first.col) + i)};
  }
};

struct NoOperations {
  static constexpr int count = 0;
  static constexpr StepTraits first{.name = ""};
  static constexpr bool by_channel = true, built_in = true;

  template <class Value>
  using Gives = Value;

  struct Function {
    template <class Value>
    ISOGRID_INLINE const Value& operator()(const Value& value, const Position&) const {
      return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used in the same expression
    }
  };

  static Function for_item(Index) { return {}; }
};

/// `Definition` is that of the step `Point`.
template <class Earlier, class Definition, class Point>
struct Operations {
  using Op = typename Definition::Operation;
  static constexpr int count = Earlier::count + 1;
  static constexpr StepTraits first = Earlier::count > 0 ? Earlier::first : Point::traits;
  static constexpr bool by_channel = Earlier::by_channel && Point::traits.channels == ChannelUse::alike;
  static constexpr bool built_in = Earlier::built_in && Point::traits.built_in;

  template <class Value>
  using Gives = ResultOf<Op, typename Earlier::template Gives<Value>>;

  struct Function {
    typename Earlier::Function earlier;
    InLoop<Op> op;

    template <class Value>
    ISOGRID_INLINE auto operator()(const Value& value, const Position& position) const {
      return call_in_loop(op, earlier(value, position), position);
    }
  };

  Earlier earlier;
  const Definition* last;

  ISOGRID_INLINE Function for_item(Index item) const {
    return {earlier.for_item(item), last->operation(item)};
  }
};

/// `Input` is one of the readers of cpu_planes.hpp.
template <class Input, class Ops>
struct PointValues {
  using Value = typename Ops::template Gives<typename Input::Value>;

  Input input;
  typename Ops::Function function;
  StripPositions positions;

  ISOGRID_INLINE explicit PointValues(const LoopCall& call)
      : input{call},
        function{static_cast<const Ops*>(call.parameters)->for_item(call.item)},
        positions{call} {}

  ISOGRID_INLINE Value operator()(int i) const { return function(input(i), positions[i]); }
};

/// Stores `Values{call}(i)` for each i of the call.
template <class Values>
void run_loop_of(InstructionSet set, const LoopCall& call) {
  vectorized(set, [&call] {
    const Values values{call};
    const PlaneWriter<typename Values::Value> output{call.output};
    const int count = call.count;
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) output.put(i, values(i));
  });
}

/// The stage of one operation on values of that type, with no other in its loop.
template <class Value, class Definition>
Recipe operation_stage(const Definition& definition) {
  using Ops = Operations<NoOperations, Definition, Map<typename Definition::Operation>>;
  using Read = std::conditional_t<Ops::by_channel, ChannelOf<Value>, Value>;
  return point_stage({std::make_shared<Ops>(Ops{{}, &definition}),
                      run_loop_of<PointValues<PlaneReader<Read>, Ops>>, nullptr, Ops::by_channel, false});
}

/// The definition of a cast that the CPU's back end adds by itself.
template <class To>
inline constexpr Applying<Cast<To>> added_cast{};

/// The steps so far as stages, but for the point operations at their end: more may yet join those.
template <class Input, class Ops = NoOperations>
struct OpenLoop {
  using Value = typename Ops::template Gives<typename Input::Value>;

  Nodes& nodes;
  std::size_t next;  ///< The node of the step that comes next.
  Ops ops{};

  /// Adds the step of the next node.
  template <class Point, class Definition>
  auto then(const Definition& definition) const {
    if constexpr (takes<Point>()) {
      if constexpr (Ops::count > 0) nodes[next - 1].ends_loop = false;
      return OpenLoop<Input, Operations<Ops, Definition, Point>>{nodes, next + 1, {ops, &definition}};
    } else {
      const std::size_t after = close();
      return OpenLoop<PlaneReader<Value>>{nodes, after}.template then<Point>(definition);
    }
  }

  /// Adds an operation that has no node yet.
  template <class Op>
  auto then_added(const Applying<Op>& definition) const {
    add_node(nodes, next, {traits_of<Op>, pixel_type_of<ResultOf<Op, Value>>});
    return then<Map<Op>>(definition);
  }

  /// The same values with channels of that type.
  template <class To>
  auto as() const {
    if constexpr (std::same_as<ChannelOf<Value>, To>)
      return *this;
    else
      return then_added(added_cast<To>);
  }

  /// Gives the last node its stage. Returns the place of the node after it.
  std::size_t close() const {
    using Read = typename Input::Value;
    if constexpr (Ops::count == 0 && !Input::is_join) {
      return next;
    } else if constexpr (Ops::count == 1 && Ops::first.role == Role::cast && TunedChannel<ChannelOf<Read>> &&
                         TunedChannel<ChannelOf<Value>>) {
      nodes[next - 1].stage = cast_stage();
      return next;
    } else if constexpr (Ops::count == 1 && Ops::first.role == Role::gray && !Input::blends &&
                         TunedChannel<ChannelOf<Read>>) {
      nodes[next - 1].stage = gray_stage();
      return next;
    } else {
      if constexpr (Ops::count == 0) add_node(nodes, next, {{.name = "pack"}, pixel_type_of<Value>});
      const std::size_t last = Ops::count == 0 ? next : next - 1;
      nodes[last].stage = point_stage(loop());
      return last + 1;
    }
  }

 private:
  template <class Point>
  static constexpr bool takes() {
    // Under relaxed math, g++ inlines users' code only into a loop that has no arithmetic of the library's.
    if (ISOGRID_RELAXED_MATH != 0 && (Ops::count > 0 || Input::blends) &&
        Ops::built_in != Point::traits.built_in)
      return false;
    return Ops::count == 0 ? !(Input::blends && Point::traits.role == Role::per_item)
                           : shares_loop(Ops::first, Point::traits);
  }

  PointLoop loop() const {
    constexpr bool by_channel = Ops::by_channel && Pixel<typename Input::Value> && Pixel<Value> &&
                                channels_of<Value> == channels_of<typename Input::Value>;
    using Values = PointValues<std::conditional_t<by_channel, typename Input::OfChannel, Input>, Ops>;
    PointLoop made{std::make_shared<Ops>(ops), run_loop_of<Values>, nullptr, by_channel, Input::blends};
    if constexpr (Input::blends && Pixel<Value> && sizeof(ChannelOf<Value>) == 4)
      made.streaming_loop = stream_planes<Values>;
    return made;
  }
};

}  // namespace isogrid::detail
