#pragma once

#include "isogrid/core/bits.hpp"
#include "isogrid/core/vec.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/memory/wide_access.hpp"

namespace isogrid::detail {

/// A box of a detector, with all that decides whether it suppresses another.
struct Candidate {
  float left, top, right, bottom, area;
  int frame;
  Index label;

  /// As torchvision works it out. Boxes of no area overlap nothing.
  ISOGRID_HD ISOGRID_INLINE bool overlaps(const Candidate& other, double threshold) const {
    const float shared =
        unfused_product(max(unfused_difference(min(right, other.right), max(left, other.left)), 0.0f),
                        max(unfused_difference(min(bottom, other.bottom), max(top, other.top)), 0.0f));
    return frame == other.frame && label == other.label && shared > 0 &&
           rounded_quotient(shared, unfused_difference(unfused_sum(area, other.area), shared)) > threshold;
  }
};

/// Dense integers of 32 or 64 bits.
struct Integers {
  std::byte* first;
  bool is_wide;

  ISOGRID_HD ISOGRID_INLINE Index operator[](Index i) const {
    return is_wide ? load<Index>(first + 8 * i) : load<int>(first + 4 * i);
  }

  ISOGRID_HD ISOGRID_INLINE void put(Index i, Index number) const {
    if (is_wide)
      store(first + 8 * i, number);
    else
      store(first + 4 * i, static_cast<int>(number));
  }
};

/// One block goes through the boxes from the best on, with a warp for each of the next 32.
struct Suppress {
  static constexpr bool starts_early = true;
  static constexpr int max_threads = warp_size * warp_size;

  struct Shared {
    std::uint32_t
        rivals[warp_size];  ///< The earlier ones of the 32 that overlap each, or all bits if a kept box does.
    Candidate boxes[warp_size];
    std::uint32_t survivors;
  };

  const std::byte* boxes;
  bool has_frames;   ///< The boxes are Detections, and else four floats.
  Integers labels;   ///< Null for none.
  const int* order;  ///< Of the scores.
  int length, capacity;
  double threshold;
  Candidate* kept;  ///< Room for as many as `indexes` has.
  Integers indexes, count;

  ISOGRID_HD ISOGRID_INLINE Candidate candidate(Index index) const {
    const std::byte* const own = boxes + index * (has_frames ? 20 : 16);
    const auto corners = load<Vec<float, 4>>(own);
    return {corners[0],
            corners[1],
            corners[2],
            corners[3],
            unfused_product(unfused_difference(corners[2], corners[0]),
                            unfused_difference(corners[3], corners[1])),
            has_frames ? load<int>(own + 16) : 0,
            labels.first != nullptr ? labels[index] : 0};
  }

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    Shared& shared = *t.dynamic_shared<Shared>();
    const Warp warp = t.warp();
    const int own = t.thread_idx().x / warp_size, lane = warp.lane();
    int found = 0;
    for (int first = 0; first < length && found < capacity; first += warp_size) {
      const int index = order[min(first + lane, length - 1)];
      if (own == 0) shared.boxes[lane] = candidate(index);
      t.block().sync();

      const Candidate box = shared.boxes[own];
      bool is_lost = first + own >= length;
      for (int i = 0; i < found && !is_lost; i += warp_size)
        is_lost = warp.any(i + lane < found && kept[i + lane].overlaps(box, threshold));
      const std::uint32_t rivals =
          warp.ballot(is_lost || (lane < own && shared.boxes[lane].overlaps(box, threshold)));
      if (lane == 0) shared.rivals[own] = rivals;
      t.block().sync();

      if (own == 0) {
        const std::uint32_t survivors = survivors_of(shared);
        const int place = found + popcount(survivors & ((1U << lane) - 1));
        if ((survivors >> lane & 1) != 0 && place < capacity) {
          kept[place] = shared.boxes[lane];
          indexes.put(place, index);
        }
        if (lane == 0) shared.survivors = survivors;
      }
      t.block().sync();
      found = min(found + popcount(shared.survivors), capacity);
    }
    if (t.thread_idx().x == 0) count.put(0, found);
  }

  /// A box survives unless it is its own rival, or one of its rivals has survived.
  ISOGRID_HD ISOGRID_INLINE static std::uint32_t survivors_of(const Shared& shared) {
    std::uint32_t survivors = 0;
    for (int i = 0; i < warp_size; ++i)
      survivors |= (shared.rivals[i] & (survivors | 1U << i)) == 0 ? 1U << i : 0;
    return survivors;
  }
};

}  // namespace isogrid::detail
