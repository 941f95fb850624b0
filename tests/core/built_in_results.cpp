// Prints a digest of what each built-in gives for values with NaNs and infinities among them.
// fast_math_test.py holds that it prints the same whatever math flags it is built with, so it has no float
// arithmetic of its own.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <isogrid/isogrid.hpp>
#include <random>
#include <string_view>
#include <vector>

namespace ig = isogrid;

namespace {

using Rgb = ig::Vec<float, 3>;
constexpr ig::Extents<2> extents{37, 531};
constexpr std::uint32_t nan_bits = 0x7fc00000, infinity_bits = 0x7f800000;

/// All NaNs count as equal.
void print(const char* name, const void* words, std::size_t bytes) {
  std::vector<std::uint32_t> bits(bytes / 4);
  std::memcpy(bits.data(), words, bits.size() * 4);
  for (std::uint32_t& word : bits)
    if ((word & 0x7fffffff) > infinity_bits) word = nan_bits;
  const std::string_view text{reinterpret_cast<const char*>(bits.data()), bits.size() * 4};
  std::printf("%s %zx\n", name, std::hash<std::string_view>{}(text));
}

/// Floats from 1 to 256 of both signs, and with `special` a few NaNs and infinities.
std::vector<std::uint32_t> draw_bits(std::size_t count, bool special) {
  std::mt19937 random{1};
  std::vector<std::uint32_t> bits(count);
  for (std::uint32_t& word : bits) {
    word = 0x3f800000 + (random() & 0x83ffffff);
    if (special && random() % 300 == 0) word = random() % 2 == 0 ? nan_bits : infinity_bits;
  }
  return bits;
}

template <class Element = void, ig::Chain Chain>
void print_values(const char* name, const Chain& chain) {
  using Stored = std::conditional_t<std::is_void_v<Element>, typename Chain::Value, Element>;
  const ig::Cpu exec;
  ig::Buffer<Stored, 2> output{exec, ig::extents_of<2>(chain)};
  ig::transform(exec, chain, ig::write(output.view()));
  print(name, output.view().data(), output.size() * sizeof(Stored));
}

template <class Exec>
void print_reductions(const Exec& exec, const std::vector<std::uint32_t>& bits) {
  ig::Buffer<float, 2> values{exec, extents};
  ig::copy(exec, ig::View<const float, 2>{static_cast<const void*>(bits.data()), extents}, values.view());
  const auto [sum, nan_sum, argmax, nan_argmin, nan_variance] =
      ig::reduce(exec, ig::read(values.view()), ig::sum, ig::nan_sum, ig::argmax, ig::nan_argmin,
                 ig::nan_variance)
          .get();
  const float floats[] = {sum, nan_sum, argmax.key, nan_argmin.key, nan_variance};
  print("reducers", floats, sizeof floats);
  std::printf("argmax %ld nan_argmin %ld\n", argmax.index, nan_argmin.index);
}

struct LeastOfBlock {
  ig::View<const float, 1> values;
  ig::View<float, 1> least;

  ISOGRID_HD void operator()(ig::Thread& t) const {
    const float result = ig::reduce(t.block(), values(t.block_idx().x * 64 + t.thread_idx().x), ig::min);
    if (t.thread_idx().x == 0) least(t.block_idx().x) = result;
  }
};

void print_collective(const std::vector<std::uint32_t>& bits) {
  float least[100];
  ig::launch(ig::Cpu{}, {.blocks = {100}, .threads = {64}},
             LeastOfBlock{{static_cast<const void*>(bits.data()), {6400}}, {least, {100}}});
  print("collective", least, sizeof least);
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): ending the program fails the test
  const std::vector<std::uint32_t> finite = draw_bits(3 * extents.count(), false);
  std::vector<std::uint32_t> bits = draw_bits(3 * extents.count(), true);
  const auto gray = ig::read(ig::View<const float, 2>{static_cast<const void*>(bits.data()), extents});
  const auto rgb = ig::read(ig::View<const Rgb, 2>{static_cast<const void*>(bits.data()), extents});

  print_values("arithmetic",
               gray | ig::add(1e6f) | ig::subtract(1e6f) | ig::divide(7) | ig::normalize(3, 11));
  print_values<std::int32_t>("casts", rgb | ig::gray | ig::clamp(-99, 99));
  print_values<ig::Half>("halves", gray | ig::quantize<std::int8_t>(3.3f) | ig::multiply(1e-6f));
  print_values("filters", gray | ig::median3x3 | ig::gaussian<3> | ig::sobel_magnitude);
  print_values("resize", gray | ig::resize({.width = 100, .height = 20}, ig::cubic_antialiased));
  print_values("warp", gray | ig::warp(ig::Perspective{{{1, 0.1f, 0}, {0, 1, 0}, {0, -0.25f, 1}}},
                                       {.width = 100, .height = 9}));
  print_collective(bits);

  for (const int nan_at : {-1, 7000}) {
    bits = finite;
    if (nan_at >= 0) bits[nan_at] = nan_bits;
    print_reductions(ig::Cpu{}, bits);
    print_reductions(ig::Emulator{}, bits);
  }
}
