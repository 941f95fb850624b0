// What patterns other than `transform` get from the stages and the SIMD routines.
#include "cpu/simd/sum.hpp"
#include "cpu/stages/stage.hpp"
#include "isogrid/patterns/cpu/passes.hpp"

namespace isogrid::detail {

namespace {

StagePtr last_stage(const CpuValues& values, Layout layout) {
  StagePtr stage = StageSite{&values.chain, values.chain.size() - 1, values.set}.stage(layout);
  return values.band.rows > 0 ? in_bands(std::move(stage), values.band) : std::move(stage);
}

}  // namespace

StripReader::StripReader(const CpuValues& values)
    : values_{values}, stage_{last_stage(values, Layout::planar)} {}

StripReader::~StripReader() = default;

Extents<2> StripReader::extents(Index item) {
  stage_->open(item);
  return {stage_->rows, stage_->cols};
}

std::optional<MemoryRows> StripReader::in_memory(Index item) {
  stage_->open(item);
  return stage_->in_memory();
}

void StripReader::read(Index item, Index row, Index col, int count, std::byte** planes) {
  stage_->open(item);
  stage_->read(row, col, count, planes);
}

void StripReader::add_moments(const ItemArea& area, std::uint64_t* sums, std::uint64_t* squares) {
  if (!packed_) packed_ = last_stage(values_, Layout::packed);
  packed_->open(area.item);
  const PixelFormat pixel = packed_->format.pixel();
  LaneSums lanes{};
  int added = 0;
  const auto empty_lanes = [&] {
    for (int first = 0; first < LaneSums::period; first += pixel.channels)
      for (int c = 0; c < pixel.channels; ++c) {
        sums[c] += lanes.sums[first + c];
        squares[c] += lanes.low_squares[first + c] + (std::uint64_t{lanes.high_squares[first + c]} << 16);
      }
    lanes = {};
    added = 0;
  };
  constexpr Index longest_strip = 4096;
  Strip strip{packed_->format};
  for (Index col = area.left; col < area.right; col += longest_strip)
    for (Index row = area.top; row < area.bottom; ++row) {
      const auto count = static_cast<int>(min(area.right - col, longest_strip));
      if (added + count * pixel.channels > LaneSums::capacity) empty_lanes();
      added += count * pixel.channels;
      sum_routines(values_.set)
          .add_moments(strip.read(*packed_, row, col, count)[0], pixel.channel_bytes, count * pixel.channels,
                       lanes);
    }
  empty_lanes();
}

float sum_subtree(InstructionSet set, const std::byte* floats, int count) {
  static const int lead = prefetch_lead_of_sums();
  return sum_routines(set).sum(floats, count, lead);
}

MeanAndSquares spread_subtree(InstructionSet set, const std::byte* floats, int count) {
  return sum_routines(set).spread(floats, count);
}

}  // namespace isogrid::detail
