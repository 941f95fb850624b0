// A part of family.h: arithmetic, comparisons, math functions and operators. A float has more than twice the
// bits of either format, so a sum, product, quotient or root that is rounded through it is still correct.

#define ISOGRID_CC_UNARY(name, pair_name, ...)   \
  inline ISOGRID_CC_ONE name(ISOGRID_CC_ONE a) { \
    const float x = isogrid::cc::wide(a);        \
    return __VA_ARGS__;                          \
  }                                              \
  inline ISOGRID_CC_TWO pair_name(ISOGRID_CC_TWO a) { return {name(a.x), name(a.y)}; }

#define ISOGRID_CC_BINARY(name, pair_name, ...)                         \
  inline ISOGRID_CC_ONE name(ISOGRID_CC_ONE a, ISOGRID_CC_ONE b) {      \
    const float x = isogrid::cc::wide(a), y = isogrid::cc::wide(b);     \
    return ISOGRID_CC_NEAREST(__VA_ARGS__);                             \
  }                                                                     \
  inline ISOGRID_CC_TWO pair_name(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) { \
    return {name(a.x, b.x), name(a.y, b.y)};                            \
  }

// --- Arithmetic

#define ISOGRID_CC_BASIC(word, op)                           \
  ISOGRID_CC_BINARY(__h##word, __h##word##2, x op y)         \
  ISOGRID_CC_BINARY(__h##word##_rn, __h##word##2_rn, x op y) \
  ISOGRID_CC_BINARY(__h##word##_sat, __h##word##2_sat, isogrid::cc::saturated(x op y))

ISOGRID_CC_BASIC(add, +)
ISOGRID_CC_BASIC(sub, -)
ISOGRID_CC_BASIC(mul, *)
ISOGRID_CC_BINARY(__hdiv, __h2div, x / y)
ISOGRID_CC_BINARY(__hmin, __hmin2, isogrid::cc::lesser(x, y))
ISOGRID_CC_BINARY(__hmax, __hmax2, isogrid::cc::greater(x, y))
ISOGRID_CC_BINARY(__hmin_nan, __hmin2_nan, __builtin_isunordered(x, y) ? NAN : isogrid::cc::lesser(x, y))
ISOGRID_CC_BINARY(__hmax_nan, __hmax2_nan, __builtin_isunordered(x, y) ? NAN : isogrid::cc::greater(x, y))
ISOGRID_CC_UNARY(__hneg, __hneg2, ISOGRID_CC_NEAREST(-x))
ISOGRID_CC_UNARY(__habs, __habs2, ISOGRID_CC_NEAREST(fabsf(x)))

#define ISOGRID_CC_FMA(suffix, ...)                                                                     \
  inline ISOGRID_CC_ONE __hfma##suffix(ISOGRID_CC_ONE a, ISOGRID_CC_ONE b, ISOGRID_CC_ONE c) {          \
    const double x =                                                                                    \
        isogrid::cc::fma_for_float16(isogrid::cc::wide(a), isogrid::cc::wide(b), isogrid::cc::wide(c)); \
    return ISOGRID_CC_ROUND(__VA_ARGS__, isogrid::cc::Rounding::nearest);                               \
  }                                                                                                     \
  inline ISOGRID_CC_TWO __hfma2##suffix(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b, ISOGRID_CC_TWO c) {         \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                              \
  }

ISOGRID_CC_FMA(, x)
ISOGRID_CC_FMA(_sat, isogrid::cc::saturated(x))
ISOGRID_CC_FMA(_relu, x <= 0 ? 0 : x)

/// The pairs are complex numbers.
inline ISOGRID_CC_TWO __hcmadd(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b, ISOGRID_CC_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// --- Comparisons. Those that end in u also hold if either side is NaN.

#define ISOGRID_CC_TEST(test, ...)                                                        \
  inline bool __h##test(ISOGRID_CC_ONE a, ISOGRID_CC_ONE b) {                             \
    const float x = isogrid::cc::wide(a), y = isogrid::cc::wide(b);                       \
    return __VA_ARGS__;                                                                   \
  }                                                                                       \
  inline bool __hb##test##2(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) {                         \
    return __h##test(a.x, b.x) && __h##test(a.y, b.y);                                    \
  }                                                                                       \
  inline unsigned __h##test##2_mask(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) {                 \
    return (__h##test(a.x, b.x) ? 0xffffU : 0) | (__h##test(a.y, b.y) ? 0xffff0000U : 0); \
  }                                                                                       \
  inline ISOGRID_CC_TWO __h##test##2(ISOGRID_CC_TWO a, ISOGRID_CC_TWO b) {                \
    return ISOGRID_CC_NAME(__floats2, 2_rn)(__h##test(a.x, b.x), __h##test(a.y, b.y));    \
  }
