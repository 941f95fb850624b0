#include "compiler/gangs/meetings.hpp"

#include <llvm/IR/IntrinsicsX86.h>

#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

struct Fold {
  Intrinsic::ID reduction;
  std::uint32_t identity;
};

/// In the order of the headers' `Fold`.
constexpr std::array<Fold, 8> folds{{{Intrinsic::vector_reduce_add, 0},
                                     {Intrinsic::vector_reduce_umin, UINT32_MAX},
                                     {Intrinsic::vector_reduce_umax, 0},
                                     {Intrinsic::vector_reduce_smin, INT32_MAX},
                                     {Intrinsic::vector_reduce_smax, 1U << 31U},
                                     {Intrinsic::vector_reduce_and, UINT32_MAX},
                                     {Intrinsic::vector_reduce_or, 0},
                                     {Intrinsic::vector_reduce_xor, 0}}};

/// Its gang is a warp, so a mask has 32 bits.
class WarpCall {
 public:
  WarpCall(Values& values, CallBase& call, Value* active)
      : values_(values),
        lanes_(values.lanes()),
        call_(call),
        active_(active),
        is_uniform_(values.shapes().of(&call).is_uniform()) {}

  Value* ballot() {
    Value* const yes = lanes_.CreateAnd(active_, lanes_.mask_of(vector(1)));
    return is_uniform_ ? lanes_.CreateAnd(yes, base(0)) : lanes_.CreateAnd(lanes_.splat(yes), vector(0));
  }

  /// A lane that takes no part gives zero, as on a GPU.
  Value* shuffle() {
    const auto if_member = [&](Value* members, Value* source, Value* word) {
      Value* const bits = lanes_.CreateLShr(members, source);
      return lanes_.CreateSelect(lanes_.CreateTrunc(bits, bits->getType()->getWithNewBitWidth(1)), word,
                                 Constant::getNullValue(word->getType()));
    };
    if (is_uniform_)
      return if_member(lanes_.CreateAnd(active_, base(0)), base(2),
                       is_uniform(1) ? base(1) : lanes_.lane_of(vector(1), base(2)));
    Value *const words = vector(1), *const sources = vector(2);
    Value* const moved = is_uniform(1) ? words : permuted(words, sources);
    const auto from_members = [&] {
      return if_member(lanes_.CreateAnd(lanes_.splat(active_), vector(0)), sources, moved);
    };
    if (!is_uniform(0)) return from_members();
    return lanes_.choose(
        lanes_.is_full(lanes_.CreateAnd(active_, base(0))), [&] { return moved; }, from_members);
  }

  Value* fold() {
    const auto of = [&](Value* members) {
      const auto& [reduction, identity] = folds.at(cast<ConstantInt>(call_.getArgOperand(2))->getZExtValue());
      return lanes_.CreateIntrinsic(
          lanes_.getInt32Ty(), reduction,
          {lanes_.blend(members, vector(1), lanes_.splat(lanes_.getInt32(identity)))});
    };
    if (is_uniform_) return of(lanes_.CreateAnd(active_, base(0)));
    return by_groups([](Value* named, Value*) { return named; }, of);
  }

  Value* match() {
    Value* const bits = vector(1);
    const auto alike = [&](Value* named, Value* leader) {
      return lanes_.CreateAnd(
          named, lanes_.mask_of(lanes_.CreateICmpEQ(bits, lanes_.splat(lanes_.lane_of(bits, leader)))));
    };
    return by_groups(alike, [](Value* members) { return members; });
  }

 private:
  bool is_uniform(unsigned index) const {
    return values_.shapes().of(call_.getArgOperand(index)).is_uniform();
  }
  Value* base(unsigned index) const { return values_.base(call_.getArgOperand(index)); }
  Value* vector(unsigned index) const { return values_.vector(call_.getArgOperand(index)); }

  Value* permuted(Value* words, Value* sources) {
    if (auto* const fixed = dyn_cast<ConstantDataVector>(sources)) {
      SmallVector<int> picks;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        picks.push_back(static_cast<int>(fixed->getElementAsInteger(lane) % warp_size));
      return lanes_.CreateShuffleVector(words, picks);
    }
    if (lanes_.simd() != Simd::avx512) {
      Value* const indexes = lanes_.CreateAnd(lanes_.CreateFreeze(sources), warp_size - 1);
      return lanes_.CreateMaskedGather(
          words->getType(), lanes_.CreateGEP(lanes_.getInt32Ty(), lanes_.array_of(words).memory, indexes),
          Align{4});
    }
    constexpr int half = warp_size / 2;
    const auto part = [&](Value* whole, int first) {
      return lanes_.CreateShuffleVector(whole, to_vector(seq(first, first + half)));
    };
    const auto permuted_part = [&](int first) {
      Value* const indexes = part(lanes_.CreateFreeze(sources), first);
      return lanes_.CreateIntrinsic(indexes->getType(), Intrinsic::x86_avx512_vpermi2var_d_512,
                                    {part(words, 0), indexes, part(words, half)});
    };
    return lanes_.CreateShuffleVector(permuted_part(0), permuted_part(half), to_vector(seq(0, 2 * half)));
  }

  /// Lanes may name different masks. `group_of` is given the active lanes that a leader names, and that
  /// leader.
  Value* by_groups(function_ref<Value*(Value*, Value*)> group_of, function_ref<Value*(Value*)> result_of) {
    const Lanes::Array masks = lanes_.array_of(vector(0)), results = lanes_.new_array(lanes_.getInt32Ty());
    lanes_.until_done(active_, [&](Value* left) {
      Value* const leader = lanes_.first_of(left);
      Value* const named = lanes_.CreateAnd(lanes_.load_lane(masks, leader), left);
      Value* const members =
          lanes_.CreateOr(group_of(named, leader), lanes_.CreateShl(lanes_.getInt32(1), leader));
      lanes_
          .CreateStore(lanes_.blend(members, lanes_.splat(result_of(members)), lanes_.load_all(results)),
                       results.memory)
          ->setAlignment(Align{4});
      return members;
    });
    return lanes_.load_all(results);
  }

  Values& values_;
  Lanes& lanes_;
  CallBase& call_;
  Value* active_;
  bool is_uniform_;
};

}  // namespace

void widen_meeting(Values& values, CallBase& call, Value* mask) {
  Lanes& lanes = values.lanes();
  const StringRef name = callee_of(call)->getName();
  WarpCall warp_call{values, call, mask};
  Value* result = nullptr;
  switch (primitive_of(call)) {
    case Primitive::barrier: call_library(lanes, name, {}); return;
    case Primitive::voting_barrier: {
      Value* const yes = lanes.CreateAnd(mask, lanes.mask_of(values.vector(call.getArgOperand(0))));
      result = call_library(lanes, name, {lanes.CreateUnaryIntrinsic(Intrinsic::ctpop, yes)}, call.getType());
      break;
    }
    case Primitive::active_mask: result = mask; break;
    case Primitive::ballot: result = warp_call.ballot(); break;
    case Primitive::shuffle: result = warp_call.shuffle(); break;
    case Primitive::fold_lanes: result = warp_call.fold(); break;
    case Primitive::match: result = warp_call.match(); break;
    default: return;  // The lanes are in step already.
  }
  values.shapes().of(&call).is_uniform() ? values.set_base(&call, result)
                                         : values.set_leaves(&call, {result});
}

}  // namespace isogrid::cc::compiler
