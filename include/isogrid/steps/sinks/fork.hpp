#pragma once

#include "isogrid/chain/sink.hpp"
#include "isogrid/steps/sinks/fork_definition.hpp"

namespace isogrid {

namespace detail {

/// The nodes of a chain that starts with the values that reach a fork.
Nodes branch_from(const Nodes& trunk);

CpuSink fork_sink(CpuProgram first, CpuProgram second);

template <class First, class Second>
struct Fork : SinkBase {
  using Takes = Tuple<typename First::Takes, typename Second::Takes>;
  template <class Value>
  static constexpr bool takes = First::template takes<Value> && Second::template takes<Value>;

  First first;
  Second second;

  template <class Value>
  auto bind(Binding& binding, const Shape& shape) const {
    return Forking<BoundSink<First, Value>, BoundSink<Second, Value>>{
        first.template bind<Value>(binding, shape), second.template bind<Value>(binding, shape)};
  }

  template <class Definition, class Loop>
  static CpuSink cpu_sink(const Definition& sink, const Loop& loop) {
    using Branch = OpenLoop<PlaneReader<typename Loop::Value>>;
    loop.close();
    CpuProgram one{branch_from(loop.nodes), {}}, other = one;
    one.sink = First::cpu_sink(sink.first, Branch{one.nodes, 1});
    other.sink = Second::cpu_sink(sink.second, Branch{other.nodes, 1});
    return fork_sink(std::move(one), std::move(other));
  }
};

template <class Op, class Next>
struct Through : SinkBase {
  using Takes = typename detail::Takes<Op>::Type;
  template <class Value>
  static constexpr bool takes =
      requires { requires Operation<Op, Value> && Next::template takes<ResultOf<Op, Value>>; };

  Op op;
  Next next;

  template <class Value>
  auto bind(Binding& binding, const Shape& shape) const {
    using Result = ResultOf<Op, Value>;
    return Passing<Op, BoundSink<Next, Result>>{{op}, next.template bind<Result>(binding, shape)};
  }

  template <class Definition, class Loop>
  static CpuSink cpu_sink(const Definition& sink, const Loop& loop) {
    return Next::cpu_sink(sink.next, loop.then_added(sink.step));
  }
};

}  // namespace detail

/// The sink that hands each value, computed once, to all of these.
template <detail::Sink First, detail::Sink Second, detail::Sink... Rest>
auto to_all(const First& first, const Second& second, const Rest&... rest) {
  const detail::Fork<First, Second> both{{}, first, second};
  if constexpr (sizeof...(Rest) == 0)
    return both;
  else
    return isogrid::to_all(both, rest...);
}

/// The sink that applies a point operation first: a branch of its own for one sink of `to_all`.
template <class Op, detail::Sink Next>
detail::Through<Op, Next> through(const Op& op, const Next& sink) {
  return {{}, op, sink};
}

}  // namespace isogrid