#define ISOGRID_CC_TESTS(test, op)                              \
  ISOGRID_CC_TEST(test, !__builtin_isunordered(x, y) && x op y) \
  ISOGRID_CC_TEST(test##u, __builtin_isunordered(x, y) || x op y)

ISOGRID_CC_TESTS(eq, ==)
ISOGRID_CC_TESTS(ne, !=)
ISOGRID_CC_TESTS(lt, <)
ISOGRID_CC_TESTS(le, <=)
ISOGRID_CC_TESTS(gt, >)
ISOGRID_CC_TESTS(ge, >=)

inline bool __hisnan(ISOGRID_CC_ONE a) { return __hneu(a, a); }
inline ISOGRID_CC_TWO __hisnan2(ISOGRID_CC_TWO a) { return __hneu2(a, a); }
inline int __hisinf(ISOGRID_CC_ONE a) { return __builtin_isinf_sign(isogrid::cc::wide(a)); }

// --- Math, correctly rounded

#define ISOGRID_CC_FUNCTION(word, ...) \
  ISOGRID_CC_UNARY(h##word, h2##word,  \
                   ISOGRID_CC_ROUND(__VA_ARGS__(static_cast<double>(x)), isogrid::cc::Rounding::nearest))

ISOGRID_CC_FUNCTION(ceil, ceil)
ISOGRID_CC_FUNCTION(floor, floor)
ISOGRID_CC_FUNCTION(rint, rint)
ISOGRID_CC_FUNCTION(trunc, trunc)
ISOGRID_CC_FUNCTION(sqrt, sqrt)
ISOGRID_CC_FUNCTION(rsqrt, 1 / sqrt)
ISOGRID_CC_FUNCTION(rcp, 1 /)
ISOGRID_CC_FUNCTION(exp, exp)
ISOGRID_CC_FUNCTION(exp2, exp2)
ISOGRID_CC_FUNCTION(exp10, exp10)
ISOGRID_CC_FUNCTION(log, log)
ISOGRID_CC_FUNCTION(log2, log2)
ISOGRID_CC_FUNCTION(log10, log10)
ISOGRID_CC_FUNCTION(sin, sin)
ISOGRID_CC_FUNCTION(cos, cos)
ISOGRID_CC_FUNCTION(tanh, tanh)
ISOGRID_CC_FUNCTION(tanh_approx, tanh)

// --- Operators

#define ISOGRID_CC_OPERATOR(T, op, function)                              \
  inline T operator op(const T& a, const T& b) { return function(a, b); } \
  inline T& operator op## = (T & a, const T& b) { return a = function(a, b); }
#define ISOGRID_CC_STEP(T, op, function, one)                  \
  inline T& operator op(T& a) { return a = function(a, one); } \
  inline T operator op(T& a, int) {                            \
    const T before = a;                                        \
    op a;                                                      \
    return before;                                             \
  }
#define ISOGRID_CC_RELATION(T, op, function) \
  inline bool operator op(const T& a, const T& b) { return function(a, b); }
#define ISOGRID_CC_ALL_OPERATORS(T, two, both, one) \
  ISOGRID_CC_OPERATOR(T, +, __hadd##two)            \
  ISOGRID_CC_OPERATOR(T, -, __hsub##two)            \
  ISOGRID_CC_OPERATOR(T, *, __hmul##two)            \
  ISOGRID_CC_OPERATOR(T, /, __h##two##div)          \
  ISOGRID_CC_STEP(T, ++, __hadd##two, one)          \
  ISOGRID_CC_STEP(T, --, __hsub##two, one)          \
  ISOGRID_CC_RELATION(T, ==, __h##both##eq##two)    \
  ISOGRID_CC_RELATION(T, !=, __h##both##neu##two)   \
  ISOGRID_CC_RELATION(T, <, __h##both##lt##two)     \
  ISOGRID_CC_RELATION(T, <=, __h##both##le##two)    \
  ISOGRID_CC_RELATION(T, >, __h##both##gt##two)     \
  ISOGRID_CC_RELATION(T, >=, __h##both##ge##two)    \
  inline T operator+(const T& a) { return a; }      \
  inline T operator-(const T& a) { return __hneg##two(a); }

#if ISOGRID_CC_OPERATORS
ISOGRID_CC_ALL_OPERATORS(ISOGRID_CC_ONE, , , ISOGRID_CC_NEAREST(1))
#endif
#if ISOGRID_CC_PAIR_OPERATORS
ISOGRID_CC_ALL_OPERATORS(ISOGRID_CC_TWO, 2, b, ISOGRID_CC_NAME(__float2, 2_rn)(1))
#endif
