#pragma once

// The operands of cuBLAS, and exactly which of their elements a routine uses.

#include <memory>
#include <optional>
#include <vector>

#include "libraries/blas/numbers.hpp"
#include "libraries/library_work.hpp"

namespace isogrid::cc::blas {

/// In column-major order.
struct Matrix {
  /// The rows of a column that lie within its diagonals.
  std::pair<Index, Index> rows_of(Index col) const {
    return {std::max<Index>(0, col - above), std::min(rows, col + below + 1)};
  }

  Pointer column(Index col) const { return at + col * ld; }
  bool is_empty() const { return rows == 0 || cols == 0; }
  std::vector<libraries::Rows> memory() const;

  Pointer at;
  Index rows = 0, cols = 0, ld = 0;
  /// How many diagonals it has on each side of the main one. With -1 it lacks that too.
  Index below = rows, above = cols;
  /// For band storage: the row in memory that holds the main diagonal.
  std::optional<Index> row_of_diagonal{};
};

/// Its elements in the order of memory, which a negative increment walks backward.
inline Matrix vector_of(Pointer at, Index count, Index increment = 1) {
  return {at, 1, count, std::abs(increment)};
}

/// The matrix of which the operation makes one of this shape.
inline Matrix before(cublasOperation_t op, Pointer at, Index rows, Index cols, Index ld) {
  return op == CUBLAS_OP_N ? Matrix{at, rows, cols, ld} : Matrix{at, cols, rows, ld};
}

Matrix triangle_of(Pointer at, Index side, Index ld, cublasFillMode_t fill,
                   cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT);
Matrix half_band_of(Pointer at, Index side, Index diagonals, Index ld, cublasFillMode_t fill,
                    cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT);
inline Matrix packed_triangle_of(Pointer at, Index side) { return vector_of(at, side * (side + 1) / 2); }

/// A matrix as an operation shows it: 'N' as it is stored, 'T' transposed, and 'C' conjugated too.
struct Operand {
  Index rows() const { return op == 'N' ? stored.rows : stored.cols; }
  Index cols() const { return op == 'N' ? stored.cols : stored.rows; }
  Operand at(Pointer first) const { return {{first, stored.rows, stored.cols, stored.ld}, op}; }

  void load_column(Index col, std::span<Number> numbers) const;
  void store_column(Index col, std::span<const Number> numbers) const;

  Matrix stored;
  char op;
};

/// Between whole matrices of one shape and type.
void copy_elements(const Matrix& from, const Matrix& to);

/// A matrix of zeros that owns its memory.
class Scratch {
 public:
  Scratch(cudaDataType type, Index rows, Index cols)
      : bytes_(rows * cols * bytes_of(type)),
        matrix_{{bytes_.data(), type}, rows, cols, std::max<Index>(rows, 1)} {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const Matrix& matrix() const { return matrix_; }

 private:
  std::vector<std::byte> bytes_;
  Matrix matrix_;
};

/// A matrix in a type that OpenBLAS has: itself, or else a converted copy. A vector whose increment is 0 is
/// spread out.
class Widened {
 public:
  Widened(const Matrix& original, cudaDataType type, bool keeps_values = true);

  Pointer at() const { return in_use().at; }
  Index ld() const { return in_use().ld; }
  /// For a vector whose own increment is this.
  Index increment(Index own) const { return own < 0 ? -ld() : ld(); }

  /// Rounds a copy's values into the original.
  void write_back() const;

 private:
  const Matrix& in_use() const { return copy_ ? copy_->matrix() : original_; }

  Matrix original_;
  std::optional<Scratch> copy_;
};

/// Numbers such as alpha. The host's are read during the call, and the device's when the work runs.
struct Scalar {
  Number value;
  std::optional<Pointer> on_device{};
};

/// The first element of each matrix of a batch: evenly spaced, or from a list in device memory.
struct Batch {
  Batch(Pointer own_first, Index own_stride = 0) : first(own_first), stride(own_stride) {}
  Batch(const void* const* own_list, cudaDataType type)
      : first(nullptr, type), list(own_list), is_listed(true) {}
  template <class T>
  Batch(T* const* own_list)
      : Batch(reinterpret_cast<const void* const*>(own_list), type_at(static_cast<T*>(nullptr))) {}

  /// The batch without so many of its first matrices.
  Batch from(Index index) const {
    return is_listed ? Batch{list + index, first.type} : Batch{first + index * stride, stride};
  }

  Pointer first;
  Index stride = 0;
  const void* const* list = nullptr;
  bool is_listed = false;
};

/// Each of these names an operand before a routine touches it.
class Access {
 public:
  explicit Access(const libraries::Operands& operands) : operands_(operands) {}

  Matrix read(const Matrix& matrix) const;
  Matrix write(const Matrix& matrix) const;
  /// It is read too, unless its old values are multiplied by 0.
  Matrix update(const Matrix& matrix, Number old_weight = 1) const;

  Number value(Pointer number) const { return load(read(vector_of(number, 1)).at); }
  Number value(const Scalar& scalar) const {
    return scalar.on_device ? value(*scalar.on_device) : scalar.value;
  }
  void put(Number number, Pointer to) const { store(number, write(vector_of(to, 1)).at); }

  Pointer item(const Batch& batch, Index index) const;

 private:
  libraries::Operands operands_;
};

/// C = alpha A + beta B. A matrix is not read if its factor is 0.
void add_matrices(const Access& access, Number alpha, const Operand& a, Number beta, const Operand& b,
                  const Operand& c);

}  // namespace isogrid::cc::blas
