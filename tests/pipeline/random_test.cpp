// Seeded pipelines of any steps, on any types and sizes. Fused on each executor, they have to give the bits
// of their steps run one at a time on `Cpu`.

#include <cstdlib>
#include <random>
#include <sstream>

#include "pipeline/pipelines.hpp"
#include "pipeline/scalar.hpp"
#include "pipeline/sources.hpp"

namespace isogrid::test {
namespace {

ISOGRID_PIPELINE_SUITE(RandomPipelines);

using detail::Array, detail::DType;

/// Dense images of a type that is known at run time.
struct Batch {
  Batch(const Executor& exec, const Extents<3>& extents, const detail::PixelType& pixel)
      : bytes{exec, {extents.count() * pixel.bytes}},
        array{array_of({bytes.view().data(),
                        bytes.space(),
                        3,
                        {extents[0], extents[1], extents[2]},
                        {extents[1] * extents[2] * pixel.bytes, extents[2] * pixel.bytes, pixel.bytes}},
                       dtype_of(pixel), {pixel.channels})} {}

  Buffer<std::byte, 1> bytes;
  Array array;
};

Batch run(const Executor& exec, const PipelineChain& chain) {
  Batch result{exec, extents_of<3>(chain), chain.type()};
  transform_pipeline(exec, chain, *packed_sink(result.array));
  return result;
}

/// As doubles, in which all NaNs can count as equal.
std::vector<double> numbers_in(const Executor& exec, const Batch& batch) {
  std::vector<std::byte> bytes = download(exec, batch.bytes.view());
  Array on_host = batch.array;
  on_host.data = bytes.data();
  std::vector<double> numbers(on_host.count());
  for (Index i = 0; i < on_host.count(); ++i) numbers[i] = detail::Scalar::at(on_host, i).as<double>();
  return numbers;
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  int from(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  double real(double least, double most) { return least + (most - least) * from(0, 9999) / 1e4; }
  const char* one_of(std::initializer_list<const char*> all) {
    return all.begin()[from(0, static_cast<int>(all.size()) - 1)];
  }
  const char* dtype() {
    return one_of({"uint8", "uint8", "uint8", "uint16", "float32", "float32", "int8", "int16", "int32",
                   "uint32", "int64", "float16", "bfloat16", "float64", "bool"});
  }

  std::vector<double> reals(Index count, double least, double most) {
    std::vector<double> all(count);
    for (double& each : all) each = real(least, most);
    return all;
  }

  /// A step that takes those images.
  Pipeline step_for(const Array& images) {
    items_ = images.extents[0] == 1 ? from(1, 3) : images.extents[0];
    channels_ = static_cast<int>(images.extents[3]);
    has_bytes_ = images.type == DType::uint8;
    const int kind = from(0, 9);
    if (kind < 3) return geometry(static_cast<int>(images.extents[2]), static_cast<int>(images.extents[1]));
    return kind < 5 ? stencil() : point(is_integral(images.type));
  }

 private:
  Argument constant(double least, double most) {
    switch (from(0, 4)) {
      case 0: return reals(channels_, least, most);
      case 1: return static_cast<int>(most);
      case 2: {
        std::vector<std::vector<double>> rows(items_);
        for (auto& row : rows) row = reals(channels_, least, most);
        return rows;
      }
      default: return real(least, most);
    }
  }

  Argument border() {
    const int kind = from(0, 3);
    if (kind == 0) return reals(channels_, 0, 255);
    return kind == 1 ? Argument{from(0, 255)} : Argument{one_of({"replicate", "reflect", "reflect_101"})};
  }

  const char* any_mode() {
    has_bytes_ = has_bytes_ && from(0, 1) == 0;
    if (has_bytes_) return one_of({"pillow_bilinear", "pillow_bicubic", "pillow12_lanczos"});
    return one_of({"linear", "linear", "nearest", "nearest_floor", "cubic", "area", "linear_antialiased",
                   "cubic_antialiased"});
  }

  Pipeline geometry(int cols, int rows) {
    const bool halves = from(0, 3) == 0;
    const std::pair<std::string, Argument> width{"width", halves ? (cols + 1) / 2 : from(1, 150)},
        height{"height", halves ? (rows + 1) / 2 : from(1, 50)};
    const auto box = [&] {
      return std::vector{from(-3, cols), from(-3, rows), from(1, cols), from(1, rows)};
    };
    switch (from(0, 10)) {
      case 0: return step("crop", {{"boxes", box()}, {"border", border()}});
      case 1: {
        std::vector<std::vector<int>> boxes(items_);
        std::ranges::generate(boxes, box);
        return step("crop", {{"boxes", boxes}}) | step("resize", {width, height});
      }
      case 2: return step("pad", {{"left", from(0, 9)}, {"bottom", from(0, 4)}, {"border", border()}});
      case 3: return step(one_of({"flip_left_right", "flip_up_down", "transpose"}));
      case 4: return step("letterbox", {width, height, {"fill", from(0, 255)}});
      case 5:
        return step("warp", {{"matrix", std::vector{reals(3, -0.3, 1), reals(3, 0, 1)}},
                             width,
                             height,
                             {"mode", one_of({"linear", "nearest", "cubic"})},
                             {"border", border()}});
      case 6:
        return step("flip", {{"left_right", std::vector<int>(items_, from(0, 1))}, {"up_down", from(0, 1)}});
      case 7: {
        std::vector<int> widths(items_);
        for (int& each : widths) each = from(1, 90);
        const Pipeline ragged = step("resize", {{"width", widths}, height, {"mode", any_mode()}});
        return ragged | step("resize", {{"longest_edge", from(1, 99)}, {"mode", any_mode()}}) |
               (halves ? step("pad_to", {{"border", border()}})
                       : step("center_crop", {width, height, {"border", border()}}));
      }
      default: return step("resize", {width, height, {"mode", any_mode()}});
    }
  }

  Pipeline stencil() {
    const int kind = from(0, 4);
    if (kind == 4)
      return step("gaussian",
                  {{"side", 2 * from(0, 4) + 1}, {"sigma", reals(items_, 0, 3)}, {"border", border()}});
    if (kind == 0) return step(one_of({"sobel_x", "sobel_magnitude", "median3x3"}), {{"border", border()}});
    if (kind == 1)
      return step("convolve", {{"weights", std::vector{reals(5, -1, 1), reals(5, 0, 1), reals(5, 0, 1)}},
                               {"border", border()}});
    return step(one_of({"gaussian", "box_blur", "erode", "dilate"}),
                {{"side", 2 * from(0, 6) + 1}, {"border", border()}});
  }

  Pipeline point(bool of_integers) {
    const bool is_color = channels_ == 3 || channels_ == 4;
    switch (from(0, 10)) {
      case 0: return step("cast", {{"dtype", dtype()}});
      case 1: return step("normalize", {{"mean", constant(0, 100)}, {"std", constant(1, 3)}});
      case 2: return step("threshold", {{"limit", constant(0, 200)}});
      case 3: return step("clamp", {{"low", constant(0, 50)}, {"high", 200}});
      case 4:
        return is_color ? step(one_of({"swap_rb", "swap_rb", "gray"})) : step("add_alpha", {{"alpha", 9}});
      case 5:
        return step("color_matrix", {{"matrix", std::vector{reals(channels_, 0, 1), reals(channels_, -1, 1),
                                                            reals(channels_, 0, 1)}}});
      case 6: return of_integers ? step("lookup", {{"table", reals(200, 0, 255)}}) : step("absolute");
      case 7:
        return step("map",
                    {{"function", one_of({"v -> v / 255", "v -> t = v * 0.5 + 1; t * t - t * 3 + 2",
                                          "v -> where(v % 7 < 3, v // 2, 9 - v)",
                                          "v -> uint8(255 * (abs(v) / 255) ** 0.45)", "v -> 4", "v -> v"})}});
      default:
        return step(one_of({"add", "subtract", "multiply", "divide"}), {{"operand", constant(0.5, 3)}});
    }
  }

  std::mt19937 engine_;
  Index items_ = 1;  ///< Of a list of parameters. A single image serves any number.
  int channels_ = 1;
  bool has_bytes_ = false;
};

void check(const Executor& exec, unsigned seed) {
  const Cpu cpu;
  Dice dice{seed};
  const Extents<3> extents{dice.from(1, 2), dice.from(1, 70), dice.from(1, seed % 5 == 0 ? 1200 : 140)};
  const int channels = std::array{1, 1, 2, 3, 3, 3, 4, 5}.at(dice.from(0, 7));
  std::vector<float> values = noise<float>(extents.count() * channels, seed);
  const Array floats =
      Array::copied(DType::float32, Extents{extents[0], extents[1], extents[2], channels}, values.data());
  Batch alone = run(cpu, read_array(floats) | step("cast", {{"dtype", dice.dtype()}}));
  Batch input{exec, extents, pixel_of(alone.array.type, channels)};
  copy(exec, alone.bytes.view(), input.bytes.view());
  exec.sync();
  Pipeline whole;
  for (int left = dice.from(1, 6); left > 0; --left) {
    const Pipeline next = dice.step_for(alone.array);
    whole |= next;
    alone = run(cpu, read_array(alone.array) | next);
  }
  const PipelineChain chain = read_array(input.array) | whole;
  EXPECT_TRUE(same_bits(numbers_in(exec, run(exec, chain)), numbers_in(cpu, alone)))
      << "seed " << seed << '\n'
      << describe(chain);
}

/// ISOGRID_TEST_SEEDS="FIRST COUNT" tries others.
TYPED_TEST(RandomPipelines, EqualTheirStepsRunOneAtATime) {
  unsigned first = 1, count = this->exec().name() == "cpu" ? 1500 : 16;
  if (const char* const seeds = std::getenv("ISOGRID_TEST_SEEDS"))
    std::istringstream{seeds} >> first >> count;
  for (unsigned seed = first; seed < first + count; ++seed) check(this->exec(), seed);
}

}  // namespace
}  // namespace isogrid::test
