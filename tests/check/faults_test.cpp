// isogrid::check on the Emulator. A fault would fail the test that has it, so each runs in a child.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <isogrid/isogrid.hpp>
#include <vector>

namespace {

namespace ig = isogrid;
using Ints = ig::Buffer<int, 1>;

Ints zeros(const ig::Emulator& exec, ig::Index count) {
  Ints buffer{exec, {count}};
  ig::fill(exec, buffer.view(), 0);
  return buffer;
}

/// `program(true)` is fixed, and `program(false)` must end with a report that matches.
template <class Program>
void expect_report(const Program& program, const char* report) {
  program(true);
  const auto faulty = [&] {
    program(false);
    std::exit(0);
  };
  EXPECT_EXIT(faulty(), testing::ExitedWithCode(66), report);
}

struct Reverse {
  struct Shared {
    int tile[64], neighbour[64];
  };
  bool has_barrier;
  int shift = 0;

  void operator()(ig::Thread& t, Shared& s) const {
    s.tile[t.thread_idx().x + shift] = 1;
    if (has_barrier) t.block().sync();
    if (shift == 0) s.neighbour[t.thread_idx().x] = s.tile[t.thread_idx().x / 2];
  }
};

TEST(Checker, NamesTheKernelBothAccessesAndThePlace) {
  expect_report(
      [](bool fixed) { ig::launch(ig::Emulator{}, {1, 64}, Reverse{fixed}); },
      "isogrid: error: shared-race in kernel Reverse\n"
      "  a read of 4 bytes by block \\(0, 0, 0\\), thread \\(1, 0, 0\\)\n[^\n]*faults_test.cpp:[0-9]+ in .*"
      "  is not ordered with a write by block \\(0, 0, 0\\), thread \\(0, 0, 0\\)\n.*"
      "  at offset 0 of 512 bytes of shared memory\n.*"
      "isogrid: summary: 1 error, 0 warnings\n  shared-race, 63 times");
}

TEST(Checker, SeesAnIndexRunIntoTheNextMemberOfShared) {
  expect_report([](bool fixed) { ig::launch(ig::Emulator{}, {1, fixed ? 63 : 64}, Reverse{true, 1}); },
                "error: out-of-bounds.*index 64 into an array of type 'int ?\\[64\\]'");
}

TEST(Checker, SeesRawPointers) {
  const auto program = [](bool fixed) {
    const ig::Emulator exec;
    Ints data = zeros(exec, 10);
    ig::for_each(exec, fixed ? 10 : 11, [raw = data.view().data()](int i) { raw[i] = i; });
  };
  expect_report(program, "error: out-of-bounds.*at offset 40 of 40 bytes of device memory");
}

TEST(Checker, SeesAMissingSyncAfterACopy) {
  const auto program = [](bool fixed) {
    const ig::Emulator exec;
    const Ints data = zeros(exec, 4);
    int host[4];
    ig::copy(exec, data.view(), ig::View<int, 1>{host, {4}});
    if (fixed) exec.sync();
    EXPECT_EQ(host[3], 0);
  };
  expect_report(program, "error: stream-race on the host.*a write by a copy on stream");
}

TEST(Checker, TakesEachEmulatorForAStream) {
  const auto program = [](bool fixed) {
    const ig::Emulator first, second;
    Ints data = zeros(first, 4);
    if (fixed) second.wait(first.record());
    ig::for_each(second, data.view(), [](int& value) { ++value; });
    second.sync();
  };
  expect_report(program, "error: stream-race in kernel.*a write by a fill on stream");
}

TEST(Checker, SeesACaptureByReference) {
  const auto program = [](bool fixed) {
    const ig::Emulator exec;
    Ints data = zeros(exec, 4);
    int step = 2;
    if (fixed)
      ig::for_each(exec, data.view(), [step](int& value) { value += step; });
    else
      ig::for_each(exec, data.view(), [&step](int& value) { value += step; });
  };
  expect_report(program, "error: host-access in kernel");
}

TEST(Checker, HeedsTheScopeOfAFence) {
  const auto program = [](bool fixed) {
    const ig::Emulator exec;
    Ints data = zeros(exec, 2);
    ig::launch(exec, {3, 2}, [=, words = data.view()](ig::Thread&) {
      while (ig::atomic_cas(words(0), 0, 1) != 0) {
      }
      ig::fence();
      ++words(1);
      ig::fence(fixed ? ig::Scope::device : ig::Scope::block);
      ig::atomic_store(words(0), 0);
    });
  };
  expect_report(program, "error: global-race.*block \\(1, 0, 0\\)");
}

TEST(Checker, EndsOnlyTheKernelAtANullPointer) {
  const auto program = [](bool fixed) {
    const ig::Emulator exec;
    Ints data = zeros(exec, 1);
    try {
      ig::for_each(exec, 1, [raw = fixed ? data.view().data() : nullptr](int i) { raw[i] = 1; });
    } catch (const ig::DeviceError&) {
      std::fputs("went on\n", stderr);
    }
  };
  expect_report(program, "error: out-of-bounds.*in no allocation.*went on");
}

TEST(Checker, LeavesCpuAlone) {
  std::vector<int> values(64);
  ig::launch(ig::Cpu{1}, {1, 64}, [&](ig::Thread& t) {
    values[t.thread_idx().x] = 1;
    t.block().sync();
  });
  EXPECT_THAT(values, testing::Each(1));
}

double resident_bytes() {
  double pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

TEST(CheckersMemory, IsAtMost16TimesWhatIsTouched) {
  constexpr ig::Index rows = 1024, cols = 1024;
  const ig::Emulator exec;
  const auto touch = [&](Ints& data, ig::Index count) {
    ig::for_each(exec, count, [raw = data.view().data()](int row) {
      for (ig::Index col = 0; col < cols; ++col) ++raw[row * cols + col];
    });
  };
  Ints data = zeros(exec, rows * cols);
  touch(data, 1);
  const double before = resident_bytes();
  touch(data, rows);
  const double ratio = (resident_bytes() - before) / (rows * cols * sizeof(int));
  RecordProperty("ratio", testing::PrintToString(ratio));
  EXPECT_GT(ratio, 1);
  EXPECT_LE(ratio, 16);
}

TEST(CheckersMemory, DoesNotGrowWithLaunches) {
  const auto launch_many = [] {
    for (int launch = 0; launch < 4096; ++launch) {
      const ig::Emulator exec;
      Ints data = zeros(exec, 2);
      ig::launch(exec, {2, 1}, [words = data.view()](ig::Thread& t) { ++words(t.block_idx().x); });
      exec.record().sync();
    }
  };
  launch_many();
  launch_many();
  const double before = resident_bytes();
  launch_many();
  launch_many();
  EXPECT_LT(resident_bytes() - before, 300'000);  // 37 bytes for each launch.
}

TEST(CheckersMemory, IsLinearInAChainOfStreams) {
  constexpr int streams = 4000;
  const double before = resident_bytes();
  const std::vector<ig::Emulator> chain(streams);
  Ints data = zeros(chain[0], 1);
  for (int link = 1; link < streams; ++link) {
    chain[link].wait(chain[link - 1].record());
    ig::for_each(chain[link], data.view(), [](int& value) { ++value; });
  }
  chain.back().sync();
  RecordProperty("bytes", testing::PrintToString(resident_bytes() - before));
  EXPECT_LT(resident_bytes() - before, 8000 * streams);
}

// options_test.py runs these, which have their faults in the open.

struct AllStoreOne {
  ig::View<int, 1> flag;
  void operator()(ig::Thread&) const { flag(0) = 1; }
};

struct ReadsFreshMemory {
  ig::View<int, 1> data;
  void operator()(ig::Thread&) const { ++data(0); }
};

TEST(Faulty, DISABLED_SameValue) {
  const ig::Emulator exec;
  Ints flag = zeros(exec, 1);
  ig::launch(exec, {2, 32}, AllStoreOne{flag.view()});
}

TEST(Faulty, DISABLED_Race) { ig::launch(ig::Emulator{}, {1, 64}, Reverse{false}); }
TEST(Faulty, DISABLED_Innocent) { ig::launch(ig::Emulator{}, {1, 64}, Reverse{true}); }
TEST(Faulty, DISABLED_RaceAgain) { ig::launch(ig::Emulator{}, {1, 64}, Reverse{false}); }

TEST(Faulty, DISABLED_UnwrittenAndLeaked) {
  const ig::Emulator exec;
  static auto* const leaked = new Ints{exec, {3}};
  ig::launch(exec, {1, 1}, ReadsFreshMemory{leaked->view()});
}

}  // namespace
