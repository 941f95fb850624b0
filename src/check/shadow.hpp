#pragma once

// What the checker remembers of each word of memory: which bytes were written, and up to four accesses.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "check/call_paths.hpp"

namespace isogrid::check {

/// Numbers the operations of the process and the blocks of its launches, from 1 and in the order they begin.
using Serial = std::uint32_t;

/// A thread's clock, which goes up at each barrier, warp sync and fence.
using Time = std::uint32_t;
inline constexpr int time_bits = 22;

enum class Use : std::uint8_t {
  read,
  volatile_read,
  atomic_read,
  write,
  async_copy,  ///< The write of a copy that a thread starts, and waits for later.
  volatile_write,
  flag_write,  ///< The first volatile write after a fence.
  atomic_write,
  block_atomic_write,
};

constexpr bool writes(Use use) { return use >= Use::write; }
constexpr bool is_plain(Use use) { return use == Use::read || use == Use::write || use == Use::async_copy; }
constexpr bool is_atomic(Use use) { return use == Use::atomic_read || use >= Use::atomic_write; }
constexpr bool stores(Use use) { return writes(use) && !is_atomic(use); }

/// Whether an earlier access that is ordered before `later` can race with nothing that `later` would not.
constexpr bool replaces(Use later, Use earlier) {
  return later == earlier || later == Use::write || (later == Use::read && !writes(earlier));
}

inline constexpr std::size_t word_bytes = 4;
inline constexpr unsigned whole_word = 0xF;

/// One access to one word.
class Record {
 public:
  Record() = default;
  /// Once a clock has run past what fits, its accesses count as the block's oldest: that raises no alarm.
  Record(Serial serial, int thread, Time time, Path path, Use use)
      : serial_(serial),
        when_((time >> time_bits == 0 ? time << 10 : 0) | static_cast<unsigned>(thread)),
        what_(path << 8 | static_cast<unsigned>(use) << 4) {}

  /// 0 in an empty record.
  Serial serial() const { return serial_; }
  int thread() const { return static_cast<int>(when_ & 1023); }
  Time time() const { return when_ >> 10; }
  Path path() const { return what_ >> 8; }
  Use use() const { return static_cast<Use>(what_ >> 4 & 15); }
  /// One bit for each byte of the word.
  unsigned bytes() const { return what_ & whole_word; }

  /// The same use of the same bytes.
  bool is_like(const Record& other) const { return ((what_ ^ other.what_) & 0xFF) == 0; }

  Record of_bytes(unsigned bytes) const {
    Record part = *this;
    part.what_ |= bytes;
    return part;
  }

 private:
  Serial serial_ = 0;
  std::uint32_t when_ = 0;
  std::uint32_t what_ = 0;
};

/// The empty records come last, and of two atomics the later comes first.
struct Cell {
  static constexpr int capacity = 4;
  std::array<Record, capacity> records;

  /// Puts `now` in front. `judge(old)` sees each record that shares a byte with it, latest first, and says
  /// whether that is ordered before it. If there is no room, the first record of the least `worth` goes.
  template <class Judge, class Worth>
  void add(Record now, const Judge& judge, const Worth& worth) {
    int count = 0, gone = -1;
    for (; count < capacity && records[count].serial() != 0; ++count) {
      const Record old = records[count];
      if ((old.bytes() & now.bytes()) == 0) continue;
      const bool is_needless =
          judge(old) && (old.bytes() & ~now.bytes()) == 0 && replaces(now.use(), old.use());
      if (is_needless && gone < 0) gone = count;
    }
    if (gone < 0) gone = count < capacity ? count : least(worth);
    for (; gone > 0; --gone) records[gone] = records[gone - 1];
    records[0] = now;
  }

  /// Makes `now` the only record of its bytes.
  void replace(Record now) {
    const auto overlaps = [&](const Record& old) { return (old.bytes() & now.bytes()) != 0; };
    // NOLINTNEXTLINE(modernize-use-ranges): clang 14 cannot compile the subrange that ranges::remove_if gives
    std::fill(std::remove_if(records.begin(), records.end(), overlaps), records.end(), Record{});
    add(now, [](const Record&) { return false; }, [](const Record& old) { return old.serial(); });
  }

