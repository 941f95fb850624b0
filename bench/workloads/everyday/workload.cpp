#include "workloads/everyday/workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>
#include <stdexcept>

#include "harness/floor.hpp"
#include "harness/gpu.hpp"
#include "workloads/everyday/reference.hpp"

namespace bench::everyday {
namespace {

/// In the order of `Call`.
constexpr const char* names[] = {
    "shrink_linear", "shrink_cubic", "resize_linear", "resize_area", "resize_cubic", "gaussian5",
    "gaussian15",    "box7",         "box15",         "box31",       "median3",      "dilate7",
    "dilate31",      "pyr_down",     "affine",        "perspective", "remap",        "turn",
    "flip",          "gray",         "lookup",        "from_nv12",   "to_nv12",      "mean_variance"};

bool applies(Call call, const Variant& variant) {
  if (call == Call::from_nv12 || call == Call::to_nv12)
    return variant.channel_bytes == 1 && variant.channels == 3;
  if (call == Call::lookup) return variant.channel_bytes == 1;
  return call != Call::gray || variant.channels >= 3;
}

Images resized(Images images, int width, int height) {
  images.width = width;
  images.height = height;
  return images;
}

Images as_nv12(const Images& rgb) { return {rgb.frames, rgb.height * 3 / 2, rgb.width, 1, 1}; }

/// All jobs share their memory, which is as large as the largest variant needs.
std::size_t most_bytes(Device device) {
  std::size_t most = 0;
  for (const Variant& variant : variants())
    most = std::max(most, Job{Call::flip, variant, device}.from.bytes());
  return most;
}

/// The first and the last few, where borders are, and some between them.
std::vector<int> sampled(int count) {
  std::vector<int> chosen;
  for (int i = 0; i < count; i += i < 3 || i >= count - 4 ? 1 : std::min(count / 41 + 1, count - 3 - i))
    chosen.push_back(i);
  return chosen;
}

void check(const Job& job, Conventions conventions, double levels, const std::function<void()>& run) {
  const Images& to = job.to;
  auto* const host = static_cast<std::byte*>(job.output().on(Device::cpu));
  auto* const written = static_cast<std::byte*>(job.output().on(job.device));
  const std::vector<int> rows = sampled(to.frames * to.height);
  for (const int row : rows) {
    std::memset(host + row * to.pitch(), Memory::spoiled, to.pitch());
    if (written != host) gpu::copy(host + row * to.pitch(), written + row * to.pitch(), to.pitch());
  }
  run();
  const double tolerance = levels * (to.channel_bytes == 2 ? 257 : 1);
  for (const int row : rows) {
    if (written != host) gpu::copy(written + row * to.pitch(), host + row * to.pitch(), to.pitch());
    for (const int col : sampled(to.width))
      for (int c = 0; c < to.channels; ++c) {
        const Place place{row / to.height, row % to.height, col, c};
        const double found = value_in(to, host, place), wanted = expected(job, conventions, place);
        if (std::abs(found - wanted) <= tolerance) continue;
        std::ostringstream message;
        message << "row " << row << ", column " << col << " is " << found << ", not " << wanted;
        throw std::runtime_error(message.str());
      }
  }
}

Trial floor(const Job& job) {
  const std::size_t written = job.call == Call::mean_variance ? 0 : job.to.bytes();
  return floor_trial(job.device, job.input(), job.from.bytes(), &job.output(), written);
}

const bool floors_added = [] {
  for (const Variant& variant : variants())
    for (const Device device : {Device::cpu, Device::cuda}) add_cases(variant, device, "floor", floor);
  return true;
}();

}  // namespace

Job::Job(Call which, const Variant& variant, Device where)
    : call{which},
      device{where},
      from{1, variant.height, variant.width, variant.channels, variant.channel_bytes} {
  if (device == Device::cuda) from.frames = from.channels * from.channel_bytes <= 4 ? 16 : 4;
  if (variant.suffix.empty() && (call == Call::dilate7 || call == Call::dilate31)) from.channels = 1;
  // These take pixels in pairs.
  if (call == Call::from_nv12 || call == Call::to_nv12 || call == Call::pyr_down)
    from = resized(from, from.width / 2 * 2, from.height / 2 * 2);
  to = from;
  switch (call) {
    case Call::shrink_linear:
    case Call::shrink_cubic: to = resized(from, 224, 224); break;
    case Call::resize_linear: to = resized(from, from.width * 2 / 3, from.height * 2 / 3); break;
    case Call::pyr_down:
    case Call::resize_area: to = resized(from, from.width / 2, from.height / 2); break;
    case Call::resize_cubic: from = resized(to, to.width / 2, to.height / 2); break;
    case Call::turn: to = resized(from, from.height, from.width); break;
    case Call::gray: to.channels = 1; break;
    case Call::from_nv12: from = as_nv12(to); break;
    case Call::to_nv12: to = as_nv12(from); break;
    case Call::mean_variance: to = {1, 1, 2, from.channels, sizeof(double)}; break;
    default: break;
  }
}

Memory& Job::input() const {
  static std::map<std::pair<Device, bool>, Memory> made;
  const std::pair key{device, from.channel_bytes == sizeof(float)};
  if (made.contains(key)) return made.at(key);
  if (!key.second) return made.emplace(key, random_bytes(most_bytes(device))).first->second;
  Array<float> floats = random_floats(most_bytes(device) / sizeof(float));
  for (float& value : floats.host()) value *= 255;
  return made.emplace(key, floats).first->second;
}

Memory& Job::output() const {
  static std::map<Device, Memory> made;
  return made.try_emplace(device, most_bytes(device)).first->second;
}

Array<float>& Job::positions() const {
  static std::map<std::pair<int, int>, Array<float>> made;
  const auto [entry, is_new] = made.try_emplace({to.width, to.height}, 2 * to.width * to.height);
  // A lens that bends lines outwards, by a tenth at the corners.
  const double x = to.width / 2.0, y = to.height / 2.0;
  float* next = entry->second.data();
  for (int row = 0; is_new && row < to.height; ++row)
    for (int col = 0; col < to.width; ++col) {
      const double scale = 1 - 0.1 * ((col - x) * (col - x) + (row - y) * (row - y)) / (x * x + y * y);
      *next++ = static_cast<float>(x + (col - x) * scale);
      *next++ = static_cast<float>(y + (row - y) * scale);
    }
  return entry->second;
}

std::array<float, 9> Job::matrix() const {
  const auto width = static_cast<float>(to.width), height = static_cast<float>(to.height);
  if (call == Call::perspective)
    return {1.02f, 0.05f, -0.01f * width, -0.02f, 1.04f, 0.01f * height, 0.04f / width, 0.03f / height, 1};
  // By 12 degrees about the middle, with borders in view.
  const float cos = std::cos(0.2094f), sin = std::sin(0.2094f), x = width / 2, y = height / 2;
  return {cos, -sin, x - cos * x + sin * y, sin, cos, y - sin * x - cos * y, 0, 0, 1};
}

Trial Job::checked(double levels, const std::function<void()>& run) const {
  return {.run = run, .check = [=, job = *this] { check(job, Conventions::isogrid, levels, run); }};
}

Trial Job::checked_as_opencv(double levels, const std::function<void()>& run) const {
  return {.run = run, .check = [=, job = *this] { check(job, Conventions::opencv, levels, run); }};
}

const std::vector<std::uint8_t>& table() {
  static const std::vector<std::uint8_t> gamma = [] {
    std::vector<std::uint8_t> entries(256);
    for (int i = 0; i < 256; ++i) entries[i] = static_cast<std::uint8_t>(255 * std::pow(i / 255.0, 0.45));
    return entries;
  }();
  return gamma;
}

void add_cases(const Variant& variant, Device device, const std::string& contender,
               const std::function<Trial(const Job&)>& prepare) {
  for (int number = 0; number < std::ssize(names); ++number) {
    const auto call = static_cast<Call>(number);
    if (!applies(call, variant)) continue;
    const Case added{
        names[number] + variant.suffix + (device == Device::cuda ? "/cuda/" : "/cpu/") + contender,
        [=] { return prepare({call, variant, device}); }};
  }
}

}  // namespace bench::everyday
