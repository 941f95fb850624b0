// Highway includes this file again for each instruction set.
#include "cpu/simd/byte_counts.hpp"

#include <span>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/byte_counts.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX3_DL

constexpr hn::ScalableTag<std::uint8_t> bytes;
constexpr hn::ScalableTag<std::uint64_t> words;
using Bits = hn::Vec<decltype(words)>;
using Queue = ByteCounts::Queue;

/// Adds 2^Level vectors of one bit for each of `values` to the digits below `Level`, and returns the carries.
template <int Level, int First = 0>
HWY_INLINE Bits add_bits(const std::uint8_t* values, Bits* digits) {
  if constexpr (Level == 0) {
    // A rotation heeds only the low six bits of a word, so eight overlapping loads take 64 bytes.
    const auto places = hn::LoadU(bytes, values + First / 8 * 64 + First % 8);
    return Bits{_mm512_maskz_rolv_epi64(0xff, hn::Set(words, 1).raw, places.raw)};
  } else {
    const Bits a = add_bits<Level - 1, First>(values, digits),
               b = add_bits<Level - 1, First + (1 << Level) / 2>(values, digits);
    constexpr int majority = 0xe8;
    const Bits digit = std::exchange(digits[Level - 1], hn::Xor3(digits[Level - 1], a, b));
    return Bits{_mm512_ternarylogic_epi64(digit.raw, a.raw, b.raw, majority)};
  }
}

/// Adds 2^level to the total of each bit's place.
HWY_INLINE void add_to_totals(Bits bits, int level, std::uint32_t* totals) {
  alignas(64) std::uint64_t masks[8];
  hn::Store(bits, words, masks);
  auto sums = hn::Zero(bytes);
  HWY_UNROLL(8)
  for (const std::uint64_t mask : masks)
    sums = hn::IfThenElse(hn::Mask512<std::uint8_t>{mask}, sums + hn::Set(bytes, 1), sums);
  alignas(64) std::uint8_t counts[ByteCounts::bins_in_queue];
  hn::Store(sums, bytes, counts);
  for (int bin = 0; bin < ByteCounts::bins_in_queue; ++bin)
    totals[bin] += std::uint32_t{counts[bin]} << level;
}

/// Leaves less than a group waiting.
void count_groups(Queue& queue, std::uint32_t* totals) {
  constexpr int levels = ByteCounts::levels, group = ByteCounts::group;
  Bits digits[levels];
  HWY_UNROLL(levels)
  for (int level = 0; level < levels; ++level) digits[level] = hn::Load(words, queue.digits[level]);
  const std::uint8_t* next = queue.waiting;
  for (; queue.length >= group; queue.length -= group, next += group)
    add_to_totals(add_bits<levels>(next, digits), levels, totals);
  HWY_UNROLL(levels)
  for (int level = 0; level < levels; ++level) hn::Store(digits[level], words, queue.digits[level]);
  std::memcpy(queue.waiting, next, queue.length);
}

void deal(const std::uint8_t* values, int count, ByteCounts& counts) {
  std::uint8_t* ends[ByteCounts::queues];
  HWY_UNROLL(4)
  for (int i = 0; i < ByteCounts::queues; ++i) ends[i] = counts.queue[i].waiting + counts.queue[i].length;
  const auto deal_vector = [&](hn::Vec<decltype(bytes)> own, std::uint64_t given) HWY_ATTR {
    const std::uint64_t high = hn::TestBit(own, hn::Set(bytes, 0x80)).raw,
                        low = hn::TestBit(own, hn::Set(bytes, 0x40)).raw;
    HWY_UNROLL(4)
    for (int i = 0; i < ByteCounts::queues; ++i) {
      const std::uint64_t taken = given & (i / 2 != 0 ? high : ~high) & (i % 2 != 0 ? low : ~low);
      _mm512_storeu_si512(ends[i], _mm512_mask_compress_epi8(own.raw, taken, own.raw));
      ends[i] += hwy::PopCount(taken);
    }
  };
  for (; count >= 64; count -= 64, values += 64) {
    __builtin_prefetch(values + ByteCounts::longest);
    deal_vector(hn::LoadU(bytes, values), ~std::uint64_t{0});
  }
  const auto rest = hn::FirstN(bytes, count);
  if (count > 0) deal_vector(hn::MaskedLoad(rest, bytes, values), rest.raw);
  HWY_UNROLL(4)
  for (int i = 0; i < ByteCounts::queues; ++i)
    counts.queue[i].length = static_cast<int>(ends[i] - counts.queue[i].waiting);
}

void count(const std::byte* values, int count, ByteCounts& counts) {
  deal(reinterpret_cast<const std::uint8_t*>(values), count, counts);
  for (std::uint32_t* totals = counts.totals; Queue& queue : counts.queue) {
    if (queue.length >= ByteCounts::group) count_groups(queue, totals);
    totals += ByteCounts::bins_in_queue;
  }
}

void add_up(ByteCounts& counts) {
  for (std::uint32_t* totals = counts.totals; Queue& queue : counts.queue) {
    for (const std::uint8_t value : std::span{queue.waiting}.first(std::exchange(queue.length, 0)))
      ++counts.totals[value];
    for (int level = 0; level < ByteCounts::levels; ++level) {
      add_to_totals(hn::Load(words, queue.digits[level]), level, totals);
      hn::Store(hn::Zero(words), words, queue.digits[level]);
    }
    totals += ByteCounts::bins_in_queue;
  }
}

constexpr ByteCountRoutines routines{.count = count, .add_up = add_up};

#else

constexpr ByteCountRoutines routines{};

#endif

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::ByteCountRoutines& isogrid::detail::byte_count_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
