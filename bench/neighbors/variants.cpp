// The everyday calls on their neighbors: other types, numbers of channels and sizes.
#include <string>

#include "workloads/everyday/workload.hpp"

namespace bench::everyday {

std::vector<Variant> variants() {
  struct Size {
    int width, height;
  };
  // The second has an odd width, so its rows start at any address.
  constexpr Size sizes[] = {{1920, 1080}, {1919, 1081}, {640, 480}, {3840, 2160}};
  std::vector<Variant> all;
  for (const auto& [bytes, type] : {std::pair{1, "u8"}, {2, "u16"}, {4, "f32"}})
    for (const int channels : {1, 3, 4})
      for (const auto [width, height] : sizes)
        all.push_back(
            {bytes, channels, width, height,
             std::string{"."} + type + 'x' + std::to_string(channels) + '.' + std::to_string(width)});
  return all;
}

}  // namespace bench::everyday
