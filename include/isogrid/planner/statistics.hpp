#pragma once

#include "isogrid/planner/stored_images.hpp"

namespace isogrid::detail {

/// What a step needs to know of each whole image of its input. A pass of its own gathers that first, in
/// integers, whose sums have the same bits in any order. The step's definition starts with one of these.
struct Statistics {
  enum Kind { sum_of_gray, equalization, pillow_equalization, clahe };
  static constexpr int levels = 256;

  Kind kind = sum_of_gray;
  Size tiles{.width = 1, .height = 1};  ///< Each has a histogram and a table for each channel.
  float white = 0;                      ///< 0 for that of the type.
  double clip_limit = 0;

  // While the plan runs. All the counts come first, and then all the tables.
  std::byte* memory = nullptr;
  Items items{};
  int channels = 1;

  ISOGRID_HD Index tiles_of_item() const { return Index{tiles.width} * tiles.height; }
  ISOGRID_HD Index tables() const {
    return kind == sum_of_gray ? 0 : items.count * tiles_of_item() * channels;
  }
  ISOGRID_HD Index counts() const { return kind == sum_of_gray ? items.count : tables() * levels; }
  ISOGRID_HD Index bytes() const { return counts() * Index{sizeof(std::uint64_t)} + tables() * levels; }

  /// A single image may serve every item.
  ISOGRID_HD Index place_of(Index item) const { return items.count == 1 ? 0 : item - items.first; }

  /// The number of the first table of that tile.
  ISOGRID_HD Index table_of(Index item, Index tile) const {
    return (place_of(item) * tiles_of_item() + tile) * channels;
  }

  ISOGRID_HD std::uint64_t& sum(Index item) const { return histogram(0)[place_of(item)]; }
  ISOGRID_HD std::uint64_t* histogram(Index number) const {
    return reinterpret_cast<std::uint64_t*>(memory) + number * levels;
  }
  ISOGRID_HD std::uint8_t* table(Index number) const {
    return reinterpret_cast<std::uint8_t*>(histogram(0) + counts()) + number * levels;
  }

  /// As in OpenCV: unless the tiles divide both sides, the image is mirrored on at the end of both.
  ISOGRID_HD Size tile_size(Index rows, Index cols) const {
    const auto width = static_cast<int>(cols), height = static_cast<int>(rows);
    const int more = width % tiles.width != 0 || height % tiles.height != 0 ? 1 : 0;
    return {.width = width / tiles.width + more, .height = height / tiles.height + more};
  }

  ISOGRID_HD Rect box_of(int tile, Index rows, Index cols) const {
    const Size size = tile_size(rows, cols);
    return {.x = tile % tiles.width * size.width,
            .y = tile / tiles.width * size.height,
            .width = size.width,
            .height = size.height};
  }
};

}  // namespace isogrid::detail
