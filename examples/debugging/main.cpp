// A kernel with a planted bug, for the worked example in docs/debugging.md.

#include <iostream>
#include <isogrid/isogrid.hpp>

namespace ig = isogrid;

namespace {

/// Reverses each run of 64 values in place, or would if the last run were whole.
struct Reverse {
  struct Shared {
    int tile[64];
  };
  ig::View<int, 1> data;

  ISOGRID_HD void operator()(ig::Thread& t, Shared& s) const {
    const int x = t.thread_idx().x;
    const int index = t.block_idx().x * 64 + x;
    s.tile[x] = data(index);
    t.block().sync();
    data(index) = s.tile[63 - x];
  }
};

}  // namespace

int main() try {
  const ig::Emulator exec;
  ig::Buffer<int, 1> data{exec, {150}};
  ig::fill(exec, data.view(), 7);
  ig::launch(exec, {.blocks = {3}, .threads = {64}}, Reverse{data.view()});
  exec.sync();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
