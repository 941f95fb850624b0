#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "support/support.hpp"

// A form is one use of a collective. It has the types `Key`, `Value` and `Result`, and three static
// functions: `key(noise)` and `value(rank)` make a thread's inputs, `call(group, key, value)` serves both
// styles, and `expected(keys, values)` is a plain loop over one group. That returns one Result, or one for
// each thread.
namespace isogrid::test {

struct WholeBlock {
  int size = 1024;

  ISOGRID_HD BlockGroup operator()(Thread& t) const { return t.block(); }
  ISOGRID_HD const Block& operator()(Block& b) const { return b; }
};

struct Segments {
  int size;

  template <class Handle>
  ISOGRID_HD auto operator()(Handle& handle) const {
    return segment(handle, size);
  }
};

template <int lanes>
struct Tiles {
  int size = lanes;

  template <class Handle>
  ISOGRID_HD auto operator()(Handle& handle) const {
    return tile<lanes>(handle);
  }
};

template <class Form, class Cut>
struct Arguments {
  static constexpr int max_threads = 1024;

  Cut cut;
  const typename Form::Key* keys;
  const typename Form::Value* values;
  typename Form::Result* results;
};

template <class Form, class Cut>
struct InThreadStyle : Arguments<Form, Cut> {
  ISOGRID_HD void operator()(Thread& t) const {
    const int rank = t.block().rank();
    this->results[rank] = Form::call(this->cut(t), this->keys[rank], this->values[rank]);
  }
};

template <class Form, class Cut>
struct InBlockStyle : Arguments<Form, Cut> {
  ISOGRID_HD void operator()(Block& b) const {
    PerThread<typename Form::Key> key{b};
    PerThread<typename Form::Value> value{b};
    b.each_thread([&](Dim3 t) {
      key[t] = this->keys[b.rank(t)];
      value[t] = this->values[b.rank(t)];
    });
    const auto result = Form::call(this->cut(b), key, value);
    b.each_thread([&](Dim3 t) { this->results[b.rank(t)] = seen_by(t, result); });
  }

  using Result = typename Form::Result;
  ISOGRID_HD static Result seen_by(Dim3, const Result& result) { return result; }
  ISOGRID_HD static Result seen_by(Dim3 t, const PerThread<Result>& results) { return results[t]; }
};

/// Holds the inputs of a form in the executor's memory.
template <class Form, class Exec>
class Trial {
  using Key = typename Form::Key;
  using Value = typename Form::Value;
  using Result = typename Form::Result;

 public:
  explicit Trial(const Exec& exec) : exec_{exec}, results_{exec, {1024}} {
    for (const double noise : random_numbers(pool, 1 << 20, 7)) {
      values_.push_back(Form::value(static_cast<int>(keys_.size())));
      keys_.push_back(Form::key(static_cast<int>(noise)));
    }
    their_keys_ = upload(exec, keys_);
    their_values_ = upload(exec, values_);
  }

  /// `Cpu` runs thread style on the emulator's engine, so here it leaves that style to the emulator.
  template <class Cut>
  ::testing::AssertionResult agrees(Dim3 threads, Cut cut) {
    start_ = (start_ + 389) % (pool - 1024);
    if constexpr (!std::is_same_v<Exec, Cpu>)
      if (auto result = compare<InThreadStyle<Form, Cut>>(threads, cut); !result)
        return result << ", thread style";
    return compare<InBlockStyle<Form, Cut>>(threads, cut) << ", block style";
  }

  void expect_every_block_size() {
    for (int size = 1; size <= 1024; ++size) ASSERT_TRUE(agrees({size}, WholeBlock{}));
    for (const Dim3 shape : {Dim3{48, 4}, Dim3{5, 7, 3}, Dim3{1, 33}, Dim3{8, 2, 64}})
      ASSERT_TRUE(agrees(shape, WholeBlock{}));
  }

  void expect_segments() {
    for (int size = 1; size <= 130; ++size)
      ASSERT_TRUE(agrees({size, std::max(3, 100 / size)}, Segments{size}));
    for (const int size : {3, 31, 48, 333, 1000, 2'147'483'647})
      for (const int threads : {1, 20, 33, 97, 1024}) ASSERT_TRUE(agrees({threads}, Segments{size}));
  }

  template <int lanes>
  void expect_tiles() {
    for (int size = 1; size <= 70; ++size) ASSERT_TRUE(agrees({size}, Tiles<lanes>{}));
    ASSERT_TRUE(agrees({11, 3, 31}, Tiles<lanes>{}));
  }

 private:
  static constexpr int pool = 8192;

  template <class Kernel, class Cut>
  ::testing::AssertionResult compare(Dim3 threads, Cut cut) {
    const int count = static_cast<int>(threads.count());
    const auto results = results_.view().slice(0, 0, count);
    fill(exec_, results, Result{});
    launch(exec_, {.blocks = {1}, .threads = threads},
           Kernel{{cut, their_keys_.view().data() + start_, their_values_.view().data() + start_,
                   results.data()}});
    const std::vector<Result> actual = download(exec_, results);

    for (int first = 0, size = 0; first < count; first += size) {
      size = std::min(cut.size, count - first);
      const auto expected = Form::expected(std::span{keys_}.subspan(start_ + first, size),
                                           std::span{values_}.subspan(start_ + first, size));
      for (int rank = 0; rank < size; ++rank)
        if (actual[first + rank] != for_rank(expected, rank))
          return ::testing::AssertionFailure()
                 << "rank " << first + rank << " of " << count << " threads in groups of " << cut.size;
    }
    return ::testing::AssertionSuccess();
  }

  static Result for_rank(const Result& result, int) { return result; }
  static Result for_rank(const std::vector<Result>& results, int rank) { return results[rank]; }

  Exec exec_;
  std::vector<Key> keys_;
  std::vector<Value> values_;
  Buffer<Key, 1> their_keys_;
  Buffer<Value, 1> their_values_;
  Buffer<Result, 1> results_;
  int start_ = 0;  ///< Moves on, so that the winner of each launch lies elsewhere.
};

/// x -> scale * x + shift. Composing these is associative and not commutative, so any slip in order shows.
struct Affine {
  unsigned scale, shift;

  bool operator==(const Affine&) const = default;
};

struct Compose {
  ISOGRID_HD Affine operator()(Affine first, Affine second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

/// For forms that ignore the value.
template <class T>
struct OfKeys {
  using Key = T;
  using Value = int;
  using Result = T;

  static int value(int rank) { return rank; }
};

struct OfAffines : OfKeys<Affine> {
  static Affine key(int noise) { return {noise | 1U, noise * 7U}; }
};

}  // namespace isogrid::test
