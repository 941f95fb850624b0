// See check.py.
#include "isogrid/isogrid.hpp"

namespace ig = isogrid;

// NOLINTBEGIN(misc-use-internal-linkage): with it, nvcc would not compile what nothing calls

struct IntLess {
  ISOGRID_HD bool operator()(int a, int b) const { return a < b; }
};

struct UnmarkedLess {
  bool operator()(float a, float b) const { return a < b; }
};

struct Unordered {
  int id;
};

struct UnmarkedOrder {
  int id;

  bool operator<(const UnmarkedOrder& other) const { return id < other.id; }
};

struct Kernel {
  ig::View<float, 1> data;

  ISOGRID_HD void operator()(ig::Thread& t) const {
    const ig::BlockGroup block = t.block();
    float& x = data(block.rank());
    x = ig::reduce_key_value(block, block.rank(), x, IntLess{}).value;
#ifdef MORE_VALUES_THAN_KEYS  // error: must be tuples of the same length
    const auto [keys, values] =
        ig::reduce_key_value(block, ig::Tuple{x, 1}, ig::Tuple{1, 2, 3}, ig::Tuple{ig::less, ig::less});
    x = ig::get<0>(keys) + ig::get<2>(values);
#endif
#ifdef FEWER_COMPARATORS_THAN_KEYS  // error: must be tuples of the same length
    ig::reduce_key_value(block, ig::Tuple{x, 1}, ig::Tuple{1, 2}, ig::Tuple{ig::less});
#endif
#ifdef COMPARATOR_NARROWS  // error: a comparator must take two keys | IntLess
    x = ig::reduce_key_value(block, x, 1, IntLess{}).key;
#endif
#ifdef KEY_HAS_NO_ORDER  // error: a comparator must take two keys | Unordered
    ig::reduce_best<2>(block, Unordered{1}, 1, ig::less);
#endif
#ifdef OPERATOR_FOR_COMPARATOR  // error: a comparator must take two keys
    ig::reduce_key_value(block, x, 1, ig::min);
#endif
#ifdef SECOND_COMPARATOR_UNFIT  // error: each comparator must take two keys
    ig::reduce_key_value(block, ig::Tuple{1, x}, ig::Tuple{1, 2}, ig::Tuple{IntLess{}, IntLess{}});
#endif
#ifdef COMPARATOR_FOR_OPERATOR  // error: the operator of a reduction or a scan
    x = ig::reduce(block, x, ig::less);
#endif
#ifdef TILE_OF_THREE  // error: a tile has 1, 2, 4, 8, 16 or 32 lanes | segment
    x = ig::reduce(ig::tile<3>(t), x, ig::plus);
#endif
#ifdef UNMARKED_COMPARATOR  // nvcc error: UnmarkedLess
    x = ig::reduce_key_value(block, x, 1, UnmarkedLess{}).key;
#endif
#ifdef UNMARKED_ORDER  // nvcc error: UnmarkedOrder
    x = ig::reduce_key_value(block, UnmarkedOrder{block.rank()}, x, ig::less).value;
#endif
  }
};

#ifdef PLAIN_VALUE_IN_BLOCK_STYLE  // error: ig::PerThread values in a kernel of ig::Block
ISOGRID_HD float total(ig::Block& b) { return ig::reduce(b, 1.0F, ig::plus); }
#endif

#ifdef __CUDACC__
using Exec = ig::Cuda;
#else
using Exec = ig::Emulator;
#endif

void run(const Exec& exec, const Kernel& kernel) { ig::launch(exec, {}, kernel); }

// NOLINTEND(misc-use-internal-linkage)
