#pragma once

#include "chain/fixtures.hpp"

namespace isogrid::test {

/// Frames of those rows and columns, on the host and where an executor reads them.
template <class P>
class Frames {
 public:
  Frames(const Executor& exec, std::initializer_list<Extents<2>> sizes) {
    for (const Extents<2>& size : sizes) {
      const std::vector<P>& pixels = pixels_.emplace_back(noise<P>(size.count(), pixels_.size() + 1));
      on_host.emplace_back(pixels.data(), size);
      there.push_back(buffers_.emplace_back(upload(exec, pixels, size)).view());
    }
  }

  std::vector<View<const P, 2>> on_host, there;

 private:
  std::vector<std::vector<P>> pixels_;
  std::vector<Buffer<P, 2>> buffers_;
};

template <class Exec, class P, class Steps>
::testing::AssertionResult is_as_defined(const Exec& exec, const Frames<P>& frames, const Steps& steps) {
  return same_bits(run(exec, read(frames.there) | steps), by_definition(read(frames.on_host) | steps));
}

}  // namespace isogrid::test
