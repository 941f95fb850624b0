#pragma once

#include <stdexcept>
#include <type_traits>
#include <vector>

#include "workloads/everyday/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::everyday {

/// isogrid's side of the calls, for pixels of one type.
template <class Channel, int Channels, Device device>
class Calls {
  template <class T>
  using PixelOf = std::conditional_t<Channels == 1, T, ig::Vec<T, Channels>>;
  using Pixel = PixelOf<Channel>;
  static constexpr bool has_bytes = sizeof(Channel) == 1;

 public:
  explicit Calls(const Job& job) : job_{job} {}

  Trial trial() const {
    const ig::Size size{.width = job_.to.width, .height = job_.to.height};
    const auto m = job_.matrix();
    switch (job_.call) {
      case Call::shrink_linear: return of([=] { return ig::resize(size, ig::linear_antialiased); });
      case Call::shrink_cubic: return of([=] { return ig::resize(size, ig::cubic_antialiased); });
      case Call::resize_linear: return of([=] { return ig::resize(size); });
      case Call::resize_area: return of([=] { return ig::resize(size, ig::area); });
      case Call::resize_cubic: return of([=] { return ig::resize(size, ig::cubic); });
      case Call::gaussian5: return of([] { return ig::gaussian<5>(sigma5); });
      case Call::gaussian15: return of([] { return ig::gaussian<15>(sigma15); });
      case Call::box7: return of(ig::box_blur<7>);
      case Call::box15: return of(ig::box_blur<15>);
      case Call::box31: return of(ig::box_blur<31>);
      case Call::median3: return of(ig::median3x3);
      case Call::dilate7: return dilated(ig::dilate<7>);
      case Call::dilate31: return dilated(ig::dilate<31>);
      case Call::pyr_down: return of(ig::gaussian<5>, [=] { return ig::resize(size, ig::nearest_floor); });
      case Call::affine:
        return of([=] { return ig::warp(ig::Affine{{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}}}, size); });
      case Call::perspective:
        return of([=] {
          return ig::warp(ig::Perspective{{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}},
                          size);
        });
      case Call::remap: {
        const ig::View<const ig::Vec<float, 2>, 2> map{
            job_.positions().data(device), {size.height, size.width}, space_of(device)};
        return of([=] { return ig::remap(map); });
      }
      case Call::turn: return of([] { return ig::quarter_turns(1); });
      case Call::flip: return of([] { return ig::flip_left_right; });
      case Call::mean_variance: return statistics();
      default: return of_colors();
    }
  }

 private:
  /// Half a level for rounding, and a little for positions in floats, whose error grows with the image.
  double levels() const { return (has_bytes ? 0.5 : 0) + 0.1 * std::max(job_.from.width / 1920.0, 1.0); }

  template <class P>
  static ig::View<P, 3> view(Memory& memory, const Images& images) {
    return {memory.on(device), {images.frames, images.height, images.width}, space_of(device)};
  }

  /// Each of `make` gives a step.
  template <class From = Pixel, class To = From, class... Make>
  Trial of(Make... make) const {
    return job_.checked(levels(),
                        [=, exec = executor_for<device>(), from = view<From>(job_.input(), job_.from),
                         to = view<To>(job_.output(), job_.to)] {
                          ig::transform(exec, (ig::read(from) | ... | make()), ig::write(to));
                        });
  }

  template <class Make>
  Trial dilated(Make make) const {
    if constexpr (has_bytes)
      if (job_.from.channels == 1) return of<Channel>(make);
    return of(make);
  }

  Trial of_colors() const {
    if constexpr (Channels >= 3)
      if (job_.call == Call::gray) return of<Pixel, Channel>([] { return ig::gray; });
    if constexpr (has_bytes)
      if (job_.call == Call::lookup) return of([] { return ig::lookup(table()); });
    if constexpr (has_bytes && Channels == 3) return job_.call == Call::from_nv12 ? from_nv12() : to_nv12();
    throw std::logic_error("these pixels have no such call");
  }

  Trial from_nv12() const {
    const int height = job_.to.height, width = job_.to.width;
    const auto planes = view<std::uint8_t>(job_.input(), job_.from);
    std::vector<ig::Nv12> frames;
    frames.reserve(job_.from.frames);
    for (int i = 0; i < job_.from.frames; ++i)
      frames.emplace_back(
          ig::View<const std::uint8_t, 2>{&planes(i, 0, 0), {height, width}, space_of(device)},
          ig::View<const ig::Vec<std::uint8_t, 2>, 2>{
              &planes(i, height, 0), {height / 2, width / 2}, space_of(device)});
    return job_.checked(levels(),
                        [=, exec = executor_for<device>(), to = view<Pixel>(job_.output(), job_.to)] {
                          ig::transform(exec, ig::read(frames), ig::write(to));
                        });
  }

  Trial to_nv12() const {
    const int frames = job_.from.frames, height = job_.from.height, width = job_.from.width;
    const auto planes = view<std::uint8_t>(job_.output(), job_.to);
    const ig::View<ig::Vec<std::uint8_t, 2>, 3> pairs{
        planes.data(), {frames, job_.to.height, width / 2}, space_of(device)};
    const auto luma = planes.slice(1, 0, height);
    const auto chroma = pairs.slice(1, height, height / 2);
    return job_.checked(levels(),
                        [=, exec = executor_for<device>(), from = view<Pixel>(job_.input(), job_.from)] {
                          ig::transform(exec, ig::read(from), ig::write_nv12(luma, chroma));
                        });
  }

  Trial statistics() const {
    using Result = PixelOf<double>;
    auto* const results = static_cast<double*>(job_.output().on(device));
    const ig::Tuple<ig::View<Result, 1>, ig::View<Result, 1>> to{
        ig::View<Result, 1>{results, {1}, space_of(device)},
        ig::View<Result, 1>{results + Channels, {1}, space_of(device)}};
    return job_.checked(0.01,
                        [=, exec = executor_for<device>(), from = view<Pixel>(job_.input(), job_.from)] {
                          ig::reduce_into(exec, ig::read(from), to, ig::mean, ig::variance);
                        });
  }

  Job job_;
};

/// Adds isogrid's cases for the variants that have such pixels.
template <class Channel, int Channels>
bool add_isogrid() {
  for (const Variant& variant : variants()) {
    if (variant.channel_bytes != sizeof(Channel) || variant.channels != Channels) continue;
    add_cases(variant, Device::cpu, "isogrid",
              [](const Job& job) { return Calls<Channel, Channels, Device::cpu>{job}.trial(); });
#ifdef __CUDACC__
    add_cases(variant, Device::cuda, "isogrid",
              [](const Job& job) { return Calls<Channel, Channels, Device::cuda>{job}.trial(); });
#endif
  }
  return true;
}

}  // namespace bench::everyday