 private:
  template <class Worth>
  int least(const Worth& worth) const {
    return static_cast<int>(std::ranges::min_element(records, {}, worth) - records.begin());
  }
};

/// The shadow of a run of words. A chunk that only copies and fills have touched, each as a whole, has one
/// cell for all its words.
class Shadow {
 public:
  struct Word {
    Cell& cell;
    std::uint8_t& written;  ///< One bit for each byte.
  };

  Shadow() = default;
  Shadow(std::size_t words, bool written);

  bool exists() const { return chunks_ != nullptr; }

  Word word(std::size_t index) {
    Chunk& chunk = chunks_.get()[index / chunk_words];
    if (chunk.cells == nullptr) [[unlikely]]
      spread(index / chunk_words);
    return {chunk.cells[index % chunk_words], chunk.written_bytes[index % chunk_words]};
  }

  /// Calls `visit(word, bytes, offset)` for what covers the bytes from `first` to `end`: single words, and
  /// whole chunks where that is enough.
  template <class Visit>
  void each_word(std::size_t first, std::size_t end, const Visit& visit) {
    while (first < end) {
      Chunk& chunk = chunks_.get()[first / chunk_bytes];
      if (chunk.cells == nullptr && first % chunk_bytes == 0 && end - first >= chunk_bytes) {
        std::uint8_t written = written_in(chunk);
        visit(Word{chunk.all, written}, whole_word, first);
        chunk.differs = (written != 0) != starts_written_;
        first += chunk_bytes;
      } else {
        const std::size_t stop = std::min(end, (first | (word_bytes - 1)) + 1);
        visit(word(first / word_bytes), bytes_between(first, stop), first);
        first = stop;
      }
    }
  }

  /// Calls `visit(record, offset)` for every record, and allocates nothing. Returns how many cells it looked
  /// at.
  template <class Visit>
  std::size_t each_record(const Visit& visit) {
    std::size_t cells = 0;
    for (std::size_t index = 0; index < words_; ++cells) {
      Chunk& chunk = chunks_.get()[index / chunk_words];
      for (Record& record : (chunk.cells != nullptr ? chunk.cells[index % chunk_words] : chunk.all).records)
        if (record.serial() != 0) visit(record, index * word_bytes);
      index += chunk.cells != nullptr ? 1 : chunk_words;
    }
    return cells;
  }

  /// The first byte from `first` on that is not `written`, or is; `end` at most.
  std::size_t end_of_run(std::size_t first, std::size_t end, bool written) const;
  void set_written(std::size_t first, std::size_t end, bool written);
  void forget_writes();

  /// Whether any byte at all has been written. Whoever writes first must say so.
  bool has_writes() const { return has_writes_; }
  void note_write() { has_writes_ = true; }

  /// Of two offsets within one word.
  static unsigned bytes_between(std::size_t first, std::size_t end) {
    return ((1U << (end - first)) - 1) << (first % word_bytes);
  }

 private:
  static constexpr std::size_t chunk_words = 256;
  static constexpr std::size_t chunk_bytes = chunk_words * word_bytes;

  /// All zeros at first, so that chunks that are never touched take no memory.
  struct Chunk {
    Cell* cells;
    std::uint8_t* written_bytes;  ///< In the allocation of `cells`.
    Cell all;
    bool differs;  ///< From `starts_written_`, while there are no cells.
  };

  struct Free {
    std::size_t count;
    void operator()(Chunk* chunks) const;
  };

  std::uint8_t written_in(const Chunk& chunk) const {
    return chunk.differs != starts_written_ ? whole_word : 0;
  }
  std::size_t words_in(std::size_t chunk) const {
    return std::min(chunk_words, words_ - chunk * chunk_words);
  }
  void spread(std::size_t index);

  std::unique_ptr<Chunk, Free> chunks_{nullptr, Free{0}};
  std::size_t words_ = 0;
  bool starts_written_ = false;
  bool has_writes_ = false;
};

}  // namespace isogrid::check
