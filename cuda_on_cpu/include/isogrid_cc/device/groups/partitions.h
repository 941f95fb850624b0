#pragma once

// Cooperative groups: tiles and coalesced groups, and the ways to cut a group into them.

#include "isogrid_cc/device/groups/groups.h"

namespace isogrid::cc {

inline unsigned lowest_bit(unsigned bits) { return static_cast<unsigned>(__builtin_ctz(bits)); }

/// Whether the bits are one run.
inline bool are_adjacent(unsigned lanes) { return ((lanes + (lanes & -lanes)) & lanes) == 0; }

/// The lanes from the one of this rank on.
inline unsigned from_rank(unsigned lanes, unsigned rank) {
  if (rank >= count_bits(lanes)) return 0;
  if (are_adjacent(lanes)) return lanes & lanes << rank;
  for (; rank > 0; --rank) lanes &= lanes - 1;
  return lanes;
}

/// The caller's part, when the parent is cut into runs of `size` ranks.
inline Members tile_of(Members parent, unsigned size, Site site) {
  using Kind = Members::Kind;
  if (count_bits(size) != 1 || parent.kind == Kind::grid)
    fail_kernel(Fault::launch_failure,
                "tiled_partition needs a block or a part of one, and a size that is a power of two", site);
  const auto rank = static_cast<unsigned>(rank_in(parent)) >> lowest_bit(size);
  const auto tiles = static_cast<unsigned>(count(parent) + size - 1) >> lowest_bit(size);
  if (parent.kind == Kind::lanes) {
    const unsigned lanes = from_rank(parent.lanes, rank * size) & ~from_rank(parent.lanes, (rank + 1) * size);
    return {Kind::lanes, lanes, 0, rank, tiles};
  }
  if (size > warp_size) return {Kind::warps, 0, size / warp_size, rank, tiles};
  // A block's last tile may be short.
  const unsigned present = umin(size, static_cast<unsigned>(count(parent)) - rank * size);
  return {Kind::lanes, bits_below(present) << (lane_id() & ~(size - 1)), 0, rank, tiles};
}

/// Those of `lanes` that pass the same label.
inline Members with_label(unsigned lanes, unsigned long long label, Site site) {
  const unsigned same = match(lanes, label, site), leader = lowest_bit(same);
  const unsigned leaders = ballot(lanes, leader == lane_id(), site);
  return {Members::Kind::lanes, same, 0, count_bits(leaders & bits_below(leader)), count_bits(leaders)};
}

inline Members with_vote(unsigned lanes, bool vote, Site site) {
  const unsigned yes = ballot(lanes, vote, site);
  if (yes == 0 || yes == lanes) return {Members::Kind::lanes, lanes};
  return {Members::Kind::lanes, vote ? yes : lanes & ~yes, 0, vote ? 1U : 0U, 2};
}

/// The lane of this rank among `lanes`, or the caller's if there is none.
inline unsigned lane_of_rank(unsigned lanes, unsigned rank) {
  const unsigned rest = from_rank(lanes, rank);
  return rest == 0 ? lane_id() : lowest_bit(rest);
}

/// `chosen`, with a bit for each rank among `lanes` instead of one for each lane.
inline unsigned by_rank(unsigned lanes, unsigned chosen) {
  if (are_adjacent(lanes)) return chosen >> lowest_bit(lanes);
  unsigned ranks = 0;
  for (; chosen != 0; chosen &= chosen - 1) ranks |= 1U << count_bits(lanes & bits_below(lowest_bit(chosen)));
  return ranks;
}

/// One value from each warp of a tile.
template <class T, unsigned warps>
class WarpValues {
 public:
  WarpValues(const T& own, Site site) { meet_warps(warps, &own, sizeof(T), bytes_, site); }
  T& operator[](unsigned warp) { return reinterpret_cast<T*>(bytes_)[warp]; }

 private:
  alignas(T) unsigned char bytes_[warps * sizeof(T)];
};

}  // namespace isogrid::cc

namespace cooperative_groups {

/// A part of another group.
class part_of_group : public thread_group {
 public:
  using thread_group::thread_group;

  unsigned meta_group_rank() const { return members_of(*this).meta_rank; }
  unsigned meta_group_size() const { return members_of(*this).meta_size; }
};

/// Any lanes of one warp.
class coalesced_group : public part_of_group {
 public:
  using part_of_group::part_of_group;

  unsigned thread_rank() const { return static_cast<unsigned>(thread_group::thread_rank()); }
  unsigned num_threads() const { return static_cast<unsigned>(__popc(lanes())); }
  unsigned size() const { return num_threads(); }

  template <class T>
  T shfl(T value, unsigned rank, ISOGRID_CC_SITE) const {
    return isogrid::cc::read_lane(lanes(), value, isogrid::cc::lane_of_rank(lanes(), rank), site);
  }
  template <class T>
  T shfl_up(T value, unsigned delta, ISOGRID_CC_SITE) const {
    return shfl(value, thread_rank() - delta, site);
  }
  template <class T>
  T shfl_down(T value, unsigned delta, ISOGRID_CC_SITE) const {
    return shfl(value, thread_rank() + delta, site);
  }

