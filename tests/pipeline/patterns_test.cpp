#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(PipelinePatterns);

constexpr Extents<3> batch{2, 18, 26};

/// A buffer for each kind of sink.
struct Outputs {
  explicit Outputs(const Executor& of) : exec{of} {}

  auto sinks() {
    return to_all(planar(tensor.view()), through(gray, write(grays.view())),
                  write_nv12(luma.view(), chroma.view(), {YuvMatrix::bt709}),
                  write_planes(planes.view()[2], planes.view()[0], planes.view()[1]));
  }

  auto contents() const {
    return std::tuple{download(exec, grays.view()), download(exec, luma.view()),
                      download(exec, chroma.view()), download(exec, planes.view())};
  }

  Executor exec;
  Buffer<Half, 4> tensor{exec, {2, 3, 18, 26}};
  Buffer<int, 3> grays{exec, batch};
  Buffer<std::uint8_t, 3> luma{exec, batch};
  Buffer<Vec<std::uint8_t, 2>, 3> chroma{exec, {2, 9, 13}};
  Buffer<std::uint8_t, 4> planes{exec, {3, 2, 18, 26}};
};

TYPED_TEST(PipelinePatterns, EverySink) {
  const Images<Rgb> frames{this->exec(), batch};
  const Cpu cpu;
  Outputs actual{this->exec()}, expected{cpu};
  transform(this->exec(), read(frames.view()) | Pipeline{multiply(0.9f)}, actual.sinks());
  transform(cpu, read(frames.on_host) | multiply(0.9f), expected.sinks());
  EXPECT_EQ(actual.contents(), expected.contents());
  EXPECT_TRUE(gives_the_same(this->exec(), read_planar<3>(std::as_const(actual.tensor).view()) | Pipeline{},
                             read_planar<3>(expected.tensor.view())));
}

TYPED_TEST(PipelinePatterns, RingsTapsAndWorkInPlace) {
  Images<float> frame{this->exec(), {1, 18, 26}};
  Buffer<float, 3> before{this->exec(), {1, 18, 26}}, after{this->exec(), {1, 18, 26}};
  FrameRing<float> ring{this->exec(), 2, {1, 18, 26}};
  const Pipeline doubling = multiply(2);
  transform(this->exec(), read(frame.view()) | tap(before.view()) | doubling | tap(after.view()) | doubling,
            ring.next());
  transform(this->exec(), read(frame.view()) | doubling, write(frame.there.view()));
  EXPECT_EQ(download(this->exec(), before.view()), frame.values);
  for (float& value : frame.values) value *= 2;
  EXPECT_EQ(download(this->exec(), after.view()), frame.values);
  EXPECT_EQ(download(this->exec(), frame.view()), frame.values);
  for (float& value : frame.values) value *= 2;
  EXPECT_EQ(download(this->exec(), ring.frames()[1]), frame.values);
}

TYPED_TEST(PipelinePatterns, Reducers) {
  const Images<Rgb> frames{this->exec(), {2, 70, 300}};
  const Cpu cpu;
  const auto steps = gaussian<3> | multiply(0.3f);
  const PipelineChain chain = read(frames.view()) | Pipeline{steps};
  const auto compiled = read(frames.on_host) | steps;
  EXPECT_EQ(reduce(this->exec(), chain.as<Rgbf>(), sum, variance, nan_max).get(),
            reduce(cpu, compiled, sum, variance, nan_max).get());
  EXPECT_EQ(reduce(this->exec(), (chain | gray).as<int>(), each_item, best<3>(greater)).get(),
            reduce(cpu, compiled | gray | cast<int>, each_item, best<3>(greater)).get());
  Buffer<int, 2> rows{this->exec(), {2, 300}}, expected{cpu, {2, 300}};
  reduce_into(this->exec(), (chain | gray).as<float>(), rows.view(), along(1), argmin);
  reduce_into(cpu, compiled | gray, expected.view(), along(1), argmin);
  EXPECT_EQ(download(this->exec(), rows.view()), download(cpu, expected.view()));
}

TYPED_TEST(PipelinePatterns, ReducersUnderMasks) {
  const Images<std::uint8_t> frames{this->exec(), batch}, mask{this->exec(), {1, 18, 26}, 2};
  const auto masked = [](auto of, auto by) {
    return where(read(by) | threshold(99)) | where(read(of) | threshold(9));
  };
  EXPECT_EQ(
      reduce(this->exec(),
             (read(frames.view()) | Pipeline{masked(frames.view(), mask.view())}).template as<float>(), mean,
             count)
          .get(),
      reduce(Cpu{}, read(frames.on_host) | cast<float> | masked(frames.on_host, mask.on_host), mean, count)
          .get());
}

TYPED_TEST(PipelinePatterns, ScansHistogramsAndSorts) {
  const Executor exec = this->exec();
  const Images<std::uint8_t> frames{exec, {2, 70, 300}};
  const PipelineChain chain = read(frames.view()) | Pipeline{multiply(0.3f)};
  const auto compiled = read(frames.on_host) | multiply(0.3f);
  const Cpu cpu;
  Buffer<float, 3> sums{exec, {2, 70, 300}}, expected_sums{cpu, {2, 70, 300}};
  inclusive_scan(exec, chain, sums.view());
  inclusive_scan(cpu, compiled, expected_sums.view());
  EXPECT_TRUE(same_bits(download(exec, sums.view()), download(cpu, expected_sums.view())));
  Buffer<int, 1> counts{exec, {9}}, expected{cpu, {9}};
  histogram(exec, chain, counts.view(), ValueRange{1, 70});
  histogram(cpu, compiled, expected.view(), ValueRange{1, 70});
  EXPECT_EQ(download(exec, counts.view()), download(cpu, expected.view()));
  const detail::Region keys = detail::region_of(counts.view());
  detail::sort_at_run_time(exec,
                           {"sort", detail::pixel_type_of<int>, SortOrder::ascending, keys, {}, keys, {}});
  isogrid::sort(cpu, expected.view(), expected.view());
  EXPECT_EQ(download(exec, counts.view()), download(cpu, expected.view()));
}

TYPED_TEST(PipelinePatterns, TheManualsSample) {
  const Executor exec = this->exec();
  const Images<Rgb> frames{exec, {1, 50, 60}};
  const auto frame = frames.view()[0];
  Buffer<float, 3> planes{exec, {3, 224, 224}};
  const auto tensor = planes.view();
  const struct {
    bool blur = true;
    float sigma = 1.5f;
  } config;
#include "pipelines/prepare.inc"
  const auto compiled = read(frames.on_host) | prepare | gaussian<5>(config.sigma);
  EXPECT_TRUE(gives_the_same(exec, read_planar<3>(tensor) | Pipeline{}, compiled));
#include "pipelines/by_name.inc"
  EXPECT_TRUE(gives_the_same(exec, read(frame) | listed,
                             read(frames.on_host) | resize({.width = 64, .height = 48}, area) | divide(255) |
                                 normalize(Rgbf{0.5f, 0.4f, 0.3f}, Rgbf{0.25f, 0.25f, 0.25f})));
#include "pipelines/reduce.inc"
  EXPECT_EQ(brightness, reduce(Cpu{}, compiled | gray, mean).get());
}

}  // namespace
}  // namespace isogrid::test
