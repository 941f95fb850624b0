#include <memory>

#include "checked/workload.hpp"
#include "workloads/kernels/kernels.hpp"

namespace bench::kernels {
namespace {

using Floats = ig::Buffer<float, 1>;

/// The tree sum without the barrier in its loop.
struct RacyTree : TreeData {
  void operator()(ig::Thread& t, Shared& s) const {
    const int x = t.thread_idx().x;
    s.partial[x] = 1;
    t.block().sync();
    for (int half = block_size / 2; half > x; half /= 2) s.partial[x] += s.partial[x + half];
  }
};

void race() { ig::launch(ig::Emulator{}, {1, block_size}, RacyTree{}); }

ig::View<float, 1> view_of(Array<float>& array) { return {array.data(), {array.size()}}; }

std::shared_ptr<Floats> uploaded(const ig::Emulator& exec, Array<float>& array) {
  auto buffer = std::make_shared<Floats>(exec, view_of(array).extents());
  ig::copy(exec, view_of(array), buffer->view());
  return buffer;
}

Trial run_tree() {
  prove_that_it_checks(race);
  Tree& d = small_tree();
  const ig::Emulator exec;
  return d.sums.written_by(
      Device::cpu, 0, [&d, exec, values = uploaded(exec, d.values), sums = uploaded(exec, d.sums)] {
        ig::launch(exec, {d.size / block_size, block_size}, TreeThread{{values->view(), sums->view()}});
        ig::copy(exec, sums->view(), view_of(d.sums));
        exec.sync();
      });
}

Trial run_matmul() {
  prove_that_it_checks(race);
  Matmul& d = small_matmul();
  const ig::Emulator exec;
  return d.computed_by(Device::cpu,
                       [&d, exec, a = uploaded(exec, d.a), b = uploaded(exec, d.b), c = uploaded(exec, d.c)] {
                         const auto square = [&](Floats& matrix) {
                           return ig::View<float, 2>{matrix.view().data(), {d.n, d.n}, ig::Space::device};
                         };
                         ig::launch(exec, {.blocks = {d.n / tile, d.n / tile}, .threads = {tile, tile}},
                                    MatmulThread{{square(*a), square(*b), square(*c)}});
                         ig::copy(exec, c->view(), view_of(d.c));
                         exec.sync();
                       });
}

const Case cases[] = {{"tree_checked/emulator/thread_style", run_tree},
                      {"matmul_checked/emulator/thread_style", run_matmul}};

}  // namespace
}  // namespace bench::kernels
