#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/engine.hpp"

namespace isogrid {
namespace detail {
struct Lanes;

[[noreturn]] void throw_bad_shuffle_width(int width, Site site);
}  // namespace detail

/// The lanes of a thread's warp that a mask names: 32 threads of consecutive rank, or some of them.
///
/// Every lane of the mask must make the same call, unless it has returned or lies past the end of the block.
/// The `width` of a shuffle is a power of two up to 32: it cuts the warp into segments that shuffle apart.
/// The host throws LaunchError for any other, with which a GPU's result is undefined.
/// The value of a lane that takes no part is undefined.
class Warp {
  using Site = detail::Site;
#ifndef __CUDACC_RTC__
  using Op = detail::engine::WarpOp;
#endif

 public:
  ISOGRID_HD int lane() const { return lane_; }
  ISOGRID_HD std::uint32_t mask() const { return mask_; }

  /// Waits for the other lanes, and orders their memory accesses.
  ISOGRID_HD void sync([[maybe_unused]] Site site = Site::here()) const {
#ifdef __CUDA_ARCH__
    __syncwarp(mask_);
#else
    detail::engine::warp_call({.op = Op::sync, .mask = mask_}, site);
#endif
  }

  /// The value of lane `source`, modulo `width`, of the caller's segment.
  template <class T>
  ISOGRID_HD T shuffle(const T& value, int source, int width = 32, Site site = Site::here()) const {
    return exchange<Pick::lane>(value, source, width, site);
  }

  /// The value of the lane `delta` below; the first lanes of a segment keep their own.
  template <class T>
  ISOGRID_HD T shuffle_up(const T& value, int delta, int width = 32, Site site = Site::here()) const {
    return exchange<Pick::below>(value, delta, width, site);
  }

  /// The value of the lane `delta` above; the last lanes of a segment keep their own.
  template <class T>
  ISOGRID_HD T shuffle_down(const T& value, int delta, int width = 32, Site site = Site::here()) const {
    return exchange<Pick::above>(value, delta, width, site);
  }

  /// The value of lane `lane() ^ bits`; the caller's own if that lane is in a later segment.
  template <class T>
  ISOGRID_HD T shuffle_xor(const T& value, int bits, int width = 32, Site site = Site::here()) const {
    return exchange<Pick::flipped>(value, bits, width, site);
  }

  /// The mask of the lanes that vote yes.
  ISOGRID_HD std::uint32_t ballot(bool vote, [[maybe_unused]] Site site = Site::here()) const {
#ifdef __CUDA_ARCH__
    return __ballot_sync(mask_, vote);
#else
    std::uint32_t lanes = 0;
    detail::engine::warp_call({Op::ballot, mask_, &vote, sizeof(vote), &lanes}, site);
    return lanes;
#endif
  }

  ISOGRID_HD bool any(bool vote, Site site = Site::here()) const { return ballot(vote, site) != 0; }
  ISOGRID_HD bool all(bool vote, Site site = Site::here()) const { return ballot(!vote, site) == 0; }

  /// The mask of the lanes whose value has the same bits as the caller's.
  template <class T>
  ISOGRID_HD std::uint32_t match(const T& value, [[maybe_unused]] Site site = Site::here()) const {
    static_assert(
        std::is_arithmetic_v<T> || std::has_unique_object_representations_v<T>,
        "isogrid: match compares bits: its value must be a number, or a struct of integers with no padding");
    std::uint32_t lanes = mask_;
#ifdef __CUDA_ARCH__
    for (const std::uint32_t word : Words<T>(value).words) lanes &= __match_any_sync(mask_, word);
#else
    detail::engine::warp_call({Op::match, mask_, &value, sizeof(T), &lanes}, site);
#endif
    return lanes;
  }

 private:
  friend class Thread;
  friend struct detail::Lanes;
  enum class Pick { lane, below, above, flipped };

  /// A value cut into the GPU's registers.
  template <class T>
  struct Words {
    ISOGRID_HD explicit Words(const T& value) { std::memcpy(words, &value, sizeof(T)); }
    std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  };

  ISOGRID_HD Warp(int lane, std::uint32_t mask, bool drops_absent = false)
      : lane_(lane), mask_(mask), drops_absent_(drops_absent) {}

  template <Pick pick, class T>
  ISOGRID_HD T exchange(const T& value, int operand, int width, [[maybe_unused]] Site site) const {
    static_assert(std::is_trivially_copyable_v<T>, "isogrid: a shuffled value must be trivially copyable");
    T result = value;
#ifdef __CUDA_ARCH__
    Words<T> bits(value);
#pragma unroll
    for (std::uint32_t& word : bits.words) {
      if constexpr (pick == Pick::lane) word = __shfl_sync(mask_, word, operand, width);
      if constexpr (pick == Pick::below) word = __shfl_up_sync(mask_, word, operand, width);
      if constexpr (pick == Pick::above) word = __shfl_down_sync(mask_, word, operand, width);
      if constexpr (pick == Pick::flipped) word = __shfl_xor_sync(mask_, word, operand, width);
    }
    std::memcpy(static_cast<void*>(&result), bits.words, sizeof(T));
#else
    if (width < 1 || width > detail::warp_size || (width & (width - 1)) != 0)
      detail::throw_bad_shuffle_width(width, site);
    detail::engine::warp_call({Op::shuffle, mask_, &value, sizeof(T), &result, source(pick, operand, width),
                               nullptr, drops_absent_},
                              site);
#endif
    return result;
  }

  /// The lane that the GPU's shuffle reads. It looks at the low five bits of its operand alone.
  int source(Pick pick, int operand, int width) const {
    const int within = width - 1;
    const int first = lane_ & ~within;
    const int last = lane_ | within;
    operand &= detail::warp_size - 1;
    if (pick == Pick::lane) return first | (operand & within);
    if (pick == Pick::below) return lane_ - operand >= first ? lane_ - operand : lane_;
    const int wanted = pick == Pick::above ? lane_ + operand : lane_ ^ operand;
    return wanted <= last ? wanted : lane_;
  }

  int lane_;
  std::uint32_t mask_;
  bool drops_absent_;
};

}  // namespace isogrid
