#include "isogrid/patterns/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/text.hpp"
#include "cpu/simd/byte_counts.hpp"
#include "cpu/stages/stage.hpp"
#include "patterns/checks.hpp"
#include "planner/storage.hpp"

namespace isogrid::detail {

namespace {

constexpr Index most_bins = 1 << 24;

ValueRange range_of_type(const PixelType& type) {
  const bool is_signed = type.kind == ChannelType::signed_integer;
  if (type.kind == ChannelType::boolean) return {0, 2};
  if (type.channel_bytes > 2 || (!is_signed && type.kind != ChannelType::unsigned_integer))
    throw ValueError{"histogram: only integers of up to 16 bits have a range of their own; give one"};
  const double values = 1 << (8 * type.channel_bytes);
  return is_signed ? ValueRange{-values / 2, values / 2} : ValueRange{0, values};
}

Bins bins_of(Index count, ValueRange range) {
  if (count < 1 || count > most_bins)
    throw ShapeError{text("histogram: ", count, " bins; give from 1 to ", most_bins)};
  const double span = range.high - range.low, width = span / static_cast<double>(count);
  // An edge must not round to the one before it.
  const double furthest = std::max(std::abs(range.low), std::abs(range.high));
  if (!std::isfinite(span) || !std::isfinite(1 / width) || furthest + width / 4 <= furthest)
    throw ValueError{text("histogram: there are no ", count, " bins from ", range.low, " to ", range.high,
                          "; give a wider, finite range")};
  return {static_cast<int>(count), range.low, range.high, width, static_cast<double>(count) / span};
}

/// The most values that an image is known to have.
Index largest_image(const Shape& shape) {
  if (shape.uniform()) return shape.rows() * shape.cols();
  const Size size = shape.largest().value_or(Size{.width = 256, .height = 256});
  return Index{size.width} * size.height;
}

/// Counts on one thread, and adds to the view whenever it turns to another item or could overflow.
class ThreadCounts {
 public:
  ThreadCounts(const CountIntoBins& pattern, const CpuValues& values, const SlotCounter& counter)
      : pattern_{pattern}, values_{values}, counter_{counter}, table_(channel_size_ * type_.channels) {}

  Extents<2> extents(Index item) { return reader_.extents(item); }

  void count(ItemRow line, Index col, int length) {
    if ((pattern_.counts.item_stride > 0 && line.item != item_) || counted_ > std::numeric_limits<int>::max())
      flush();
    item_ = line.item;
    counted_ += length;
    std::byte** const planes = strip_.room(length);
    reader_.read(line.item, line.row, col, length, planes);
    const auto* const kept =
        type_.masked ? reinterpret_cast<const std::uint8_t*>(planes[type_.channels]) : nullptr;
    if (has_byte_routines_ && length >= 32) {
      byte_counts_.resize(type_.channels);
      for (int c = 0; c < type_.channels; ++c) byte_routines_.count(planes[c], length, byte_counts_[c]);
      return;
    }
    for (int c = 0; c < type_.channels; ++c)
      counter_.count(values_.set, planes[c], kept, length, pattern_.bins, &table_[c * channel_size_]);
  }

  int longest_strip() const { return has_byte_routines_ ? ByteCounts::longest : strip_length; }

  void flush() {
    for (auto slot = table_.begin(); ByteCounts& channel : byte_counts_) {
      byte_routines_.add_up(channel);
      for (std::uint32_t& total : channel.totals)
        *std::exchange(slot, slot + SlotCounter::copies) += std::exchange(total, 0);
    }
    for (auto next = table_.begin(); counted_ > 0 && next != table_.end(); next += SlotCounter::copies) {
      std::uint32_t total = 0;
      for (int copy = 0; copy < SlotCounter::copies; ++copy) total += std::exchange(next[copy], 0);
      if (total == 0) continue;
      const Index place = next - table_.begin();
      const int bin =
          counter_.bin_of(static_cast<int>(place % channel_size_ / SlotCounter::copies), pattern_.bins);
      if (bin >= 0) pattern_.counts.add(item_, place / channel_size_ * pattern_.bins.count + bin, total);
    }
    counted_ = 0;
  }

