#include "libraries/blas/matrices.hpp"

#include <cstring>

namespace isogrid::cc::blas {
namespace {

using libraries::Rows;

void convert(const Matrix& from, const Matrix& to) {
  if (from.rows == 1) {
    std::vector<Number> row(from.cols);
    load(from.at, from.ld, row);
    store(row, to.at, to.ld);
    return;
  }
  std::vector<Number> column(from.rows);
  for (Index col = 0; col < from.cols; ++col) {
    load(from.column(col), 1, column);
    store(column, to.column(col), 1);
  }
}

}  // namespace

std::vector<Rows> Matrix::memory() const {
  if (is_empty()) return {};
  const Index each = bytes_of(at.type);
  if (below >= rows - 1 && above >= cols - 1 && !row_of_diagonal) {
    if (ld <= rows) return {libraries::run_of_bytes(at.data, ((cols - 1) * ld + rows) * each)};
    return {{at.data, isogrid::Space::device, cols, rows * each, ld * each}};
  }
  if (at.data == nullptr) return {libraries::run_of_bytes(nullptr, each)};
  std::vector<Rows> parts;
  for (Index col = 0; col < cols; ++col) {
    const auto [first, end] = rows_of(col);
    const Index stored = row_of_diagonal ? *row_of_diagonal + first - col : first;
    if (first < end)
      parts.push_back(libraries::run_of_bytes((column(col) + stored).data, (end - first) * each));
  }
  return parts;
}

Matrix triangle_of(Pointer at, Index side, Index ld, cublasFillMode_t fill, cublasDiagType_t diagonal) {
  Matrix triangle{at, side, side, ld};
  (fill == CUBLAS_FILL_MODE_UPPER ? triangle.below : triangle.above) = diagonal == CUBLAS_DIAG_UNIT ? -1 : 0;
  return triangle;
}

Matrix half_band_of(Pointer at, Index side, Index diagonals, Index ld, cublasFillMode_t fill,
                    cublasDiagType_t diagonal) {
  Matrix band = triangle_of(at, side, ld, fill, diagonal);
  (fill == CUBLAS_FILL_MODE_UPPER ? band.above : band.below) = diagonals;
  band.row_of_diagonal = fill == CUBLAS_FILL_MODE_UPPER ? diagonals : 0;
  return band;
}

void Operand::load_column(Index col, std::span<Number> numbers) const {
  op == 'N' ? load(stored.column(col), 1, numbers) : load(stored.at + col, stored.ld, numbers);
  if (op == 'C')
    for (Number& number : numbers) number = std::conj(number);
}

void Operand::store_column(Index col, std::span<const Number> numbers) const {
  op == 'N' ? store(numbers, stored.column(col), 1) : store(numbers, stored.at + col, stored.ld);
}

void copy_elements(const Matrix& from, const Matrix& to) {
  for (Index col = 0; col < from.cols; ++col)
    std::memmove(to.column(col).data, from.column(col).data, from.rows * bytes_of(from.at.type));
}

Widened::Widened(const Matrix& original, cudaDataType type, bool keeps_values) : original_(original) {
  if (original.at.type == type && original.ld > 0) return;
  copy_.emplace(type, original.rows, original.cols);
  if (keeps_values) convert(original, copy_->matrix());
}

void Widened::write_back() const {
  if (copy_) convert(copy_->matrix(), original_);
}

Matrix Access::read(const Matrix& matrix) const {
  operands_.read(matrix.memory());
  return matrix;
}

Matrix Access::write(const Matrix& matrix) const {
  operands_.write(matrix.memory());
  return matrix;
}

Matrix Access::update(const Matrix& matrix, Number old_weight) const {
  return write(old_weight != 0.0 ? read(matrix) : matrix);
}

Pointer Access::item(const Batch& batch, Index index) const {
  if (!batch.is_listed) return batch.from(index).first;
  const void* const* const entry = batch.from(index).list;
  const Rows memory = libraries::run_of_bytes(static_cast<const void*>(entry), sizeof *entry);
  operands_.read({&memory, 1});
  return {*entry, batch.first.type};
}

void add_matrices(const Access& access, Number alpha, const Operand& a, Number beta, const Operand& b,
                  const Operand& c) {
  if (alpha != 0.0) access.read(a.stored);
  if (beta != 0.0) access.read(b.stored);
  access.write(c.stored);
  std::vector<Number> left(c.rows()), right(c.rows()), sums(c.rows());
  for (Index col = 0; col < c.cols(); ++col) {
    if (alpha != 0.0) a.load_column(col, left);
    if (beta != 0.0) b.load_column(col, right);
    for (Index row = 0; row < c.rows(); ++row) sums[row] = alpha * left[row] + beta * right[row];
    c.store_column(col, sums);
  }
}

}  // namespace isogrid::cc::blas
