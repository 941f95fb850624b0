// Every Halide pipeline is in this one file, because Halide.h is slow to compile.

#include <Halide.h>

#include <cstdint>
#include <functional>

#include "workloads/crops/workload.hpp"
#include "workloads/imagenet.hpp"
#include "workloads/normalize/workload.hpp"

namespace bench {
namespace {

using Halide::Buffer;
using Halide::cast;
using Halide::Expr;
using Halide::Func;
using Halide::RDom;
using Halide::unsafe_promise_clamped;
using Halide::Var;

const Var x("x"), y("y"), c("c"), n("n");

/// Compiles `result` for this processor now, and returns the call that fills `output`.
std::function<void()> compiled(const Func& result, Buffer<> output) {
  const Halide::Target target = Halide::get_host_target()
                                    .with_feature(Halide::Target::NoAsserts)
                                    .with_feature(Halide::Target::NoBoundsQuery);
  Halide::Pipeline pipeline(result);
  pipeline.compile_jit(target);
  return [=]() mutable { pipeline.realize(output, target); };
}

/// One multiply-add with constants, once `c` is unrolled.
Expr normalized(const Expr& value) {
  using imagenet::mean, imagenet::stddev;
  return value * mux(c, {1 / stddev[0], 1 / stddev[1], 1 / stddev[2]}) -
         mux(c, {mean[0] / stddev[0], mean[1] / stddev[1], mean[2] / stddev[2]});
}

Expr mix(const Expr& a, const Expr& b, const Expr& weight) {
  return cast<float>(a) + (cast<float>(b) - cast<float>(a)) * weight;
}

/// The first of the two source pixels around an output pixel's centre, and the weight of the second.
struct Tap {
  Tap(const Expr& output, const Expr& source_length, int output_length) {
    const Expr length = cast<float>(source_length);
    const Expr centre = clamp((output + 0.5f) * (length / output_length) - 0.5f, 0.0f, length - 1);
    first = min(cast<int>(centre), source_length - 2);
    weight = centre - first;
  }

  Expr first, weight;
};

Trial normalize_pipeline() {
  normalize::Data& d = normalize::data(Device::cpu);
  const auto frame = Buffer<std::uint8_t>::make_interleaved(d.frame.data(), d.width, d.height, 3);
  Func planes;
  planes(x, y, c) = normalized(cast<float>(frame(x, y, 2 - c)));
  planes.bound(c, 0, 3).reorder(c, x, y).unroll(c).vectorize(x, 32).parallel(y, 16);
  return d.planes.written_by(Device::cpu, normalize::tolerance,
                             compiled(planes, Buffer<float>(d.planes.data(), d.width, d.height, 3)));
}

/// Blends two rows of a box with dense loads, then samples along the blend. That beat both the direct form
/// and the horizontal pass first.
///
/// Halide cannot infer the bounds of a box that comes from a buffer, and would blend whole rows of the frame;
/// a reduction domain with a `where` stops at the box's last vector, which in this workload is inside the
/// frame.
class CropsPipeline {
 public:
  enum class Precision { bytes, floats };

  Trial trial(crops::Variant variant, Precision precision) {
    const Tap across(x, width_, crops::side);
    Func column;
    column(x, n) = Halide::Tuple(across.first, across.weight);
    const Expr left = unsafe_promise_clamped(column(x, n)[0], 0, width_ - 2);

    const bool in_bytes = precision == Precision::bytes;
    const auto channel_at = in_bytes ? blend_to_packed_bytes() : blend_to_floats();
    const Expr value = mix(channel_at(left), channel_at(left + 1), column(x, n)[1]);
    tensor_(x, y, c, n) =
        normalized(variant == crops::Variant::gamma ? fast_pow(value, crops::gamma_exponent) : value);

    tensor_.bound(x, 0, crops::side).bound(y, 0, crops::side).bound(c, 0, 3);
    tensor_.reorder(c, x, y, n).unroll(c).vectorize(x, lanes).parallel(n);
    column.compute_at(tensor_, n).vectorize(x, lanes);
    blend_.compute_at(tensor_, y).store_in(Halide::MemoryType::Stack);

    Output<float>& output = crops::tensor(variant);
    return output.written_by(
        Device::cpu, in_bytes ? crops::byte_tolerance : crops::float_tolerance,
        compiled(tensor_, Buffer<float>(output.data(), crops::side, crops::side, 3, crops::box_count)));
  }

