// A part of family.h: conversions, and packing into pairs.

// --- Bits

inline unsigned short ISOGRID_CC_NAME(__, _as_ushort)(ISOGRID_CC_ONE a) {
  return __builtin_bit_cast(unsigned short, a);
}
inline short ISOGRID_CC_NAME(__, _as_short)(ISOGRID_CC_ONE a) { return __builtin_bit_cast(short, a); }
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__ushort_as_, )(unsigned short bits) {
  return ISOGRID_CC_ONE_RAW{bits};
}
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__short_as_, )(short bits) {
  return __builtin_bit_cast(ISOGRID_CC_ONE, bits);
}

// --- Numbers

namespace isogrid::cc {
inline float wide(ISOGRID_CC_ONE a) {
  return ISOGRID_CC_FORMAT::widen(__builtin_bit_cast(unsigned short, a));
}
}  // namespace isogrid::cc

#define ISOGRID_CC_NEAREST(x) ISOGRID_CC_ONE(ISOGRID_CC_ONE_RAW{ISOGRID_CC_FORMAT::nearest(x)})
#define ISOGRID_CC_ROUND(x, mode)    \
  ISOGRID_CC_ONE(ISOGRID_CC_ONE_RAW{ \
      isogrid::cc::to_float16(ISOGRID_CC_FORMAT::fraction_bits, static_cast<long double>(x), mode)})

inline float ISOGRID_CC_NAME(__, 2float)(ISOGRID_CC_ONE a) { return isogrid::cc::wide(a); }
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__float2, )(float x) { return ISOGRID_CC_NEAREST(x); }
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__double2, )(double x) {
  return ISOGRID_CC_ONE_RAW{isogrid::cc::double_to_float16(ISOGRID_CC_FORMAT::fraction_bits, x)};
}

#define ISOGRID_CC_FROM_FLOAT(suffix, mode, prefix)                                                    \
  inline ISOGRID_CC_ONE ISOGRID_CC_NAME(prefix, suffix)(float x) {                                     \
    return mode == isogrid::cc::Rounding::nearest ? ISOGRID_CC_NEAREST(x) : ISOGRID_CC_ROUND(x, mode); \
  }
#define ISOGRID_CC_TO_WHOLE(suffix, mode, word, Integer)                  \
  inline Integer ISOGRID_CC_NAME(__, 2##word##suffix)(ISOGRID_CC_ONE a) { \
    return isogrid::cc::to_integer<Integer>(isogrid::cc::wide(a), mode);  \
  }
#define ISOGRID_CC_WHOLE(suffix, mode, word, Integer) \
  ISOGRID_CC_TO_WHOLE(suffix, mode, word, Integer)    \
  inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__##word##2, suffix)(Integer x) { return ISOGRID_CC_ROUND(x, mode); }

ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_FROM_FLOAT, __float2)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, short, short)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, ushort, unsigned short)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, int, int)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, uint, unsigned)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, ll, long long)
ISOGRID_CC_EACH_ROUNDING(ISOGRID_CC_WHOLE, ull, unsigned long long)
ISOGRID_CC_TO_WHOLE(_rz, isogrid::cc::Rounding::zero, char, signed char)
ISOGRID_CC_TO_WHOLE(_rz, isogrid::cc::Rounding::zero, uchar, unsigned char)

// --- Pairs

inline ISOGRID_CC_TWO ISOGRID_CC_NAME(make_, 2)(ISOGRID_CC_ONE low, ISOGRID_CC_ONE high) {
  return {low, high};
}
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__halves2, 2)(ISOGRID_CC_ONE low, ISOGRID_CC_ONE high) {
  return {low, high};
}
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__floats2, 2_rn)(float low, float high) {
  return {ISOGRID_CC_NEAREST(low), ISOGRID_CC_NEAREST(high)};
}
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__float2, 2_rn)(float x) {
  return ISOGRID_CC_NAME(__floats2, 2_rn)(x, x);
}
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__float22, 2_rn)(float2 pair) {
  return ISOGRID_CC_NAME(__floats2, 2_rn)(pair.x, pair.y);
}

inline float __low2float(ISOGRID_CC_TWO a) { return isogrid::cc::wide(a.x); }
inline float __high2float(ISOGRID_CC_TWO a) { return isogrid::cc::wide(a.y); }
inline float2 ISOGRID_CC_NAME(__, 22float2)(ISOGRID_CC_TWO a) { return {__low2float(a), __high2float(a)}; }
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__low2, )(ISOGRID_CC_TWO a) { return a.x; }
inline ISOGRID_CC_ONE ISOGRID_CC_NAME(__high2, )(ISOGRID_CC_TWO a) { return a.y; }
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__low2, 2)(ISOGRID_CC_TWO a) { return {a.x, a.x}; }
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__high2, 2)(ISOGRID_CC_TWO a) { return {a.y, a.y}; }
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__lows2, 2)(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) { return {a.x, b.x}; }
inline ISOGRID_CC_TWO ISOGRID_CC_NAME(__highs2, 2)(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) { return {a.y, b.y}; }
inline ISOGRID_CC_TWO __lowhigh2highlow(ISOGRID_CC_TWO a) { return {a.y, a.x}; }
