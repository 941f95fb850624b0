// See strict_math_begin.hpp.

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(pop)
#pragma clang diagnostic pop
#elif ISOGRID_RELAXED_MATH
#pragma GCC pop_options
#endif
