#include "compiler/gangs/costs.hpp"

#include "compiler/gangs/accesses.hpp"
#include "compiler/gangs/operations.hpp"

namespace isogrid::cc::compiler {
namespace {

// In the time of one scalar instruction.
constexpr double cost_of_call = 12, cost_of_spills = 30, cost_of_scattered_lane = 8, cost_of_fetch = 80;

constexpr double turns_of_a_loop = 16, busy_share_of_a_divergent_loop = 0.7;

double cost_for_thread(const Instruction& instruction) {
  if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst, BitCastInst>(instruction)) return 0;
  if (is_fetch(primitive_of(instruction))) return cost_of_fetch;
  return isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) ? cost_of_call : 1;
}

class GangCosts {
 public:
  GangCosts(const Shapes& shapes, Simd simd)
      : shapes_(shapes), lanes_(shapes.lanes()), cost_of_vector_(1.5 * lanes_ / lanes_of_register(simd)) {}

  double of(Instruction& instruction) const {
    if (shapes_.of(&instruction).has_base()) return cost_for_thread(instruction);
    if (is_fetch(primitive_of(instruction))) return cost_of_spills + cost_of_fetch * cost_of_vector_;
    if (is_done_lane_by_lane(instruction))
      return cost_of_spills + lanes_ * (cost_for_thread(instruction) + 2);
    const Value* const pointer = getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr)
      return cost_of_vector_ * (instruction.getType()->getScalarSizeInBits() > 32 ? 2 : 1);
    if (moves_whole_vectors(shapes_, instruction)) return 2 * cost_of_vector_;
    return cost_of_spills +
           (is_scattered(shapes_, pointer) ? cost_of_scattered_lane * lanes_ : 4 * cost_of_vector_);
  }

 private:
  static double lanes_of_register(Simd simd) {
    if (simd == Simd::avx512) return 16;
    return simd == Simd::avx2 ? 8 : 4;
  }

  const Shapes& shapes_;
  double lanes_;
  double cost_of_vector_;
};

}  // namespace

bool vectors_pay(const Shapes& shapes, Simd simd) {
  const GangCosts costs{shapes, simd};
  double as_vectors = 0, as_loop = 0;
  for (BasicBlock* block : shapes.regions().order()) {
    double turns = 1, busy_lanes = shapes.lanes();
    for (const Loop* loop = shapes.regions().loops()[block]; loop != nullptr; loop = loop->getParentLoop()) {
      turns *= turns_of_a_loop;
      if (shapes.divergence().is_divergent(loop)) busy_lanes *= busy_share_of_a_divergent_loop;
    }
    for (Instruction& instruction : *block) {
      as_vectors += turns * costs.of(instruction);
      as_loop += turns * busy_lanes * cost_for_thread(instruction);
    }
  }
  return as_vectors < as_loop;
}

}  // namespace isogrid::cc::compiler