  int any(int vote, ISOGRID_CC_SITE) const { return __any_sync(lanes(), vote, site); }
  int all(int vote, ISOGRID_CC_SITE) const { return __all_sync(lanes(), vote, site); }
  unsigned ballot(int vote, ISOGRID_CC_SITE) const {
    return isogrid::cc::by_rank(lanes(), __ballot_sync(lanes(), vote, site));
  }

  template <class T>
  unsigned match_any(T value, ISOGRID_CC_SITE) const {
    return isogrid::cc::by_rank(lanes(), __match_any_sync(lanes(), value, site));
  }
  template <class T>
  unsigned match_all(T value, int& all_same, ISOGRID_CC_SITE) const {
    return isogrid::cc::by_rank(lanes(), __match_all_sync(lanes(), value, &all_same, site));
  }

 protected:
  unsigned lanes() const { return members_of(*this).lanes; }
};

/// An aligned run of lanes.
template <unsigned Size>
class tile_of_lanes : public coalesced_group {
 public:
  using coalesced_group::coalesced_group;

  static unsigned thread_rank() { return isogrid::cc::thread_rank() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }

#define ISOGRID_CC_TILE_SHUFFLE(name, kind)                                                                  \
  template <class T>                                                                                         \
  T name(T value, unsigned operand, ISOGRID_CC_SITE) const {                                                 \
    return isogrid::cc::read_lane(lanes(), value, shuffle_source(isogrid::cc::Shuffle::kind, operand, Size), \
                                  site);                                                                     \
  }

  ISOGRID_CC_TILE_SHUFFLE(shfl, lane)
  ISOGRID_CC_TILE_SHUFFLE(shfl_up, up)
  ISOGRID_CC_TILE_SHUFFLE(shfl_down, down)
  ISOGRID_CC_TILE_SHUFFLE(shfl_xor, flipped)
};

/// An aligned run of whole warps.
template <unsigned Size>
class tile_of_warps : public part_of_group {
 public:
  using part_of_group::part_of_group;

  static unsigned thread_rank() { return isogrid::cc::thread_rank() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }

  /// All must ask for the same rank.
  template <class T>
  T shfl(T value, unsigned rank, ISOGRID_CC_SITE) const {
    const T of_this_warp = isogrid::cc::read_lane(~0U, value, rank % isogrid::cc::warp_size, site);
    return isogrid::cc::WarpValues<T, Size / isogrid::cc::warp_size>(
        of_this_warp, site)[rank % Size / isogrid::cc::warp_size];
  }

  int any(int vote, ISOGRID_CC_SITE) const {
    isogrid::cc::WarpValues<int, Size / isogrid::cc::warp_size> votes(__any_sync(~0U, vote, site), site);
    for (unsigned warp = 1; warp < Size / isogrid::cc::warp_size; ++warp) votes[0] |= votes[warp];
    return votes[0];
  }
  int all(int vote, ISOGRID_CC_SITE) const { return 1 - any(vote == 0 ? 1 : 0, site); }
};

template <unsigned Size, bool in_one_warp = (Size <= isogrid::cc::warp_size)>
struct tile_kind {
  using type = tile_of_lanes<Size>;
};
template <unsigned Size>
struct tile_kind<Size, false> {
  using type = tile_of_warps<Size>;
};

/// Where a parent's type tells the ranks in it, a tile's type tells its place there.
template <unsigned Size, class Parent, class = void>
struct tile_in : tile_kind<Size>::type {
  using tile_kind<Size>::type::type;
};
template <unsigned Size, class Parent>
struct tile_in<Size, Parent, decltype(void(Parent::thread_rank()))> : tile_kind<Size>::type {
  using tile_kind<Size>::type::type;

  static unsigned meta_group_rank() { return static_cast<unsigned>(Parent::thread_rank() / Size); }
  static unsigned meta_group_size() {
    return static_cast<unsigned>((Parent::num_threads() + Size - 1) / Size);
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public tile_in<Size, Parent> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= 1024,
                "isogrid-cc: the size of a tile must be a power of two up to 1024");

 public:
  explicit thread_block_tile(isogrid::cc::Members members) : tile_in<Size, Parent>(members) {}

  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other) : thread_block_tile(members_of(other)) {}
};

/// Tiles of several warps need no memory of the program's here.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*memory*/) {
  return {};
}

inline coalesced_group coalesced_threads(ISOGRID_CC_SITE) {
  return coalesced_group({isogrid::cc::Members::Kind::lanes, isogrid::cc::active_mask(site)});
}

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent, ISOGRID_CC_SITE) {
  return thread_block_tile<Size, Parent>(tile_of(members_of(parent), Size, site));
}

inline thread_group tiled_partition(const thread_group& parent, unsigned size, ISOGRID_CC_SITE) {
  return thread_group(tile_of(members_of(parent), size, site));
}

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size, ISOGRID_CC_SITE) {
  const coalesced_group tile(tile_of(members_of(parent), size, site));
  // A group that is not cut keeps its place in its own parent.
  return parent.size() <= size ? parent : tile;
}

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

/// The label is an integer or a pointer.
template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label, ISOGRID_CC_SITE) {
  return coalesced_group(isogrid::cc::with_label(members_of(parent).lanes, (unsigned long long)label, site));
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool vote, ISOGRID_CC_SITE) {
  return coalesced_group(isogrid::cc::with_vote(members_of(parent).lanes, vote, site));
}

}  // namespace cooperative_groups
