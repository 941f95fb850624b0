#pragma once

// The part of the standard library that device code uses. NVRTC has none, so there it is defined here. A
// device header includes this and no standard header.
#ifdef __CUDACC_RTC__
#include "isogrid/core/standard_for_nvrtc.hpp"
#else
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#endif
