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

/// Launches a form on blocks of many shapes, and then checks them all.
template <class Form, class Exec>
class Trial {
  using Key = typename Form::Key;
  using Value = typename Form::Value;
  using Result = typename Form::Result;

 public:
  explicit Trial(const Exec& exec) : exec_{exec}, results_{exec, {room}} {
    for (const double noise : random_numbers(pool, 1 << 20, 7)) {
      values_.push_back(Form::value(static_cast<int>(keys_.size())));
      keys_.push_back(Form::key(static_cast<int>(noise)));
    }
    their_keys_ = upload(exec, keys_);
    their_values_ = upload(exec, values_);
    fill(exec_, results_.view(), Result{});
  }

  /// `Cpu` runs thread style on the emulator's engine, so here it leaves that style to the emulator.
  template <class Cut>
  void run(Dim3 threads, Cut cut) {
    start_ = (start_ + 389) % (pool - 1024);
    if constexpr (!std::is_same_v<Exec, Cpu>) run_style<InThreadStyle<Form, Cut>>(threads, cut, "thread");
    run_style<InBlockStyle<Form, Cut>>(threads, cut, "block");
  }

  /// Compares all that has run with the plain loop.
  void check() {
    const std::vector<Result> actual = download(exec_, results_.view().slice(0, 0, used_));
    for (const Run& run : runs_) {
      if (::testing::Test::HasFailure()) break;
      EXPECT_EQ(first_wrong_rank(run, actual), -1)
          << run.count << " threads in groups of " << run.group_size << ", " << run.style << " style";
    }
    fill(exec_, results_.view(), Result{});
    runs_.clear();
    used_ = 0;
  }

  void expect_every_block_size() {
    for (int size = 1; size <= 1024; ++size) run({size}, WholeBlock{});
    for (const Dim3 shape : {Dim3{48, 4}, Dim3{5, 7, 3}, Dim3{1, 33}, Dim3{8, 2, 64}})
      run(shape, WholeBlock{});
    check();
  }

  void expect_segments() {
    for (int size = 1; size <= 130; ++size) run({size, std::max(3, 100 / size)}, Segments{size});
    for (const int size : {3, 31, 48, 333, 1000, 2'147'483'647})
      for (const int threads : {1, 20, 33, 97, 1024}) run({threads}, Segments{size});
    check();
  }

  template <int lanes>
  void expect_tiles() {
    for (int size = 1; size <= 70; ++size) run({size}, Tiles<lanes>{});
    run({11, 3, 31}, Tiles<lanes>{});
    check();
  }

 private:
  static constexpr int pool = 8192;
  static constexpr int room = 65'536;

  struct Run {
    const char* style;
    int count, group_size, first_input, first_result;
  };

  template <class Kernel, class Cut>
  void run_style(Dim3 threads, Cut cut, const char* style) {
    const int count = static_cast<int>(threads.count());
    if (used_ + count > room) check();
    launch(exec_, {.blocks = {1}, .threads = threads},
           Kernel{{cut, their_keys_.view().data() + start_, their_values_.view().data() + start_,
                   results_.view().data() + used_}});
    runs_.push_back({style, count, cut.size, start_, used_});
    used_ += count;
  }

  int first_wrong_rank(const Run& run, const std::vector<Result>& actual) {
    for (int first = 0, size = 0; first < run.count; first += size) {
      size = std::min(run.group_size, run.count - first);
      const auto expected = Form::expected(std::span{keys_}.subspan(run.first_input + first, size),
                                           std::span{values_}.subspan(run.first_input + first, size));
      for (int rank = 0; rank < size; ++rank)
        if (actual[run.first_result + first + rank] != for_rank(expected, rank)) return first + rank;
    }
    return -1;
  }

  static Result for_rank(const Result& result, int) { return result; }
  static Result for_rank(const std::vector<Result>& results, int rank) { return results[rank]; }

  Exec exec_;
  std::vector<Key> keys_;
  std::vector<Value> values_;
  Buffer<Key, 1> their_keys_;
  Buffer<Value, 1> their_values_;
  Buffer<Result, 1> results_;
  std::vector<Run> runs_;
  int used_ = 0;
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
