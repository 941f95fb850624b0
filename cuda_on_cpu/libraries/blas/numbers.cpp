#include "libraries/blas/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "isogrid_cc/device/small_floats.h"

namespace isogrid::cc::blas {
namespace {

// Each format has the type that it is stored in, and widens it to a double and back.

template <class T>
struct Float {
  using Stored = T;
  static double widen(T x) { return x; }
  static T narrow(double x) { return static_cast<T>(x); }
};

template <class Format>
struct Float16 {
  using Stored = unsigned short;
  static double widen(Stored bits) { return Format::widen(bits); }
  static Stored narrow(double x) { return Format::nearest(static_cast<float>(x)); }
};

template <SmallFloat format>
struct Float8 {
  using Stored = std::uint8_t;
  static double widen(Stored bits) { return from_small_float(format, bits); }
  static Stored narrow(double x) { return to_small_float(format, x, Rounding::nearest, /*saturates=*/true); }
};

/// It wraps, as a GPU's sums do.
template <class T>
struct Integer {
  using Stored = T;
  static double widen(T x) { return static_cast<double>(x); }
  static T narrow(double x) { return static_cast<T>(std::llrint(x)); }
};

struct Byte : Integer<std::int8_t> {
  static Stored narrow(double x) { return Integer::narrow(std::clamp(x, -128.0, 127.0)); }
};

/// Calls `visit` with the format of the type's real part, if it is supported.
void with_format(cudaDataType type, auto visit) {
  switch (real_type_of(type)) {
    case CUDA_R_32F: visit(Float<float>{}); break;
    case CUDA_R_64F: visit(Float<double>{}); break;
    case CUDA_R_16F: visit(Float16<HalfFormat>{}); break;
    case CUDA_R_16BF: visit(Float16<BFloat16Format>{}); break;
    case CUDA_R_8F_E4M3: visit(Float8<SmallFloat::e4m3>{}); break;
    case CUDA_R_8F_E5M2: visit(Float8<SmallFloat::e5m2>{}); break;
    case CUDA_R_8I: visit(Byte{}); break;
    case CUDA_R_32I: visit(Integer<std::int32_t>{}); break;
    case CUDA_R_64I: visit(Integer<std::int64_t>{}); break;
    default: break;
  }
}

}  // namespace

cudaDataType real_type_of(cudaDataType type) {
  switch (type) {
    case CUDA_C_32F: return CUDA_R_32F;
    case CUDA_C_64F: return CUDA_R_64F;
    case CUDA_C_16F: return CUDA_R_16F;
    case CUDA_C_16BF: return CUDA_R_16BF;
    case CUDA_C_8I: return CUDA_R_8I;
    default: return type;
  }
}

bool is_complex(cudaDataType type) { return real_type_of(type) != type; }

Index bytes_of(cudaDataType type) {
  Index bytes = 0;
  with_format(type, [&]<class Format>(Format) { bytes = sizeof(typename Format::Stored); });
  return is_complex(type) ? 2 * bytes : bytes;
}

cudaDataType arithmetic_for(cudaDataType type) {
  if (is_complex(type)) return type == CUDA_C_64F ? type : CUDA_C_32F;
  return type == CUDA_R_64F || type == CUDA_R_32I ? CUDA_R_64F : CUDA_R_32F;
}

void load(Pointer from, Index step, std::span<Number> numbers) {
  const Index pitch = step * bytes_of(from.type);
  const bool has_two_parts = is_complex(from.type);
  with_format(from.type, [&]<class Format>(Format) {
    typename Format::Stored part;
    const auto widened = [&](const std::byte* place) {
      std::memcpy(&part, place, sizeof part);
      return Format::widen(part);
    };
    const std::byte* place = from.data;
    for (Number& number : numbers) {
      number = {widened(place), has_two_parts ? widened(place + sizeof part) : 0};
      place += pitch;
    }
  });
}

void store(std::span<const Number> numbers, Pointer to, Index step) {
  const Index pitch = step * bytes_of(to.type);
  const bool has_two_parts = is_complex(to.type);
  with_format(to.type, [&]<class Format>(Format) {
    const auto put = [](double x, std::byte* place) {
      const typename Format::Stored part = Format::narrow(x);
      std::memcpy(place, &part, sizeof part);
    };
    std::byte* place = to.data;
    for (const Number& number : numbers) {
      put(number.real(), place);
      if (has_two_parts) put(number.imag(), place + sizeof(typename Format::Stored));
      place += pitch;
    }
  });
}

}  // namespace isogrid::cc::blas
