#include "isogrid/steps/points/statistics.hpp"

#include <cmath>

#include "core/text.hpp"

namespace isogrid::detail {

Statistics statistics_for_clahe(double clip_limit, Size tiles) {
  constexpr int most_tiles = 256;
  if (clip_limit < 0 || !std::isfinite(clip_limit))
    throw ValueError{text("clahe: a clip limit of ", clip_limit, "; give a positive one, or 0 for none")};
  if (min(tiles.width, tiles.height) < 1 || max(tiles.width, tiles.height) > most_tiles)
    throw ValueError{text("clahe: ", int{tiles.width}, " tiles across and ", int{tiles.height},
                          " down; give from 1 to ", most_tiles, " of each")};
  return {.kind = Statistics::clahe, .tiles = tiles, .clip_limit = clip_limit};
}

}  // namespace isogrid::detail
