#pragma once

// CUDA's vector types and their make_ functions, with CUDA's sizes and alignments. Valid C too.

// Programs test these guards before they declare look-alikes of their own.
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#ifdef __cplusplus
#define ISOGRID_CC_INLINE inline
#else
#define ISOGRID_CC_INLINE static inline
#endif

#define ISOGRID_CC_VECTOR(Name, T, alignment, fields, ...)  \
  typedef struct __attribute__((aligned(alignment))) Name { \
    T ISOGRID_CC_UNPACK fields;                             \
  } Name;                                                   \
  ISOGRID_CC_INLINE Name make_##Name(__VA_ARGS__) {         \
    const Name made = {ISOGRID_CC_UNPACK fields};           \
    return made;                                            \
  }
#define ISOGRID_CC_UNPACK(...) __VA_ARGS__

#define ISOGRID_CC_VECTOR4(Name, T, alignment) \
  ISOGRID_CC_VECTOR(Name, T, alignment, (x, y, z, w), T x, T y, T z, T w)

#define ISOGRID_CC_VECTORS(stem, T)                                  \
  ISOGRID_CC_VECTOR(stem##1, T, sizeof(T), (x), T x)                 \
  ISOGRID_CC_VECTOR(stem##2, T, 2 * sizeof(T), (x, y), T x, T y)     \
  ISOGRID_CC_VECTOR(stem##3, T, sizeof(T), (x, y, z), T x, T y, T z) \
  ISOGRID_CC_VECTOR4(stem##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define ISOGRID_CC_WIDE_VECTORS(stem, T) \
  ISOGRID_CC_VECTORS(stem, T)            \
  ISOGRID_CC_VECTOR4(stem##4_16a, T, 16) \
  ISOGRID_CC_VECTOR4(stem##4_32a, T, 32)

ISOGRID_CC_VECTORS(char, signed char)
ISOGRID_CC_VECTORS(uchar, unsigned char)
ISOGRID_CC_VECTORS(short, short)
ISOGRID_CC_VECTORS(ushort, unsigned short)
ISOGRID_CC_VECTORS(int, int)
ISOGRID_CC_VECTORS(uint, unsigned)
ISOGRID_CC_VECTORS(float, float)
ISOGRID_CC_WIDE_VECTORS(long, long)
ISOGRID_CC_WIDE_VECTORS(ulong, unsigned long)
ISOGRID_CC_WIDE_VECTORS(longlong, long long)
ISOGRID_CC_WIDE_VECTORS(ulonglong, unsigned long long)
ISOGRID_CC_WIDE_VECTORS(double, double)

#undef ISOGRID_CC_WIDE_VECTORS
#undef ISOGRID_CC_VECTORS
#undef ISOGRID_CC_VECTOR4
#undef ISOGRID_CC_UNPACK
#undef ISOGRID_CC_VECTOR

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