 private:
  const CountIntoBins& pattern_;
  const CpuValues& values_;
  const SlotCounter& counter_;
  PixelType type_ = values_.chain.back().declared.gives;
  Index channel_size_ = Index{pattern_.slots} * SlotCounter::copies, item_ = 0, counted_ = 0;
  std::vector<std::uint32_t> table_;
  const ByteCountRoutines& byte_routines_ = byte_count_routines(values_.set);
  bool has_byte_routines_ =
      byte_routines_.count != nullptr && type_.channel_bytes == 1 && type_.channels <= 4 && !type_.masked;
  std::vector<ByteCounts> byte_counts_;
  StripReader reader_{values_};
  Strip strip_{Format{type_}};
};

}  // namespace

Histogram::Histogram(Binding& binding, const Shape& shape, const PixelType& type, const Region& counts,
                     std::uint64_t largest_count, const Binning& binning)
    : shape_{shape}, type_{type}, counts_{counts} {
  const auto& [range, each_item] = binning;
  const Bins bins = bins_of(counts.extents[counts.rank - 1], range ? *range : range_of_type(type));
  std::vector<Index> extents = each_item ? result_extents(shape, EachItem{}) : std::vector<Index>{};
  extents.insert(extents.end(), {type.channels, bins.count});
  bind_result_view(binding, counts, extents, "histogram");
  require_aligned(counts, "histogram");
  if (counts.span_bytes() != counts.count() * counts.element_bytes())
    throw ShapeError{"histogram: the view of the counts has padding; give a dense one"};
  const Index pixels = largest_image(shape);
  require_room_for(each_item ? pixels : pixels * shape.items(), largest_count, "histogram", "a count");

  // A block should have some work for each counter that it clears, and the GPU a few blocks for each
  // multiprocessor.
  constexpr Index table_bytes = 32 << 10, enough_blocks = 1024, most_for_block = Index{1} << 30;
  const int slots = type.channel_bytes == 1 ? 256 : bins.count;
  const Index counters = Index{slots} * type.channels;
  blocks_ = std::clamp(pixels / (16 * CountIntoBins::max_threads), Index{1},
                       divide_up(enough_blocks, max(shape.items(), Index{1})));
  blocks_ = max(blocks_, divide_up(pixels, most_for_block));
  int copies = warp_size;
  while (copies * counters * 4 > table_bytes || (copies > 1 && 8 * copies * slots > pixels / blocks_))
    copies /= 2;
  pattern_ = {bins,
              {counts.data, each_item ? Index{type.channels} * bins.count : 0, counts.element_bytes() == 8},
              shape.items(),
              slots,
              copies};
}

bool Histogram::start(const Executor& exec) const {
  const std::byte zero[8]{};
  fill(exec, counts_, std::span{zero}.first(counts_.element_bytes()));
  return !shape_.empty();
}

Grid Histogram::grid() const {
  const Index layers = divide_up(pattern_.items, max_blocks_yz);
  return {{blocks_, divide_up(pattern_.items, layers), layers},
          {CountIntoBins::max_threads},
          sizeof(std::uint32_t) * type_.channels * pattern_.slots * pattern_.copies};
}

void Histogram::count_on_cpu(const Cpu& exec, const CpuValues& values, const SlotCounter& counter) const {
  // A task is worth many times the table that it has to clear and to add up.
  const Index pixels = largest_image(shape_), task = max(Index{1} << 18, Index{16} * pattern_.slots);
  const Index parts = divide_up(pixels, task);
  parallel_for(exec, shape_.items() * parts, divide_up(task, pixels), [&](Index begin, Index end) {
    ThreadCounts own{pattern_, values, counter};
    for (Index next = begin; next < end; ++next) {
      const Extents<2> size = own.extents(next / parts);
      const Index share = divide_up(size.count(), parts),
                  last = min(share * (next % parts + 1), size.count());
      for (Index position = share * (next % parts); position < last;) {
        const Index col = position % size[1],
                    length = std::min({size[1] - col, last - position, Index{own.longest_strip()}});
        own.count({next / parts, position / size[1]}, col, static_cast<int>(length));
        position += length;
      }
    }
    own.flush();
  });
}

}  // namespace isogrid::detail
