#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/chain/map_definition.hpp"
#include "isogrid/ops/adjust.hpp"
#include "isogrid/planner/statistics.hpp"

// The steps that depend on statistics of a whole image: contrast, equalization and CLAHE.
namespace isogrid::detail {

/// A gray level of floats is summed in so many parts of white.
inline constexpr float parts_of_white = 0x1p22f;

/// What a pixel adds to `Statistics::sum`. Of floats, NaNs count as 0, and others as within 256 whites of
/// that.
template <Pixel P>
ISOGRID_HD ISOGRID_INLINE int gray_to_sum(const P& pixel, [[maybe_unused]] float parts_per_level) {
  const float level = torchvision_gray(pixel);
  if constexpr (std::integral<ChannelOf<P>>)
    return static_cast<int>(level);
  else
    return static_cast<int>(
        isogrid::rint(clamp(unfused_product(select(is_nan(level), 0.0f, level), parts_per_level),
                            -256 * parts_of_white, 256 * parts_of_white)));
}

ISOGRID_HD ISOGRID_INLINE float parts_per_level(const Statistics& statistics) {
  return rounded_quotient(parts_of_white, statistics.white);
}

struct BlendWithMean {
  float factor, mean, white;

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    return make_pixel<P>([&](int c) { return blended(channel(pixel, c), mean, factor, white); });
  }
};

template <>
inline constexpr bool is_made_for_image<BlendWithMean> = true;

/// A kernel's scheme looks through a Mapped to the steps before it. It must not look through this.
template <class Input, class Op>
struct Adjusted {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::address);
  static constexpr Offers offers = Offers::runs;

  Mapped<Input, Op> image;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return image.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return image.cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const { return image.at(row, col); }
  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const { return image.has_runs(area); }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    return image.template run<N>(row, col);
  }
};

struct Contrasting {
  Statistics statistics;
  BoundPairs<float> factors;
  bool one_factor;

  /// `found` are the statistics that the plan has placed.
  template <class T>
  ISOGRID_HD ISOGRID_INLINE BlendWithMean operation(const Statistics& found, Index item, Index pixels) const {
    const auto sum = static_cast<float>(static_cast<std::int64_t>(found.sum(item)));
    const float mean = rounded_quotient(sum, static_cast<float>(pixels));
    return {factors.entries[one_factor ? 0 : item],
            std::integral<T> ? mean : unfused_product(mean, unfused_product(found.white, 1 / parts_of_white)),
            found.white > 0 ? white_of<T>(found.white) : white_of<T>(WhiteOfType{})};
  }

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    using Input = decltype(before.image(item));
    const Input input = before.image(factors.input_item(item));
    return Adjusted<Input, BlendWithMean>{
        {input, operation<ChannelOf<typename Input::Value>>(statistics, item, input.rows() * input.cols())}};
  }
};

/// Turns each histogram into a table of 256 bytes.
class TableMaker {
  static constexpr int levels = Statistics::levels;

 public:
  ISOGRID_HD TableMaker(const Statistics& statistics, Index number)
      : counts_{statistics.histogram(number)}, table_{statistics.table(number)} {
    for (int level = 0; level < levels; ++level) {
      total_ += counts_[level];
      if (counts_[level] == 0) continue;
      last_ = counts_[level];
      if (first_ == 0) first_ = last_;
    }
  }

  ISOGRID_HD void make(const Statistics& statistics) const {
    if (statistics.kind == Statistics::clahe)
      limit_contrast(statistics.clip_limit);
    else if (statistics.kind == Statistics::equalization ? total_ == first_ : total_ - last_ < levels - 1)
      for (int level = 0; level < levels; ++level) table_[level] = static_cast<std::uint8_t>(level);
    else if (statistics.kind == Statistics::equalization)
      equalize();
    else
      equalize_as_pillow();
  }

 private:
  ISOGRID_HD static std::uint8_t scaled(std::uint64_t count, std::uint64_t of) {
    return saturate_cast<std::uint8_t>(
        unfused_product(static_cast<float>(count), rounded_quotient(255.0f, static_cast<float>(of))));
  }

  ISOGRID_HD void equalize() const {
    std::uint64_t through = 0;
    for (int level = 0; level < levels; ++level) {
      through += counts_[level];
      table_[level] = scaled(max(through, first_) - first_, total_ - first_);
    }
  }

  ISOGRID_HD void equalize_as_pillow() const {
    const std::uint64_t step = (total_ - last_) / (levels - 1);
    std::uint64_t before = step / 2, result = 0;
    for (int level = 0; level < levels; before += counts_[level++]) {
      while (result < levels - 1 && before >= (result + 1) * step) ++result;
      table_[level] = static_cast<std::uint8_t>(result);
    }
  }

