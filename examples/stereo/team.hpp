#pragma once

#include <cstdint>
#include <isogrid/isogrid.hpp>
#include <type_traits>

namespace examples::stereo {

namespace ig = isogrid;

/// Pixel x of the left picture is looked for at x - 127 ... x in the right one. These 128 places, from left
/// to right, are its slots.
constexpr int slots = 128;

/// The threads that share the costs of one pixel. A cost has 16 bits, and stays below 2^15.
///
/// Word w holds the cost of slot w, and of slot w + 64 if it has room for two. So neighbouring slots are
/// neighbouring words, and a plain + or - works on both costs at once.
template <class WordType, int thread_count>
struct Team {
  using Word = WordType;

  static constexpr int threads = thread_count;
  static constexpr int halves = sizeof(Word) / 2;
  static constexpr int words = slots / halves;
  static constexpr int own_words = words / threads;

  /// `value` in each half.
  ISOGRID_HD ISOGRID_INLINE static constexpr Word all(unsigned value) {
    return static_cast<Word>(halves == 1 ? value : value * 0x10001U);
  }

  ISOGRID_HD ISOGRID_INLINE static Word min(Word a, Word b) { return ig::packed_min<std::uint16_t>(a, b); }

  ISOGRID_HD ISOGRID_INLINE static int lowest_half(Word word) {
    if constexpr (halves == 1)
      return word;
    else
      return static_cast<int>(min(word, word >> 16));
  }

  ISOGRID_HD ISOGRID_INLINE static int rank(const ig::Thread& t) {
    return threads == 1 ? 0 : t.thread_idx().x;
  }

  /// The first of the caller's words.
  ISOGRID_HD ISOGRID_INLINE static int first_word(const ig::Thread& t) { return rank(t) * own_words; }

  ISOGRID_HD ISOGRID_INLINE static void sync(const ig::Thread& t) {
    if constexpr (threads > 1) t.warp().sync();
  }

  /// `first[i]`, where `first` is aligned to `count` words. A GPU loads each run of that many just once.
  template <int count>
  ISOGRID_HD ISOGRID_INLINE static Word load(const Word* first, int i) {
    if constexpr (threads == 1) {
      return first[i];
    } else {
      // nvcc would split the load of a struct, but leaves that of an integer whole.
      using Run [[gnu::may_alias]] = std::conditional_t<count == 2, std::uint64_t, __uint128_t>;
      static_assert(sizeof(Run) == count * sizeof(Word));
      return static_cast<Word>(reinterpret_cast<const Run*>(first)[i / count] >> (i % count * 32));
    }
  }

  /// A promise that lets a GPU move `count` words with one instruction.
  template <int count, class T>
  ISOGRID_HD ISOGRID_INLINE static T* aligned(T* word) {
    if constexpr (threads == 1)
      return word;
    else
      return static_cast<T*>(__builtin_assume_aligned(word, count * sizeof(Word)));
  }
};

/// All that differs between executors. On a GPU a warp holds a pixel's costs in registers, four to a thread.
/// On `Cpu` one thread has them all, and its loops over words become SIMD instructions.
template <class Exec>
using TeamOn =
    std::conditional_t<std::is_same_v<Exec, ig::Cpu>, Team<std::uint16_t, 1>, Team<std::uint32_t, 32>>;

}  // namespace examples::stereo
