#pragma once

// The `wmma` interface of tensor cores.

#ifdef __CUDACC__

#include <initializer_list>
#include <type_traits>

#include "cuda_bf16.h"
#include "isogrid_cc/device/async_copies.h"
#include "isogrid_cc/device/tensor_cores.h"

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {

namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };

}  // namespace experimental
}  // namespace nvcuda::wmma

namespace isogrid::cc {

template <class T>
struct CellOf;

#define ISOGRID_CC_CELL(T, name, StoredAs)   \
  template <>                                \
  struct CellOf<T> {                         \
    static constexpr Cell type = Cell::name; \
    using Stored = StoredAs;                 \
  };

ISOGRID_CC_CELL(__half, f16, __half)
ISOGRID_CC_CELL(__nv_bfloat16, bf16, __nv_bfloat16)
ISOGRID_CC_CELL(nvcuda::wmma::precision::tf32, tf32, float)
ISOGRID_CC_CELL(float, f32, float)
ISOGRID_CC_CELL(double, f64, double)
ISOGRID_CC_CELL(int, s32, int)
ISOGRID_CC_CELL(signed char, s8, signed char)
ISOGRID_CC_CELL(unsigned char, u8, unsigned char)
ISOGRID_CC_CELL(nvcuda::wmma::experimental::precision::s4, s4, int)
ISOGRID_CC_CELL(nvcuda::wmma::experimental::precision::u4, u4, unsigned)
ISOGRID_CC_CELL(nvcuda::wmma::experimental::precision::b1, b1, unsigned)

#undef ISOGRID_CC_CELL

template <class Use>
constexpr Fragments fragments_of(int m, int n, int k, Cell type) {
  if (std::is_same<Use, nvcuda::wmma::matrix_a>::value) return {Role::left, type, m, k};
  if (std::is_same<Use, nvcuda::wmma::matrix_b>::value) return {Role::right, type, k, n};
  return {Role::sum, type, m, n};
}

/// Calls `move(stored, index)` for each of a fragment's stored elements, with its index in the matrix's
/// memory. The warp makes these accesses as one, so they are ordered with those of all its lanes.
template <class Fragment, class Move>
void each_stored(Fragment& fragment, unsigned stride, bool by_columns, Site site, Move move) {
  constexpr Fragments layout = Fragment::layout();
  constexpr int packed = Fragment::num_elements / Fragment::num_storage_elements;
  sync_lanes(~0U, site);
  for (int at = 0; at < layout.cells_of_lane() / packed; ++at) {
    const Fragments::Place place = layout.place_of(static_cast<int>(lane_id()), at * packed);
    const size_t line = by_columns ? place.col : place.row, along = by_columns ? place.row : place.col;
    move(fragment.x[at], (line * stride + along) / packed);
  }
  sync_lanes(~0U, site);
}

template <class Fragment>
void load_fragment(Fragment& fragment, const void* memory, unsigned stride, bool by_columns, Site site) {
  using Stored = typename Fragment::storage_element_type;
#ifdef ISOGRID_CC_CHECK
  // A GPU loads factors of 16 bits from shared memory as `ldmatrix` does, and else by words.
  if constexpr (sizeof(Stored) == 2) {
    const bool is_factor = Fragment::layout().role != Role::sum;
    char* const first = static_cast<char*>(const_cast<void*>(memory));
    if (is_factor)
      for (char* const line : {first, first + 2 * stride}) aligned(line, is_shared(memory) ? 16 : 4);
  }
#endif
  each_stored(fragment, stride, by_columns, site,
              [=](Stored& own, size_t index) { own = static_cast<const Stored*>(memory)[index]; });
  constexpr int distinct = Fragment::layout().cells_of_lane();
  for (int at = distinct; at < Fragment::num_storage_elements; ++at)
    fragment.x[at] = fragment.x[at % distinct];
}

template <class Result, class Left, class Right, class Sum>
constexpr MatrixProduct product_of_fragments(bool saturates, bool xors) {
  constexpr Fragments a = Left::layout();
  return {
      a,    Right::layout(),  Sum::layout(), Result::layout(), a.type == Cell::tf32 ? 4 : a.cols, saturates,
      xors, Rounding::nearest};
}

template <class Result, class Left, class Right, class Sum>
void multiply_fragments(Result& d, const Left& a, const Right& b, const Sum& c, bool saturates, bool xors,
                        Site site) {
  static constexpr MatrixProduct products[] = {product_of_fragments<Result, Left, Right, Sum>(false, false),
                                               product_of_fragments<Result, Left, Right, Sum>(true, false),
                                               product_of_fragments<Result, Left, Right, Sum>(false, true)};
  constexpr int of_a = products[0].a.words_of_lane(), of_b = products[0].b.words_of_lane(),
                of_c = products[0].c.words_of_lane(), of_d = products[0].d.words_of_lane();
  std::uint32_t own[of_a + of_b + of_c];
  __builtin_memcpy(own, a.x, 4 * of_a);
  __builtin_memcpy(own + of_a, b.x, 4 * of_b);
  __builtin_memcpy(own + of_a + of_b, c.x, 4 * of_c);
  multiply_in_warp<of_a + of_b + of_c, of_d>(products[xors ? 2 : (saturates ? 1 : 0)], own, site);
  __builtin_memcpy(static_cast<void*>(d.x), own, 4 * of_d);
}

}  // namespace isogrid::cc

