#pragma once

#include "support/support.hpp"

namespace isogrid::test {

using Rgb = Vec<std::uint8_t, 3>;
using Rgbf = Vec<float, 3>;

/// A Pipeline runs on a GPU from any file, so these suites always have `Cuda`.
using AllExecutors = ::testing::Types<Cpu, Emulator, Cuda>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class
#define ISOGRID_PIPELINE_SUITE(Name)                \
  template <class Exec>                             \
  class Name : public ::isogrid::test::On<Exec> {}; \
  TYPED_TEST_SUITE(Name, ::isogrid::test::AllExecutors, ::isogrid::test::ExecutorName)
// NOLINTEND(bugprone-macro-parentheses)

/// A batch of noise, both on the host and where an executor reads it.
template <class T>
struct Images {
  Images(const Executor& exec, Extents<3> extents, unsigned seed = 1)
      : Images{exec, extents, noise<T>(extents.count(), seed)} {}
  Images(const Executor& exec, Extents<3> extents, std::vector<T> given)
      : values{std::move(given)}, on_host{values.data(), extents}, there{upload(exec, values, extents)} {}

  View<const T, 3> view() const { return there.view(); }

  std::vector<T> values;
  View<const T, 3> on_host;
  Buffer<T, 3> there;
};

/// Whether the chain gives the type and the bits that the compiled one gives on `Cpu`.
template <class Compiled>
::testing::AssertionResult gives_the_same(const Executor& exec, const PipelineChain& chain,
                                          const Compiled& compiled) {
  using Value = typename Compiled::Value;
  if (chain.type() != detail::pixel_type_of<Value>)
    return ::testing::AssertionFailure() << "it gives " << chain.channels() << " of " << chain.dtype();
  const Cpu cpu;
  Buffer<Value, 3> expected{cpu, extents_of<3>(compiled)}, actual{exec, extents_of<3>(chain)};
  transform(cpu, compiled, write(expected.view()));
  transform(exec, chain, write(actual.view()));
  return same_bits(download(exec, actual.view()), download(cpu, expected.view())) << '\n' << describe(chain);
}

template <class T, class Steps>
::testing::AssertionResult equals_compiled(const Executor& exec, const Images<T>& images,
                                           const Steps& steps) {
  return gives_the_same(exec, read(images.view()) | Pipeline{steps}, read(images.on_host) | steps);
}

}  // namespace isogrid::test
