// The stages of the steps whose Statistics a pass has gathered.
#include "isogrid/steps/points/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/simd/point.hpp"
#include "cpu/stages/stage.hpp"
#include "isogrid/chain/cpu_planes.hpp"

namespace isogrid::detail {
namespace {

template <class T>
class ContrastStage : public Stage {
 public:
  ContrastStage(const StageSite& site, const Contrasting& contrast)
      : Stage{site.format()}, site_{site}, contrast_{contrast}, input_{site.before().stage(site.either())} {
    format.packed = input_->format.packed;
  }

  void read(Index row, Index col, int count, Room room) override {
    const Planes input = strip_.read(*input_, row, col, count);
    const int values = count * format.channels_in_plane();
    for (int plane = 0; plane < format.planes(); ++plane) {
      const int done = has_table ? simd_.look_up(table_, 1, input[plane], values, room[plane]) : 0;
      if (done == values) continue;
      compute_plane(
          site_.set, room[plane] + done, values - done,
          [blend = blend_, from = input[plane] + done](int i) { return blend(value_at<T>(from, i)); });
    }
  }

 private:
  static constexpr bool has_table = std::same_as<T, std::uint8_t>;

  void start(Index item) override {
    follow(*input_, item);
    blend_ = contrast_.operation<T>(site_.node().statistics, item, rows * cols);
    if constexpr (has_table)
      compute_plane(site_.set, reinterpret_cast<std::byte*>(table_.planes[0]), Statistics::levels,
                    [blend = blend_](int level) { return blend(static_cast<T>(level)); });
  }

  StageSite site_;
  const Contrasting& contrast_;
  StagePtr input_;
  Strip strip_{input_->format};
  BlendWithMean blend_{};
  const PointRoutines& simd_ = point_routines(site_.set);
  BytePlanes table_{};
};

class EqualizingStage : public Stage {
 public:
  explicit EqualizingStage(const StageSite& site)
      : Stage{site.format()},
        statistics_{site.node().statistics},
        set_{site.set},
        input_{site.before().stage(Layout::planar)} {}

  void read(Index row, Index col, int count, Room room) override {
    const Planes input = strip_.read(*input_, row, col, count);
    const BlendOfTables tables{statistics_, item_, rows, cols};
    for (int c = 0; c < statistics_.channels; ++c) {
      if (statistics_.kind == Statistics::clahe)
        blend_tables(tables, c, static_cast<int>(row), static_cast<int>(col), count, input[c], room[c]);
      else
        look_up(tables.table(0, 0, c, statistics_.channels), input[c], count, room[c]);
    }
  }

 private:
  void start(Index item) override {
    item_ = item;
    follow(*input_, item);
  }

  void look_up(const std::uint8_t* table, const std::byte* from, int count, std::byte* to) {
    std::copy_n(table, Statistics::levels, table_.planes[0]);
    const int done = point_routines(set_).look_up(table_, 1, from, count, to);
    pick_values(reinterpret_cast<const std::byte*>(table), reinterpret_cast<const std::uint8_t*>(from) + done,
                count - done, 1, to + done);
  }

  /// The first column before `limit` that lies between other tiles than `col` does, or else `limit`.
  static int end_of_pair(const BlendOfTables& tables, int col, int limit) {
    const TilePair pair = tables.across(col);
    while (col + 1 < limit) {
      const int middle = std::midpoint(col, limit);
      const TilePair own = tables.across(middle);
      (own.first == pair.first && own.second == pair.second ? col : limit) = middle;
    }
    return limit;
  }

  /// Between the centers of two tiles, all values have the same four tables.
  void blend_tables(const BlendOfTables& tables, int c, int row, int col, int count, const std::byte* from,
                    std::byte* to) {
    const TilePair y = tables.down(row);
    const Planes entries = entries_.room(count);
    for (int first = 0, end = 0; first < count; first = end) {
      const TilePair x = tables.across(col + first);
      end = end_of_pair(tables, col + first, col + count) - col;
      for (int corner = 0; corner < 4; ++corner)
        look_up(tables.table(corner < 2 ? y.first : y.second, corner % 2 == 0 ? x.first : x.second, c,
                             statistics_.channels),
                from + first, end - first, entries[corner] + first);
    }
    compute_plane(set_, to, count, [=, four = PlaneAccess<Vec<std::uint8_t, 4>>{entries}](int i) {
      return BlendOfTables::blend(four(i), tables.across(col + i).weight, y.weight);
    });
  }

  const Statistics& statistics_;
  InstructionSet set_;
  Index item_ = 0;
  StagePtr input_;
  Strip strip_{input_->format}, entries_{Format{pixel_type_of<Vec<std::uint8_t, 4>>}};
  BytePlanes table_{};
};

}  // namespace

Recipe contrast_stage(const Contrasting& contrast) {
  return recipe_from([&contrast](const StageSite& site) {
    return with_channel(site.format().type, [&]<class T>(T) -> StagePtr {
      return std::make_unique<ContrastStage<T>>(site, contrast);
    });
  });
}

Recipe equalizing_stage() { return recipe_for<EqualizingStage>(); }

}  // namespace isogrid::detail
