#pragma once

#include <string_view>

// What the arguments of steps call the values of an enumeration, in its order.
namespace isogrid::detail {

inline constexpr std::string_view bayer_names[] = {"rggb", "grbg", "gbrg", "bggr"};
inline constexpr std::string_view equalization_names[] = {"opencv", "pillow"};
inline constexpr std::string_view border_names[] = {"replicate", "reflect", "reflect_101", "wrap"};
inline constexpr std::string_view placement_names[] = {"center", "top_left"};
inline constexpr std::string_view rounding_names[] = {"down", "half_up", "yolo"};
inline constexpr std::string_view sampling_names[] = {"linear", "nearest", "cubic"};

}  // namespace isogrid::detail
