// Every grid pattern and collective, in shapes that reach each of their barriers. The tests of each hold
// their results; here the checker's reports are what fails a test.

#include <gtest/gtest.h>

#include <cstdint>
#include <isogrid/isogrid.hpp>
#include <vector>

namespace {

namespace ig = isogrid;

class CheckedPatterns : public testing::Test {
 protected:
  template <class T, int Rank>
  ig::Buffer<T, Rank> filled(ig::Extents<Rank> extents, T value) {
    ig::Buffer<T, Rank> buffer{exec, extents};
    ig::fill(exec, buffer.view(), value);
    return buffer;
  }

  /// Waits, and reads the last element as the host.
  template <class T, int Rank>
  T last_of(const ig::Buffer<T, Rank>& buffer) {
    std::vector<T> values(buffer.size());
    ig::copy(exec, buffer.view(), ig::View{values.data(), buffer.extents()});
    exec.sync();
    return values.back();
  }

  ig::Emulator exec;
};

TEST_F(CheckedPatterns, ForEach) {
  auto bytes = filled<std::uint8_t, 2>({7, 45}, 1);
  ig::for_each(exec, bytes.view(), [](std::uint8_t& byte) { ++byte; }, {.blocks = 2, .threads = 48});
  ig::for_each(exec, bytes.extents(), [view = bytes.view()](int row, int col) { ++view(row, col); });
  EXPECT_EQ(last_of(bytes), 3);
}

TEST_F(CheckedPatterns, Transforms) {
  using Rgb = ig::Vec<std::uint8_t, 3>;
  const auto frame = filled<Rgb, 2>({21, 35}, {8, 8, 8});
  ig::Buffer<float, 4> tensor{exec, {2, 3, 9, 13}};
  const std::vector<ig::Rect> boxes{{.x = -2, .y = 1, .width = 20, .height = 9},
                                    {.x = 15, .y = 11, .width = 20, .height = 10}};
  ig::transform(exec, ig::read(frame.view()) | ig::crop(boxes) | ig::resize({.width = 13, .height = 9}),
                ig::planar(tensor.view()));
  EXPECT_EQ(last_of(tensor), 8);

  const auto grey = filled<std::uint8_t, 2>({19, 37}, 4);
  ig::Buffer<std::uint8_t, 2> eroded{exec, {19, 37}}, luma{exec, {6, 10}};
  ig::Buffer<ig::Vec<std::uint8_t, 2>, 2> chroma{exec, {3, 5}};
  ig::transform(exec, ig::read(grey.view()) | ig::erode<3>() | ig::dilate<3>(), ig::write(eroded.view()),
                ig::read(frame.view().slice({.x = 1, .y = 1, .width = 10, .height = 6})),
                ig::write_nv12(luma.view(), chroma.view(), {}));
  EXPECT_EQ(last_of(eroded), 4);
}

TEST_F(CheckedPatterns, Resampling) {
  const auto frame = filled<std::uint8_t, 2>({90, 210}, 8);
  for (const ig::Size size : {ig::Size{.width = 37, .height = 19}, ig::Size{.width = 105, .height = 45}}) {
    ig::Buffer<std::uint8_t, 2> small{exec, {size.height, size.width}};
    ig::transform(exec, ig::read(frame.view()) | ig::gaussian<5> | ig::resize(size, ig::nearest_floor),
                  ig::write(small.view()));
    EXPECT_EQ(last_of(small), 8);
  }
}

TEST_F(CheckedPatterns, PillowsResizeInPartsOfATile) {
  // Shared memory has room for the weights of only one row.
  const auto frame = filled<std::uint8_t, 2>({3200, 9}, 8);
  ig::Buffer<std::uint8_t, 2> small{exec, {2, 8}};
  ig::transform(exec, ig::read(frame.view()) | ig::resize({.width = 8, .height = 2}, ig::pillow_bilinear),
                ig::write(small.view()));
  EXPECT_EQ(last_of(small), 8);
}

TEST_F(CheckedPatterns, ScansAndHistograms) {
  const auto ones = filled<std::uint8_t, 1>({8300}, 1);
  ig::Buffer<double, 1> sums{exec, {8300}};
  ig::inclusive_scan(exec, ig::read(ones.view()), sums.view());
  EXPECT_EQ(last_of(sums), 8300);
  ig::Buffer<int, 1> counts{exec, {1}};
  ig::histogram(exec, ig::read(ones.view()), counts.view());
  EXPECT_EQ(last_of(counts), 8300);
}

TEST_F(CheckedPatterns, SortsAndSuppression) {
  ig::Buffer<std::uint8_t, 1> keys{exec, {6700}};
  ig::for_each(exec, keys.extents(),
               [view = keys.view()](int i) { view(i) = static_cast<std::uint8_t>(i * 7); });
  ig::Buffer<int, 1> indexes{exec, {6700}}, found{exec, {1}};
  ig::argsort(exec, keys.view(), indexes.view());
  EXPECT_EQ(last_of(indexes), 6473);
  const auto boxes = filled<ig::Detection, 1>({40}, {0, 0, 9, 9});
  const auto scores = filled<float, 1>({40}, 1);
  ig::nms(exec, boxes.view(), scores.view(), 0.5, indexes.view(), found.view());
  EXPECT_EQ(last_of(found), 1);
}

TEST_F(CheckedPatterns, RunsOfKeys) {
  const auto ones = filled<int, 1>({300}, 1);
  ig::Buffer<int, 1> keys{exec, {1}}, sums{exec, {1}}, count{exec, {1}};
  ig::reduce_by_key(exec, ones.view(), ones.view(), ig::plus, keys.view(), sums.view(), count.view());
  EXPECT_EQ(last_of(sums), 300);
}

TEST_F(CheckedPatterns, StatisticsAndSkippedSteps) {
  const auto frame = filled<std::uint8_t, 2>({21, 35}, 200);
  ig::Buffer<std::uint8_t, 3> result{exec, {2, 21, 35}};
  ig::transform(exec,
                ig::read(frame.view()) | ig::clahe(0, {.width = 2, .height = 1}) | ig::adjust_contrast(0.5f) |
                    ig::only_for({true, false}, ig::median5x5),
                ig::write(result.view()));
  EXPECT_EQ(last_of(result), 255);
}

TEST_F(CheckedPatterns, Reductions) {
  // The first is cut into parts for several blocks; the images of the second get a block each, which takes
  // steps.
  const auto values = filled<float, 2>({40, 301}, 1);
  EXPECT_EQ(ig::reduce(exec, ig::read(values.view()), ig::sum).get(), 40 * 301);
  const std::vector<ig::Rect> boxes{{.x = 0, .y = 0, .width = 300, .height = 40},
                                    {.x = 3, .y = 1, .width = 9, .height = 2}};
  EXPECT_EQ(ig::reduce(exec, ig::read(values.view()) | ig::crop(boxes), ig::each_item, ig::sum).get().back(),
            18);

  const auto columns = filled<float, 2>({700, 5}, 1);
  EXPECT_EQ(ig::reduce(exec, ig::read(columns.view()), ig::along(0), ig::sum).get().back(), 700);
  EXPECT_EQ(ig::reduce(exec, ig::read(values.view()), ig::along(1), ig::argmin).get().back().index, 0);
}

TEST_F(CheckedPatterns, Compact) {
  const auto values = filled<int, 1>({5000}, 3);
  ig::Buffer<int, 1> kept{exec, {5000}}, count{exec, {1}};
  ig::compact(exec, ig::read(values.view()), [](int value) { return value > 0; }, kept.view(), count.view());
  EXPECT_EQ(last_of(count), 5000);
}

/// Each collective twice, since its last barrier is there for the next one.
template <class Group>
int all_collectives(const Group& group, int own) {
  int total = 0;
  for (int round = 0; round < 2; ++round) total += ig::reduce(group, own, ig::plus);
  for (int round = 0; round < 2; ++round) total += ig::inclusive_scan(group, own, ig::plus);
  for (int round = 0; round < 2; ++round) total += ig::broadcast(group, own, 0);
  for (int round = 0; round < 2; ++round) total += ig::reduce_key_value(group, own, total, ig::less).key;
  return total + ig::exclusive_scan(group, own, 0, ig::plus) +
         ig::reduce_best<2>(group, own, total, ig::less)[1].key;
}

struct ThreadStyle {
  struct Shared {
    int slots[100];
  };
  ig::View<int, 1> out;

