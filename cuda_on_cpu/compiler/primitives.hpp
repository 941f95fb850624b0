#pragma once

// What the headers in isogrid_cc/ tell the compiler: the runtime's functions that it gives a meaning, and the
// marks on others. language/marks.h is the other end.

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

constexpr unsigned warp_size = 32;

enum class Primitive {
  none,
  barrier,
  voting_barrier,
  shuffle,
  sync_lanes,
  ballot,
  match,
  fold_lanes,
  active_mask,
  step,
  print,
  meet_warps,
  sleep,  ///< At a named barrier, an `mbarrier` or a cluster's barrier.
  exit,
  grid_barrier,
  thread_rank,
  on_device,
  poll,
  clock,
  refused_ptx,
  compile_kernel,
  sample_at,
  sample_index,
};

/// Which one the instruction calls.
Primitive primitive_of(const Instruction& instruction);

SmallVector<CallBase*> calls_of(Primitive primitive, Function& function);
SmallVector<CallBase*> calls_of(Primitive primitive, Module& module);

inline bool is_barrier(Primitive primitive) {
  return primitive == Primitive::barrier || primitive == Primitive::voting_barrier;
}

/// It waits for the lanes of the mask that is its first argument.
inline bool takes_lane_mask(Primitive primitive) {
  return primitive >= Primitive::shuffle && primitive <= Primitive::fold_lanes;
}

/// What it does depends on which threads are the lanes of one warp.
inline bool concerns_warp(Primitive primitive) {
  return primitive >= Primitive::shuffle && primitive <= Primitive::meet_warps;
}

/// A thread may wait in it for others.
inline bool meets_threads(Primitive primitive) {
  return primitive >= Primitive::barrier && primitive <= Primitive::grid_barrier;
}

/// A texture fetch that the runtime also has for a whole gang.
inline bool is_fetch(Primitive primitive) {
  return primitive == Primitive::sample_at || primitive == Primitive::sample_index;
}

namespace mark {

constexpr StringLiteral common = "isogrid-common";        ///< A kernel or variable that both sides name.
constexpr StringLiteral registrar = "isogrid-registrar";  ///< Tells the runtime of one.
constexpr StringLiteral atomic = "isogrid-atomic";        ///< Returns what another thread may have stored.
constexpr StringLiteral swap = "isogrid-swap";    ///< Takes the target, scope, expected and new value.
constexpr StringLiteral sum = "isogrid-sum";      ///< Takes the target, the scope and a number to add.
constexpr StringLiteral spin = "isogrid-spin";    ///< Only lets other fibers run now and then.
constexpr StringLiteral pause = "isogrid-pause";  ///< A fence or a sleep.
constexpr StringLiteral elsewhere = "isogrid-elsewhere";  ///< Another file's device side defines it.

}  // namespace mark

/// Turns clang's annotations into attributes, which survive the passes and keep nothing alive.
void read_marks(Module& module);

bool has_mark(const GlobalValue* global, StringRef mark);
void add_mark(GlobalValue& global, StringRef mark);

/// The text of a constant C string.
StringRef text_of(const Value* constant);

}  // namespace isogrid::cc::compiler