namespace nvcuda::wmma {

template <class Use, int m, int n, int k, class T, class Layout = void>
class fragment {
  using Cell = isogrid::cc::CellOf<T>;

 public:
  static constexpr isogrid::cc::Fragments layout() {
    return isogrid::cc::fragments_of<Use>(m, n, k, Cell::type);
  }

  using element_type = std::conditional_t<Cell::type == isogrid::cc::Cell::tf32, float, T>;
  using storage_element_type = typename Cell::Stored;

  /// A factor of halves has 16 whatever its shape, and repeats them if it needs fewer.
  enum {
    num_elements = std::is_same<T, __half>::value && !std::is_same<Use, accumulator>::value
                       ? 16
                       : isogrid::cc::fragments_of<Use>(m, n, k, Cell::type).cells_of_lane(),
    num_storage_elements =
        num_elements * isogrid::cc::bits_in(Cell::type) / (8 * sizeof(storage_element_type))
  };

  alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];
};

template <class T, class Use, int m, int n, int k, class Layout>
void fill_fragment(fragment<Use, m, n, k, T, Layout>& whole,
                   const typename fragment<Use, m, n, k, T, Layout>::storage_element_type& value) {
  constexpr int bits = isogrid::cc::bits_in(isogrid::cc::CellOf<T>::type);
  for (auto& stored : whole.x) {
    if constexpr (bits < 8)
      stored = (value & ((1U << bits) - 1)) * (~0U / ((1U << bits) - 1));
    else
      stored = value;
  }
}

template <class Use, int m, int n, int k, class T, class Layout>
void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& factor, const void* memory, unsigned stride,
                      ISOGRID_CC_SITE) {
  static_assert(!std::is_void<Layout>::value, "isogrid-cc: an accumulator is loaded with a layout_t");
  isogrid::cc::load_fragment(factor, memory, stride, std::is_same<Layout, col_major>::value, site);
}

template <int m, int n, int k, class T>
void load_matrix_sync(fragment<accumulator, m, n, k, T>& sum, const T* memory, unsigned stride,
                      layout_t layout, ISOGRID_CC_SITE) {
  isogrid::cc::load_fragment(sum, memory, stride, layout == mem_col_major, site);
}

template <int m, int n, int k, class T>
void store_matrix_sync(T* memory, const fragment<accumulator, m, n, k, T>& sum, unsigned stride,
                       layout_t layout, ISOGRID_CC_SITE) {
  isogrid::cc::each_stored(sum, stride, layout == mem_col_major, site,
                           [=](const T& own, size_t index) { memory[index] = own; });
}

template <int m, int n, int k, class Result, class Factor, class Sum, class LeftLayout, class RightLayout>
void mma_sync(fragment<accumulator, m, n, k, Result>& d,
              const fragment<matrix_a, m, n, k, Factor, LeftLayout>& a,
              const fragment<matrix_b, m, n, k, Factor, RightLayout>& b,
              const fragment<accumulator, m, n, k, Sum>& c, bool saturates = false, ISOGRID_CC_SITE) {
  isogrid::cc::multiply_fragments(d, a, b, c, saturates, false, site);
}

template <int m, int n, int k>
void bmma_sync(fragment<accumulator, m, n, k, int>& d,
               const fragment<matrix_a, m, n, k, experimental::precision::b1, row_major>& a,
               const fragment<matrix_b, m, n, k, experimental::precision::b1, col_major>& b,
               const fragment<accumulator, m, n, k, int>& c,
               experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
               experimental::bmmaAccumulateOp /*sum*/ = experimental::bmmaAccumulateOpPOPC, ISOGRID_CC_SITE) {
  isogrid::cc::multiply_fragments(d, a, b, c, false, op == experimental::bmmaBitOpXOR, site);
}

inline float __float_to_tf32(float x) {
  namespace ptx = isogrid::cc::ptx;
  return ptx::decoded<ptx::dot::f32>(ptx::to_tf32<ptx::Modifiers<ptx::dot::rna>>(__float_as_uint(x)));
}

}  // namespace nvcuda::wmma

#endif
