// See check.py.
#include <cmath>
#include <cstdint>

#include "isogrid/isogrid.hpp"

namespace ig = isogrid;

// NOLINTBEGIN(misc-use-internal-linkage): unused names with internal linkage would add warnings to the error
namespace reduce_mistakes {

struct SumOfInts {
  ISOGRID_HD static int identity() { return 0; }
  ISOGRID_HD static int combine(int a, int b) { return a + b; }
};

struct CountOfBytes : SumOfInts {
  ISOGRID_HD static int lift(std::uint8_t) { return 1; }
};

struct Unmarked {
  ISOGRID_HD static float identity() { return 0; }
  static float combine(float a, float b) { return std::hypot(a, b); }
};

struct Arguments {
  ig::Executor any;
  ig::Cpu cpu;
  ig::Cuda gpu;
  ig::View<float, 2> image;
};

}  // namespace reduce_mistakes

inline void make_reduce_mistakes([[maybe_unused]] const reduce_mistakes::Arguments& a) {
  using namespace reduce_mistakes;
#ifdef FLOATS_INTO_INTS  // host error: no reducer | SumOfInts | float
  reduce(a.cpu, read(a.image), SumOfInts{}).get();
#endif
#ifdef FLOATS_INTO_A_LIFT_OF_BYTES  // host error: no reducer | CountOfBytes | float
  reduce(a.cpu, read(a.image), ig::sum, CountOfBytes{}).get();
#endif
#ifdef POSITION_INTO_FLOATS  // host error: cannot take | Located
  reduce_into(a.cpu, read(a.image), a.image, ig::argmin);
#endif
#ifdef UNTYPED_EXECUTOR  // host error: ig::visit
  reduce(a.any, read(a.image), ig::sum).get();
#endif
#ifdef UNMARKED_REDUCER  // nvcc error: calling a __host__ function | Unmarked
  reduce(a.gpu, read(a.image), Unmarked{}).get();
#endif
}
// NOLINTEND(misc-use-internal-linkage)
