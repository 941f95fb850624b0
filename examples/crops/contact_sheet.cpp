#include <algorithm>
#include <cmath>
#include <cstdint>

#include "crops/tensor.hpp"

namespace examples::crops {

Image contact_sheet(isogrid::View<const float, 4> tensor) {
  constexpr int gap = 4, step = side + gap;
  constexpr std::uint8_t white = 255;
  const int count = static_cast<int>(tensor.extent(0));
  const int columns = std::min(count, static_cast<int>(std::ceil(std::sqrt(2.0 * count))));
  const int rows = (count + columns - 1) / columns;

  Image sheet(gap + columns * step, gap + rows * step, 3, white);
  for (int n = 0; n < count; ++n) {
    const int top = gap + n / columns * step, left = gap + n % columns * step;
    for (int c = 0; c < 3; ++c)
      for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
          sheet.pixel(top + y, left + x)[c] =
              isogrid::saturate_cast<std::uint8_t>(tensor(n, c, y, x) * stddev[c] + mean[c]);
  }
  return sheet;
}

}  // namespace examples::crops