  /// What is over the limit is dealt out evenly, and the remainder at even steps from level 0 on.
  ISOGRID_HD void limit_contrast(double clip_limit) const {
    const double allowed =
        min(unfused_product(clip_limit, static_cast<double>(total_)) / levels, static_cast<double>(total_));
    const std::uint64_t most =
        clip_limit > 0 ? max(static_cast<std::uint64_t>(allowed), std::uint64_t{1}) : total_;
    std::uint64_t excess = 0, through = 0;
    for (int level = 0; level < levels; ++level) excess += counts_[level] - min(counts_[level], most);
    const int remainder = static_cast<int>(excess % levels), step = levels / max(remainder, 1);
    for (int level = 0, next = 0; level < levels; ++level) {
      const bool gets_one = level == next && next < remainder * step;
      if (gets_one) next += step;
      through += min(counts_[level], most) + excess / levels + (gets_one ? 1 : 0);
      table_[level] = scaled(through, total_);
    }
  }

  const std::uint64_t* counts_;
  std::uint8_t* table_;
  std::uint64_t total_ = 0, first_ = 0,
                last_ = 0;  ///< The two are the counts of the outermost levels that occur.
};

struct TableForEachChannel {
  const std::uint8_t* tables;

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    return make_pixel<P>([&](int c) { return tables[c * Statistics::levels + channel(pixel, c)]; });
  }
};

template <>
inline constexpr bool is_made_for_image<TableForEachChannel> = true;

/// The two tiles whose centers lie around a row or a column, and the weight of the second.
struct TilePair {
  int first, second;
  float weight;

  ISOGRID_HD ISOGRID_INLINE TilePair(int position, float per_pixel, int tiles) {
    const float place = unfused_difference(unfused_product(static_cast<float>(position), per_pixel), 0.5f);
    const auto whole = static_cast<int>(floor(place));
    first = clamp(whole, 0, tiles - 1);
    second = min(whole + 1, tiles - 1);
    weight = place - floor(place);
  }
};

/// Blends what the tables of the four nearest tiles make of a value.
struct BlendOfTables {
  static constexpr StepTraits traits{.name = "clahe", .uses_position = true};

  const std::uint8_t* tables;
  Size tiles;
  float per_row, per_col;

  ISOGRID_HD ISOGRID_INLINE BlendOfTables(const Statistics& statistics, Index item, Index rows, Index cols)
      : tables{statistics.table(statistics.table_of(item, 0))},
        tiles{statistics.tiles},
        per_row{rounded_quotient(1.0f, static_cast<float>(statistics.tile_size(rows, cols).height))},
        per_col{rounded_quotient(1.0f, static_cast<float>(statistics.tile_size(rows, cols).width))} {}

  ISOGRID_HD ISOGRID_INLINE TilePair down(int row) const { return {row, per_row, tiles.height}; }
  ISOGRID_HD ISOGRID_INLINE TilePair across(int col) const { return {col, per_col, tiles.width}; }

  ISOGRID_HD ISOGRID_INLINE const std::uint8_t* table(int y, int x, int c, int channels) const {
    return tables + Index{(y * tiles.width + x) * channels + c} * Statistics::levels;
  }

  /// Of the four entries, row by row.
  ISOGRID_HD ISOGRID_INLINE static std::uint8_t blend(const Vec<float, 4>& entries, float right, float down) {
    return saturate_cast<std::uint8_t>(
        lerp(lerp(entries[0], entries[1], right), lerp(entries[2], entries[3], right), down));
  }

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel, const Position& position) const {
    const TilePair y = down(position.row), x = across(position.col);
    return make_pixel<P>([&](int c) {
      const auto entry = [&](int corner) {
        return static_cast<float>(table(corner < 2 ? y.first : y.second, corner % 2 == 0 ? x.first : x.second,
                                        c, channels_of<P>)[channel(pixel, c)]);
      };
      return blend(make_pixel<Vec<float, 4>>(entry), x.weight, y.weight);
    });
  }
};

template <>
inline constexpr bool is_made_for_image<BlendOfTables> = true;

template <bool InTiles>
struct Equalizing {
  Statistics statistics;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    using Input = decltype(before.image(item));
    const Input input = before.image(item);
    if constexpr (InTiles)
      return Adjusted<Input, BlendOfTables>{{input, {statistics, item, input.rows(), input.cols()}}};
    else
      return Adjusted<Input, TableForEachChannel>{{input, {statistics.table(statistics.table_of(item, 0))}}};
  }
};

}  // namespace isogrid::detail
