#include "check/shadow.hpp"

#include <cstdio>
#include <span>

#include "isogrid/core/integers.hpp"

namespace isogrid::check {
namespace {

/// No exception may leave a hook: the compiler takes them for calls that throw nothing.
void* or_give_up(void* memory) {
  if (memory != nullptr) return memory;
  std::fputs("isogrid: the checker is out of memory; check a smaller problem\n", stderr);
  std::abort();
}

}  // namespace

Shadow::Shadow(std::size_t words, bool written)
    : words_(words), starts_written_(written), has_writes_(written) {
  const std::size_t count = detail::divide_up(std::max<std::size_t>(words, 1), chunk_words);
  chunks_ = {static_cast<Chunk*>(or_give_up(std::calloc(count, sizeof(Chunk)))), Free{count}};
}

void Shadow::Free::operator()(Chunk* chunks) const {
  for (const Chunk& chunk : std::span{chunks, count}) std::free(chunk.cells);
  std::free(chunks);
}

void Shadow::spread(std::size_t index) {
  Chunk& chunk = chunks_.get()[index];
  const std::size_t words = words_in(index);
  chunk.cells = static_cast<Cell*>(or_give_up(std::malloc(words * (sizeof(Cell) + 1))));
  chunk.written_bytes = reinterpret_cast<std::uint8_t*>(chunk.cells + words);
  std::uninitialized_fill_n(chunk.cells, words, chunk.all);
  std::fill_n(chunk.written_bytes, words, written_in(chunk));
}

std::size_t Shadow::end_of_run(std::size_t first, std::size_t end, bool written) const {
  const unsigned alike = written ? whole_word : 0;
  while (first < end) {
    const Chunk& chunk = chunks_.get()[first / chunk_bytes];
    const bool is_spread = chunk.cells != nullptr;
    const unsigned bits =
        is_spread ? chunk.written_bytes[first % chunk_bytes / word_bytes] : written_in(chunk);
    if (bits == alike)
      first = (first | ((is_spread ? word_bytes : chunk_bytes) - 1)) + 1;
    else if (((bits ^ alike) >> (first % word_bytes) & 1) == 0)
      ++first;
    else
      return first;
  }
  return end;
}

void Shadow::set_written(std::size_t first, std::size_t end, bool written) {
  each_word(first, end, [&](Word word, unsigned bytes, std::size_t) {
    word.written = written ? word.written | bytes : word.written & ~bytes;
  });
}

void Shadow::forget_writes() {
  has_writes_ = false;
  for (std::size_t index = 0; index < chunks_.get_deleter().count; ++index) {
    Chunk& chunk = chunks_.get()[index];
    chunk.differs = starts_written_;
    if (chunk.cells != nullptr) std::fill_n(chunk.written_bytes, words_in(index), 0);
  }
}

}  // namespace isogrid::check