  void operator()(ig::Thread& t, Shared& s) const {
    const int rank = t.block().rank();
    int total = all_collectives(t.block(), 1) + all_collectives(ig::tile<8>(t), 1) +
                all_collectives(ig::segment(t, 50), 1);
    // Lent scratch may be in use right before and right after.
    s.slots[rank] = 1;
    total += ig::reduce_key_value(ig::with_scratch(t.block(), s.slots), 1, rank, ig::less).key;
    s.slots[rank] = total;
    out(t.block_idx().x * 100 + rank) = s.slots[rank];
  }
};

struct BlockStyle {
  struct Shared {
    int slots[100];
  };
  ig::View<int, 1> out;

  void operator()(ig::Block& b, Shared& s) const {
    ig::PerThread<int> value{b};
    b.each_thread([&](ig::Dim3 t) { s.slots[t.x] = 1; });
    b.first_threads(50, [&](ig::Dim3 t) { s.slots[t.x] += s.slots[99 - t.x]; });
    b.once([&] { s.slots[99] = s.slots[49]; });
    b.each_thread([&](ig::Dim3 t) { value[t] = s.slots[99]; });
    const int total = ig::reduce(b, value, ig::plus) + ig::reduce_key_value(b, value, value, ig::less).key;
    const ig::PerThread<int> sums = ig::inclusive_scan(ig::segment(b, 40), value, ig::plus);
    b.each_thread([&](ig::Dim3 t) { out(b.block_idx().x * 100 + t.x) = total + sums[t]; });
  }
};

TEST_F(CheckedPatterns, Collectives) {
  ig::Buffer<int, 1> out{exec, {200}};
  ig::launch(exec, {2, 100}, ThreadStyle{out.view()});
  EXPECT_EQ(last_of(out), (504 + 24 + 254) + 1);
  ig::launch(exec, {2, 100}, BlockStyle{out.view()});
  EXPECT_EQ(last_of(out), 202 + 40);
}

}  // namespace
