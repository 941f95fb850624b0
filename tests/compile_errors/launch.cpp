// See check.py.
#include <vector>

#include "isogrid/patterns/launch.hpp"

namespace ig = isogrid;

// NOLINTBEGIN(misc-use-internal-linkage): with it, nvcc would not compile what nothing calls

struct Unmarked {
  int* out;
  void operator()(ig::Thread&) const { *out = 1; }
};

struct ForgetsItsShared {
  struct Shared {
    int count;
  };
  ISOGRID_HD void operator()(ig::Block&) const {}
};

struct InitialisesItsShared {
  struct Shared {
    int count = 0;
  };
  ISOGRID_HD void operator()(ig::Block&, Shared&) const {}
};

struct OwnsATable {
  std::vector<int> table;
  ISOGRID_HD void operator()(ig::Thread&) const {}
};

void make_mistakes([[maybe_unused]] const ig::Emulator& emulator, [[maybe_unused]] const ig::Cuda& gpu) {
#ifdef WRONG_SIGNATURE  // error: const operator() | Shared&
  ig::launch(emulator, {1, 1}, ForgetsItsShared{});
#endif
#ifdef SHARED_WITH_AN_INITIALIZER  // host error: uninitialised | initializer
  ig::launch(emulator, {1, 1}, InitialisesItsShared{});
#endif
#ifdef OWNS_MEMORY  // host error: trivially copyable | View
  ig::launch(gpu, {1, 1}, OwnsATable{});
#endif
#ifdef UNTYPED_EXECUTOR  // host error: ig::visit
  ig::launch(ig::Executor{emulator}, {1, 1}, Unmarked{});
#endif
#ifdef LAUNCH_WITHOUT_NVCC  // host error: compiled by nvcc
  ig::launch(gpu, {1, 1}, Unmarked{});
#endif
#ifdef HOST_ONLY_KERNEL  // nvcc error: Unmarked | __host__
  ig::launch(gpu, {1, 1}, Unmarked{});
#endif
}

// NOLINTEND(misc-use-internal-linkage)
