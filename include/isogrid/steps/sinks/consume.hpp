#pragma once

#include "isogrid/chain/sink.hpp"
#include "isogrid/steps/sinks/consume_definition.hpp"

namespace isogrid {

namespace detail {

/// A sink that hands its strips to a compiled loop.
CpuSink loop_sink(const void* parameters, Loop loop);

struct ItemRowColAndValue;

template <class F>
struct Consume : SinkBase {
  using Takes = ItemRowColAndValue;
  template <class Value>
  static constexpr bool takes =
      std::is_class_v<F> && std::invocable<const F&, Index, Index, Index, const Value&> &&
      !narrows_any<F, bool, bool, bool, Value>();

  F function;

  template <class Value>
  Consuming<F> bind(Binding&, const Shape& shape) const {
    shape.require_uniform();
    return {function};
  }

  template <class Open>
  static CpuSink cpu_sink(const Consuming<F>& sink, const Open& loop) {
    loop.close();
    return loop_sink(&sink.function, consume_strip<typename Open::Value>);
  }

  template <class Value>
  static void consume_strip(InstructionSet set, const LoopCall& strip) {
    vectorized(set, [call = strip] {
      const PlaneReader<Value> values{call};
      const F& take = *static_cast<const F*>(call.parameters);
      for (int i = 0; i < call.count; ++i) take(Index{call.item}, Index{call.row}, call.col + i, values(i));
    });
  }
};

}  // namespace detail

/// A sink of your own: calls `function(item, row, col, value)` exactly once for each value, in any order and
/// from many threads. It must not write to what the chain reads.
template <class F>
detail::Consume<F> consume(const F& function) {
  return {{}, function};
}

}  // namespace isogrid