 private:
  /// Channel `c` of the blended row, at a column of the box.
  using ChannelAt = std::function<Expr(const Expr&)>;

  static constexpr int lanes = 16;

  /// Rounds to whole grey levels, as OpenCV does, so that one gather fetches a pixel's three channels.
  ChannelAt blend_to_packed_bytes() {
    RDom r(0, lanes, 0, crops::frame_width / lanes);
    r.where(r.y * lanes < width_);
    const Expr column = r.y * lanes + r.x, weight = cast<std::uint16_t>(down_.weight * 256 + 0.5f);
    const auto blended = [&](int channel) {
      const Expr upper = cast<std::uint16_t>(frame_(frame_column(column), frame_row(0), channel));
      const Expr lower = cast<std::uint16_t>(frame_(frame_column(column), frame_row(1), channel));
      return cast<int>((upper * (256 - weight) + lower * weight + 128) >> 8);
    };
    blend_(x, y, n) = Halide::undef<int>();
    blend_(column, y, n) = blended(2) | blended(1) << 8 | blended(0) << 16;
    blend_.update().allow_race_conditions().vectorize(r.x);
    return [this](const Expr& at) { return blend_(at, y, n) >> 8 * c & 255; };
  }

  /// Keeps isogrid's precision. The channels stay interleaved, which spares the shuffles.
  ChannelAt blend_to_floats() {
    constexpr int row_bytes = 3 * crops::frame_width, step = 4 * lanes;
    const Buffer<std::uint8_t> bytes(frame_.data(), row_bytes, crops::frame_height);
    RDom r(0, step, 0, row_bytes / step);
    r.where(r.y * step < 3 * width_);
    const Expr offset = r.y * step + r.x;
    const Expr at_byte = unsafe_promise_clamped(3 * boxes_(0, n) + offset, 0, row_bytes - 1);
    blend_(x, y, n) = Halide::undef<float>();
    blend_(offset, y, n) = mix(bytes(at_byte, frame_row(0)), bytes(at_byte, frame_row(1)), down_.weight);
    blend_.update().allow_race_conditions().vectorize(r.x);
    return [this](const Expr& at) { return Expr(blend_(3 * at + 2 - c, y, n)); };
  }

  Expr frame_column(const Expr& column) const {
    return unsafe_promise_clamped(boxes_(0, n) + column, 0, crops::frame_width - 1);
  }
  Expr frame_row(int tap) const {
    return unsafe_promise_clamped(boxes_(1, n) + down_.first + tap, 0, crops::frame_height - 1);
  }

  Buffer<std::uint8_t> frame_ = Buffer<std::uint8_t>::make_interleaved(
      crops::frame().data(), crops::frame_width, crops::frame_height, 3);
  Buffer<int> boxes_{&crops::boxes().front().x, 4, crops::box_count};
  Expr width_ = clamp(boxes_(2, n), 2, crops::frame_width);
  Tap down_{y, clamp(boxes_(3, n), 2, crops::frame_height), crops::side};
  Func blend_, tensor_;
};

template <crops::Variant variant, CropsPipeline::Precision precision>
Trial crops_pipeline() {
  return CropsPipeline().trial(variant, precision);
}

using enum crops::Variant;
using enum CropsPipeline::Precision;

const Case cases[] = {{"crops/cpu/halide", crops_pipeline<plain, bytes>},
                      {"crops/cpu/halide_float", crops_pipeline<plain, floats>},
                      {"crops_gamma/cpu/halide", crops_pipeline<gamma, bytes>},
                      {"normalize/cpu/halide", normalize_pipeline}};

}  // namespace
}  // namespace bench
