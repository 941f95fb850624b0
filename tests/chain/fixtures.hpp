#pragma once

#include <cstdint>
#include <vector>

#include "chain/definition.hpp"
#include "chain/reference.hpp"
#include "support/support.hpp"

namespace isogrid::test {

using Bgr = Vec<std::uint8_t, 3>;
using Float3 = Vec<float, 3>;

/// Bytes before the first row and after each row. They need not be multiples of anything.
struct Layout {
  Index offset = 0, padding = 0;
};

/// An image in the executor's memory, with a known byte all around it.
template <class P>
class Placed {
 public:
  Placed(const Executor& exec, Extents<2> extents, Layout layout = {})
      : exec_{exec},
        bytes_{exec, {layout.offset + extents[0] * (extents[1] * Index{sizeof(P)} + layout.padding)}} {
    fill(exec, bytes_.view(), surrounding);
    view_ = {static_cast<void*>(bytes_.view().data() + layout.offset), extents,
             Pitch{extents[1] * Index{sizeof(P)} + layout.padding}, exec.space()};
  }

  Placed(const Executor& exec, const std::vector<P>& pixels, Extents<2> extents, Layout layout = {})
      : Placed{exec, extents, layout} {
    copy(exec, View{pixels.data(), extents}, view_);
    exec.sync();
  }

  View<P, 2> view() const { return view_; }

  /// Also fails the test if anything around the image has changed.
  std::vector<P> take() {
    std::vector<P> pixels = download(exec_, view_);
    fill(exec_, view_, detail::bit_cast<P>(detail::make_run<sizeof(P)>([](int) { return surrounding; })));
    EXPECT_TRUE(same_bits(download(exec_, bytes_.view()), std::vector(bytes_.size(), surrounding)));
    return pixels;
  }

 private:
  static constexpr std::uint8_t surrounding = 0xa5;

  Executor exec_;
  Buffer<std::uint8_t, 1> bytes_;
  View<P, 2> view_;
};

template <class Chain>
Extents<2> stacked_extents(const Chain& chain) {
  return {chain.shape().items() * chain.shape().rows(), chain.shape().cols()};
}

/// The chain's values, with the items of a batch one under another.
template <class Exec, class Chain>
std::vector<typename Chain::Value> run(const Exec& exec, const Chain& chain, Layout layout = {}) {
  Placed<typename Chain::Value> output{exec, stacked_extents(chain), layout};
  const detail::Shape& shape = chain.shape();
  const Extents extents{shape.items(), shape.rows(), shape.cols()};
  transform(exec, chain, write(View{output.view().data(), extents, output.view().pitch(), exec.space()}));
  return output.take();
}

/// The same values by the definition of each step, one pixel at a time on the host. Every tuned path of every
/// executor has to give these bits.
template <class Chain>
std::vector<typename Chain::Value> by_definition(const Chain& chain) {
  const Cpu host;
  detail::Binding binding{host, "by_definition"};
  const auto plan = definition_of(chain.steps(), binding);
  std::vector<typename Chain::Value> values;
  for (Index item = 0; item < chain.shape().items(); ++item)
    for (Index i = 0; i < chain.shape().rows() * chain.shape().cols(); ++i)
      values.push_back(plan.image(item).at(i / chain.shape().cols(), i % chain.shape().cols()));
  return values;
}

}  // namespace isogrid::test
