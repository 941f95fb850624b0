#pragma once

#include <isogrid/isogrid.hpp>

#include "workloads/kernels/workload.hpp"

namespace bench::kernels {

namespace ig = isogrid;

struct SaxpyThread {
  ig::View<const float, 1> x;
  ig::View<float, 1> y;
  float a;

  ISOGRID_HD void operator()(ig::Thread& t) const {
    const int i = t.block_idx().x * t.block_dim().x + t.thread_idx().x;
    if (i < y.size()) y(i) = a * x(i) + y(i);
  }
};

struct TreeData {
  struct Shared {
    float partial[block_size];
  };
  ig::View<const float, 1> values;
  ig::View<float, 1> sums;
};

struct TreeThread : TreeData {
  ISOGRID_HD void operator()(ig::Thread& t, Shared& s) const {
    const int x = t.thread_idx().x;
    s.partial[x] = values(t.block_idx().x * block_size + x);
    t.block().sync();
    for (int half = block_size / 2; half > 0; half /= 2) {
      if (x < half) s.partial[x] += s.partial[x + half];
      t.block().sync();
    }
    if (x == 0) sums(t.block_idx().x) = s.partial[0];
  }
};

struct TreeBlock : TreeData {
  ISOGRID_HD void operator()(ig::Block& b, Shared& s) const {
    b.each_thread([&](ig::Dim3 t) { s.partial[t.x] = values(b.block_idx().x * block_size + t.x); });
    for (int half = block_size / 2; half > 0; half /= 2)
      b.first_threads(half, [&](ig::Dim3 t) { s.partial[t.x] += s.partial[t.x + half]; });
    b.once([&] { sums(b.block_idx().x) = s.partial[0]; });
  }
};

struct MatmulData {
  struct Shared {
    float a[tile][tile], b[tile][tile];
  };
  ig::View<const float, 2> a, b;
  ig::View<float, 2> c;
};

struct MatmulThread : MatmulData {
  ISOGRID_HD void operator()(ig::Thread& t, Shared& s) const {
    const int x = t.thread_idx().x, y = t.thread_idx().y, n = static_cast<int>(a.extent(1));
    const int row = t.block_idx().y * tile + y, col = t.block_idx().x * tile + x;
    float sum = 0;
    for (int first = 0; first < n; first += tile) {
      s.a[y][x] = a(row, first + x);
      s.b[y][x] = b(first + y, col);
      t.block().sync();
      for (int k = 0; k < tile; ++k) sum += s.a[y][k] * s.b[k][x];
      t.block().sync();
    }
    c(row, col) = sum;
  }
};

struct MatmulBlock : MatmulData {
  ISOGRID_HD void operator()(ig::Block& block, Shared& s) const {
    const int top = block.block_idx().y * tile, left = block.block_idx().x * tile;
    const int n = static_cast<int>(a.extent(1));
    ig::PerThread<float> sum{block};
    for (int first = 0; first < n; first += tile) {
      block.each_thread([&](ig::Dim3 t) {
        s.a[t.y][t.x] = a(top + t.y, first + t.x);
        s.b[t.y][t.x] = b(first + t.y, left + t.x);
      });
      block.each_thread([&](ig::Dim3 t) {
        float own = sum[t];
        for (int k = 0; k < tile; ++k) own += s.a[t.y][k] * s.b[k][t.x];
        sum[t] = own;
      });
    }
    block.each_thread([&](ig::Dim3 t) { c(top + t.y, left + t.x) = sum[t]; });
  }
};

}  // namespace bench::kernels
