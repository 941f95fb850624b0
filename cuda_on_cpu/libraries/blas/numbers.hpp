#pragma once

// The types of elements are values here, so that one routine serves all of them.

#include <complex>
#include <span>

#include "isogrid/core/extents.hpp"
#include "isogrid_cc/libraries/blas.h"

namespace isogrid::cc::blas {

/// Holds an element of any type exactly.
using Number = std::complex<double>;

constexpr cudaDataType type_at(const float*) { return CUDA_R_32F; }
constexpr cudaDataType type_at(const double*) { return CUDA_R_64F; }
constexpr cudaDataType type_at(const cuComplex*) { return CUDA_C_32F; }
constexpr cudaDataType type_at(const cuDoubleComplex*) { return CUDA_C_64F; }
constexpr cudaDataType type_at(const __half*) { return CUDA_R_16F; }
constexpr cudaDataType type_at(const __nv_bfloat16*) { return CUDA_R_16BF; }
constexpr cudaDataType type_at(const int*) { return CUDA_R_32I; }
constexpr cudaDataType type_at(const std::int64_t*) { return CUDA_R_64I; }

/// 0 for a type that is not supported.
Index bytes_of(cudaDataType type);
bool is_complex(cudaDataType type);
cudaDataType real_type_of(cudaDataType type);

/// The one of BLAS's four types that results of this type are computed in. A double holds sums of bytes
/// exactly.
cudaDataType arithmetic_for(cudaDataType type);

struct Pointer {
  Pointer() = default;
  Pointer(const void* address, cudaDataType own_type)
      : data(static_cast<std::byte*>(const_cast<void*>(address))), type(own_type) {}
  template <class T>
  Pointer(const T* address) : Pointer(address, type_at(address)) {}

  Pointer operator+(Index elements) const { return {data + elements * bytes_of(type), type}; }

  std::byte* data = nullptr;
  cudaDataType type = CUDA_R_32F;
};

// The elements lie `step` apart. A real type takes the real part; bytes and 8-bit floats saturate.
void load(Pointer from, Index step, std::span<Number> numbers);
void store(std::span<const Number> numbers, Pointer to, Index step);

inline Number load(Pointer from) {
  Number number;
  load(from, 1, {&number, 1});
  return number;
}

inline void store(Number number, Pointer to) { store({&number, 1}, to, 1); }

}  // namespace isogrid::cc::blas
