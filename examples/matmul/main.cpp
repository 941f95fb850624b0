// A tiled matrix product, with one block-style kernel on every executor.

#include <iomanip>
#include <iostream>
#include <isogrid/isogrid.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "common/program.hpp"

namespace examples {
namespace {

namespace ig = isogrid;

constexpr int tile = 16;

/// c = a * b. A block makes one tile of c, and each of its threads one element.
struct Matmul {
  struct Shared {
    float a[tile][tile], b[tile][tile];
  };
  ig::View<const float, 2> a, b;
  ig::View<float, 2> c;

  ISOGRID_HD static bool has(ig::View<const float, 2> matrix, int row, int col) {
    return row < matrix.extent(0) && col < matrix.extent(1);
  }

  ISOGRID_HD void operator()(ig::Block& block, Shared& s) const {
    const int top = block.block_idx().y * tile, left = block.block_idx().x * tile;
    ig::PerThread<float> sum{block};
    for (int first = 0; first < a.extent(1); first += tile) {
      block.each_thread([&](ig::Dim3 t) {
        s.a[t.y][t.x] = has(a, top + t.y, first + t.x) ? a(top + t.y, first + t.x) : 0;
        s.b[t.y][t.x] = has(b, first + t.y, left + t.x) ? b(first + t.y, left + t.x) : 0;
      });
      block.each_thread([&](ig::Dim3 t) {
        float own = sum[t];
        for (int k = 0; k < tile; ++k) own += s.a[t.y][k] * s.b[k][t.x];
        sum[t] = own;
      });
    }
    block.each_thread([&](ig::Dim3 t) {
      if (has(c, top + t.y, left + t.x)) c(top + t.y, left + t.x) = sum[t];
    });
  }
};

struct Matrix {
  Matrix(int row_count, int col_count) : rows(row_count), cols(col_count), values(rows * cols) {}
  ig::View<float, 2> view() { return {values.data(), {rows, cols}}; }

  int rows, cols;
  std::vector<float> values;
};

/// Small whole numbers, whose products and sums are exact: every executor must give the very same result.
Matrix random_matrix(int rows, int cols, std::mt19937& random) {
  Matrix matrix(rows, cols);
  for (float& value : matrix.values) value = static_cast<float>(random() % 19) - 9;
  return matrix;
}

Matrix plain_product(Matrix& a, Matrix& b) {
  Matrix c(a.rows, b.cols);
  for (int row = 0; row < a.rows; ++row)
    for (int k = 0; k < a.cols; ++k)
      for (int col = 0; col < b.cols; ++col) c.view()(row, col) += a.view()(row, k) * b.view()(k, col);
  return c;
}

/// Fills `c`, and returns the milliseconds that the kernel took.
template <class Exec>
double multiply(const Exec& exec, Matrix& a, Matrix& b, Matrix& c) {
  ig::Buffer<float, 2> left{exec, {a.rows, a.cols}}, right{exec, {b.rows, b.cols}},
      product{exec, {c.rows, c.cols}};
  ig::copy(exec, a.view(), left.view());
  ig::copy(exec, b.view(), right.view());

  const ig::Grid grid{.blocks = {(c.cols + tile - 1) / tile, (c.rows + tile - 1) / tile},
                      .threads = {tile, tile}};
  const double milliseconds = milliseconds_of(
      exec, [&] { ig::launch(exec, grid, Matmul{left.view(), right.view(), product.view()}); });

  ig::copy(exec, product.view(), c.view());
  exec.sync();
  return milliseconds;
}

void run() {
  std::mt19937 random;
  Matrix a = random_matrix(300, 200, random), b = random_matrix(200, 250, random);
  const Matrix expected = plain_product(a, b);
  std::cout << a.rows << " x " << a.cols << " times " << b.rows << " x " << b.cols << '\n';

  for_each_executor([&](std::string_view name, const auto& exec) {
    Matrix c(a.rows, b.cols);
    const double milliseconds = multiply(exec, a, b, c);
    if (c.values != expected.values)
      throw std::runtime_error(std::string(name) + " disagrees with a plain loop");
    std::cout << std::left << std::setw(10) << name << std::fixed << std::setprecision(3) << milliseconds
              << " ms, same product as a plain loop\n";
  });
}

}  // namespace
}  // namespace examples

int main() { return examples::exit_status_of("isogrid-matmul", examples::run); }
