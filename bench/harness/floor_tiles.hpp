#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

/// The floor's work. Both arrays are cut into the same number of tiles. A tile folds its input with
/// exclusive-or and fills its output from the fold, so that neither side can be optimised away.
struct Traffic {
  /// Both counts are multiples of this: a cache line for each quarter of an array.
  static constexpr std::size_t granule_words = 64;
  /// Keeps a written word from looking spoiled.
  static constexpr std::uint32_t fill_mask = 0x3FFFFFFF;

  const std::uint32_t* input;
  std::size_t input_words;
  std::uint32_t* output;
  std::size_t output_words;
  /// If not null, takes in the fold of every tile, as proof that all the input was read.
  std::uint32_t* checksum;
  /// Whether the CPU's stores go around its caches.
  bool non_temporal = true;
};

struct Tiles {
  std::size_t count, input_words, output_words;

  /// Tiles that are at most `longest` words on either side; `longest` is a multiple of the granule.
  Tiles(const Traffic& traffic, std::size_t longest)
      : count(
            divide_up(traffic.input_words > traffic.output_words ? traffic.input_words : traffic.output_words,
                      longest)),
        input_words(share_of(traffic.input_words)),
        output_words(share_of(traffic.output_words)) {}

 private:
  static std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
  std::size_t share_of(std::size_t words) const {
    return divide_up(words, count * Traffic::granule_words) * Traffic::granule_words;
  }
};

void move_on_cpu(const Traffic& traffic);
void move_on_gpu(const Traffic& traffic);

}  // namespace bench
