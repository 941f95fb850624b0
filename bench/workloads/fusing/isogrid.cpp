// Two steps in one chain, against `split`: the same two through a buffer of the same values. Both end in
// bytes.
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "harness/case.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::fusing {
namespace {

constexpr int width = 1920, height = 1080;
constexpr ig::Size whole{.width = width, .height = height}, small{.width = 224, .height = 224};

constexpr int frames_on(Device device) { return device == Device::cuda ? 16 : 1; }

template <Device device>
std::uint8_t* pixels() {
  static Array<std::uint8_t> bytes = random_bytes(frames_on(device) * height * width * 3);
  return bytes.data(device);
}

template <Device device>
auto bgr() {
  return ig::read(
      ig::View<const Bgr, 3>{pixels<device>(), {frames_on(device), height, width}, space_of(device)});
}

template <Device device>
auto nv12() {
  std::vector<ig::Nv12> list;
  for (int i = 0; i < frames_on(device); ++i) {
    std::uint8_t* const luma = pixels<device>() + i * height * width * 3;
    list.emplace_back(ig::View<const std::uint8_t, 2>{luma, {height, width}, space_of(device)},
                      ig::View<const ig::Vec<std::uint8_t, 2>, 2>{
                          luma + height * width, {height / 2, width / 2}, space_of(device)});
  }
  return ig::read(list);
}

/// By 12 degrees about the middle, with borders in view.
auto turned(ig::Size size) {
  const float cos = std::cos(0.2094f), sin = std::sin(0.2094f);
  const float x = static_cast<float>(size.width) / 2, y = static_cast<float>(size.height) / 2;
  return ig::warp(ig::Affine{{{cos, -sin, x - cos * x + sin * y}, {sin, cos, y - sin * x - cos * y}}}, size);
}

template <Device device, class First, class Second>
Trial make_trial(bool split, const First& first, const Second& second) {
  using Between = ig::Buffer<typename First::Value, 3>;
  const auto exec = executor_for<device>();
  const auto between = std::make_shared<Between>(exec, ig::extents_of<3>(first));
  const auto output = std::make_shared<ig::Buffer<Bgr, 3>>(exec, ig::extents_of<3>(first | second));
  const auto run = [=](bool in_two) {
    if (in_two) {
      ig::transform(exec, first, ig::write(between->view()));
      ig::transform(exec, ig::read(between->view()) | second, ig::write(output->view()));
    } else {
      ig::transform(exec, first | second, ig::write(output->view()));
    }
  };
  const auto result = [=](bool in_two) {
    std::vector<Bgr> values(output->size());
    ig::fill(exec, output->view(), Bgr{in_two ? std::uint8_t{1} : std::uint8_t{2}});
    run(in_two);
    ig::copy(exec, output->view(), ig::View{values.data(), output->extents()});
    exec.sync();
    return values;
  };
  return {.run = [=] { run(split); },
          .check =
              [=] {
                if (result(false) != result(true)) throw std::runtime_error("fused and split differ");
              }};
}

template <Device device>
std::vector<Case> cases() {
  std::vector<Case> made;
  const auto add = [&](const std::string& name, const auto& first, const auto& second) {
    const std::string prefix = name + (device == Device::cuda ? "/cuda/" : "/cpu/");
    for (const bool split : {false, true})
      made.emplace_back(prefix + (split ? "split" : "isogrid"),
                        [=] { return make_trial<device>(split, first(), second); });
  };
  const auto blurred = [] { return bgr<device>() | ig::gaussian<7>(1.4f); };
  const auto shrink = ig::resize(small, ig::linear_antialiased);
  add("shrink_warp", [shrink] { return bgr<device>() | shrink; }, turned(small));
  add("blur_warp", blurred, turned(whole));
  add("nv12_warp", nv12<device>, turned(whole));
  add("blur_turn", blurred, ig::quarter_turns(1));
  add("blur_shrink", blurred, shrink);
  add("swap_resize", [] { return bgr<device>() | ig::swap_rb; }, ig::resize({.width = 1280, .height = 720}));
  return made;
}

const std::vector<Case> on_cpu = cases<Device::cpu>();
#ifdef __CUDACC__
const std::vector<Case> on_gpu = cases<Device::cuda>();
#endif

}  // namespace
}  // namespace bench::fusing
