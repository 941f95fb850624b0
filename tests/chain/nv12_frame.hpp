#pragma once

#include <cstdint>
#include <vector>

#include "chain/fixtures.hpp"

namespace isogrid::test {

/// The planes for `write_nv12` to fill.
class Nv12Frame {
 public:
  Nv12Frame(const Executor& exec, Extents<2> extents, Layout of_luma = {}, Layout of_chroma = {})
      : luma_{exec, extents, of_luma},
        chroma_{exec, {(extents[0] + 1) / 2, (extents[1] + 1) / 2}, of_chroma} {}

  auto sink(YuvEncoding encoding = {}) const { return write_nv12(luma_.view(), chroma_.view(), encoding); }

  /// All of the luma, and then U and V in turn.
  std::vector<std::uint8_t> take() {
    std::vector<std::uint8_t> bytes = luma_.take();
    for (const auto [u, v] : chroma_.take()) bytes.insert(bytes.end(), {u, v});
    return bytes;
  }

 private:
  Placed<std::uint8_t> luma_;
  Placed<Vec<std::uint8_t, 2>> chroma_;
};

/// The bits that `take` must give on every executor.
inline std::vector<std::uint8_t> encode_by_definition(const std::vector<Float3>& pixels, Extents<2> extents,
                                                      YuvEncoding encoding) {
  const detail::RgbToYuv to_yuv{encoding};
  const auto at = [&](Index row, Index col) {
    return detail::RgbToYuv::levels(pixels[min(row, extents[0] - 1) * extents[1] + min(col, extents[1] - 1)]);
  };
  std::vector<std::uint8_t> bytes(extents.count());
  for (Index i = 0; i < extents.count(); ++i)
    bytes[i] = saturate_cast<std::uint8_t>(to_yuv.luma(at(i / extents[1], i % extents[1])));
  for (Index row = 0; row < extents[0]; row += 2)
    for (Index col = 0; col < extents[1]; col += 2) {
      const auto [u, v] = saturate_cast<std::uint8_t>(
          to_yuv.chroma(at(row, col), at(row, col + 1), at(row + 1, col), at(row + 1, col + 1)));
      bytes.insert(bytes.end(), {u, v});
    }
  return bytes;
}

}  // namespace isogrid::test
