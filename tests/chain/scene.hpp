#pragma once

#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {

/// Draws the inputs and parameters of a chain from a seed, and owns the memory that they are in.
class Scene {
 public:
  Scene(const Executor& exec, unsigned seed) : exec_{exec}, seed_{static_cast<int>(seed)}, random_{seed} {}

  int seed() const { return seed_; }
  /// From 1.
  int up_to(int most) { return 1 + static_cast<int>(random_() % most); }

  /// One in four is longer than a strip.
  Size size() { return {.width = up_to(up_to(4) == 1 ? 1200 : 70), .height = up_to(14)}; }
  static Size halved(Size size) { return {.width = (size.width + 1) / 2, .height = (size.height + 1) / 2}; }
  Rect box() { return {.x = up_to(30) - 15, .y = up_to(8) - 4, .width = size().width, .height = up_to(14)}; }
  Layout layout() { return up_to(3) == 1 ? Layout{} : Layout{up_to(16), up_to(16) - 1}; }
  Border border() { return static_cast<Border>(up_to(4) - 1); }
  YuvEncoding encoding() {
    return {static_cast<YuvMatrix>(up_to(3) - 1), static_cast<YuvRange>(up_to(2) - 1)};
  }

  Affine affine() {
    const auto around_zero = [&](float reach) {
      return reach * static_cast<float>(up_to(2001) - 1001) / 1000;
    };
    return {{{around_zero(0.5f), around_zero(2), 40 + around_zero(40)},
             {around_zero(0.2f), around_zero(2), 20 + around_zero(20)}}};
  }

  template <class P>
  View<const P, 2> image(Size size) {
    const Extents extents{size.height, size.width};
    const auto pixels = noise<P>(extents.count(), random_());
    return keep(Placed<P>{exec_, pixels, extents, layout()}).view();
  }

  template <class Frame, class Sample>
  Frame semi_planar() {
    const Size luma = size();
    return {image<Sample>(luma), image<Vec<Sample, 2>>(halved(luma)), encoding()};
  }

  template <class T>
  View<const T, 1> list(const std::vector<T>& entries) {
    return keep(upload(exec_, entries)).view();
  }

 private:
  template <class Owner>
  Owner& keep(Owner owner) {
    const auto kept = std::make_shared<Owner>(std::move(owner));
    owners_.push_back(kept);
    return *kept;
  }

  Executor exec_;
  int seed_;
  std::mt19937 random_;
  std::vector<std::shared_ptr<void>> owners_;
};

/// `make(scene)` builds a chain on random inputs. The same seed gives the same chain on the executor and the
/// host.
template <class Exec, class Make>
void expect_definition(const Exec& exec, const Make& make) {
  for (unsigned seed = 1; seed <= 24; ++seed) {
    Scene there{exec, seed}, here{Cpu{}, seed};
    const auto chain = make(there);
    ASSERT_TRUE(same_bits(run(exec, chain, there.layout()), by_definition(make(here)))) << "seed " << seed;
  }
}

}  // namespace isogrid::test
