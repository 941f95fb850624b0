// See check.py.
#include <cmath>
#include <vector>

#include "isogrid/isogrid.hpp"

namespace ig = isogrid;

// NOLINTBEGIN(misc-use-internal-linkage): with it, nvcc would not compile what nothing calls
namespace loop_mistakes {

struct TakesOneIndex {
  ISOGRID_HD void operator()(ig::Index) const {}
};

struct Unmarked {
  void operator()(float& v) const { v = std::cbrt(v); }
};

struct OwnsATable {
  std::vector<int> table;
  ISOGRID_HD void operator()(ig::Index) const {}
};

struct Arguments {
  ig::Executor any;
  ig::Cpu cpu;
  ig::Cuda gpu;
  ig::View<float, 2> image;
};

}  // namespace loop_mistakes

inline void make_loop_mistakes([[maybe_unused]] const loop_mistakes::Arguments& a) {
  using namespace loop_mistakes;
#ifdef TOO_FEW_INDEXES  // host error: one index for each axis
  for_each(a.cpu, a.image.extents(), TakesOneIndex{});
#endif
#ifdef UNTYPED_EXECUTOR  // host error: ig::visit
  for_each(a.any, 5, TakesOneIndex{});
#endif
#ifdef A_CONTAINER  // host error: begin() and end()
  for_each(a.cpu, std::vector<float>(5), Unmarked{});
#endif
#ifdef OWNS_MEMORY  // host error: trivially copyable | View
  for_each(a.gpu, 5, OwnsATable{});
#endif
#ifdef LAUNCH_WITHOUT_NVCC  // host error: compiled by nvcc
  for_each(a.gpu, 5, TakesOneIndex{});
#endif
#ifdef UNMARKED_FUNCTOR  // nvcc error: calling a __host__ function | Unmarked
  for_each(a.gpu, a.image, Unmarked{});
#endif
}
// NOLINTEND(misc-use-internal-linkage)
