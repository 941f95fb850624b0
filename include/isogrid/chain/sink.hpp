#pragma once

#include "isogrid/chain/cpu_loop.hpp"
#include "isogrid/chain/sink_definition.hpp"

namespace isogrid::detail {

/// The base of every sink. It has
///
///   using Takes;  takes<Value>;
///   bind<Value>(Binding&, const Shape&)      checks, and gives its definition: see sink_definition.hpp
///   cpu_sink(definition, loop)               closes the chain's OpenLoop, and gives a recipe
struct SinkBase {};

template <class S>
concept Sink = std::derived_from<S, SinkBase>;

/// What is left of a sink after a mistake has been reported. `transform` takes it in silence.
struct BrokenSink {};

template <class S, class Value>
using BoundSink = decltype(std::declval<const S&>().template bind<Value>(std::declval<Binding&>(),
                                                                         std::declval<const Shape&>()));

using CpuSink = std::shared_ptr<const SinkRecipe>;

/// `find` says where the planes of an item lie. Packed pixels are one plane.
CpuSink memory_sink(PerItem<void, MemoryRows*> find, bool packed);

}  // namespace isogrid::detail
