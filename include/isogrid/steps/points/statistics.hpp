#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/points/statistics_definition.hpp"

namespace isogrid {

/// Whose `equalize` to follow. torchvision's is Pillow's.
enum class Equalization { opencv, pillow };

namespace detail {

Recipe contrast_stage(const Contrasting& contrast);
Recipe equalizing_stage();

/// Throws ValueError for a limit that is negative or not finite, or for too few or too many tiles.
Statistics statistics_for_clahe(double clip_limit, Size tiles);

constexpr StepTraits traits_with_statistics(const char* name, int cost) {
  return {.name = name,
          .footprint = Footprint::address,
          .cost = cost,
          .channels = ChannelUse::mixed,
          .needs_statistics = true};
}

/// What these steps have in common.
struct WithStatistics : Step {
  template <class Value>
  using Gives = Value;

  Statistics statistics;

  static Shape shape(const Shape& input) {
    input.require_int_sides("statistics");
    return input;
  }

  void declare(Node& node) const { node.statistics = statistics; }
};

template <class White>
struct Contrast : WithStatistics {
  static constexpr StepTraits traits = [] {
    StepTraits own = traits_with_statistics("adjust_contrast", 12);
    own.has_list = true;
    return own;
  }();
  using Takes = GrayOrRgbOf<TakenWithWhite<White>>;

  template <class Value>
  static constexpr bool takes =
      LevelsUpTo<Value, White> && (channels_of<Value> == 1 || channels_of<Value> == 3);

  PairedList<float> factors;
  bool one_factor;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): steps are called by their own types.
  Shape shape(const Shape& input) {
    return WithStatistics::shape(one_factor ? input : factors.pair_with(input, traits.name, "factors"));
  }

  Contrasting bind(Binding& binding) const {
    return {statistics, factors.bind(binding, "factors"), one_factor};
  }

  template <class Input>
  static Recipe cpu_stage(const Contrasting& contrast) {
    return contrast_stage(contrast);
  }
};

template <class White>
Contrast<White> contrast_by(std::vector<float> factors, White white, bool one_factor) {
  for (const float factor : factors) checked_factor(factor, "adjust_contrast");
  Statistics sum;
  if constexpr (std::same_as<White, float>) sum.white = white;
  return {{{}, sum}, {ItemList{std::move(factors)}}, one_factor};
}

/// Stands for a set of types in error messages.
struct UpToFourChannelsOfBytes;

template <bool InTiles>
struct Equalize : WithStatistics {
  static constexpr StepTraits traits =
      traits_with_statistics(InTiles ? "clahe" : "equalize", InTiles ? 40 : 6);
  using Takes = UpToFourChannelsOfBytes;

  template <class Value>
  static constexpr bool takes = std::same_as<ChannelOf<Value>, std::uint8_t> && channels_of<Value> <= 4;

  Equalizing<InTiles> bind(Binding&) const { return {statistics}; }

  template <class Input>
  static Recipe cpu_stage(const Equalizing<InTiles>&) {
    return equalizing_stage();
  }
};

struct MakeEqualize : StepMaker {
  Equalize<false> operator()(Equalization rule = Equalization::opencv) const {
    return {{{},
             {.kind = rule == Equalization::opencv ? Statistics::equalization
                                                   : Statistics::pillow_equalization}}};
  }
};

struct MakeClahe : StepMaker {
  Equalize<true> operator()(double clip_limit = 40, Size tiles = {.width = 8, .height = 8}) const {
    return {{{}, statistics_for_clahe(clip_limit, tiles)}};
  }
};

}  // namespace detail

/// Blends each image with the mean of its own gray, as torchvision does. See ops/levels.hpp for `white`.
template <detail::WhiteLevel White = detail::WhiteOfType>
auto adjust_contrast(float factor, White white = {}) {
  return detail::contrast_by({factor}, detail::checked_white(white), /*one_factor=*/true);
}

/// The same with a factor for each item.
template <std::same_as<std::vector<float>> Factors, detail::WhiteLevel White = detail::WhiteOfType>
auto adjust_contrast(const Factors& factors, White white = {}) {
  return detail::contrast_by(factors, detail::checked_white(white), /*one_factor=*/false);
}

/// Flattens the histogram of each channel of each image. May be called with an Equalization.
inline constexpr detail::MakeEqualize equalize{};

/// Contrast limited adaptive histogram equalization of each channel, as in OpenCV. May be called with a clip
/// limit, of which 0 is none, and then the number of tiles across and down.
inline constexpr detail::MakeClahe clahe{};

}  // namespace isogrid
