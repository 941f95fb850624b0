#include "compiler/gangs/fetches.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace isogrid::cc::compiler {
namespace {

/// The layout of `FetchRows` in runtime/vector_sampling.hpp.
constexpr unsigned rows = 4, lanes_of_a_row = 16;
constexpr Align row_alignment = Align::Constant<64>();

/// A fetch takes a handle, then its coordinates, and then a site in as many parts as the ABI likes. It
/// returns four words as two longs.
class Fetch {
 public:
  Fetch(const Values& values, CallBase& call)
      : values_(values),
        lanes_(values.lanes()),
        call_(call),
        coordinates_(primitive_of(call) == Primitive::sample_at ? 4 : 1),
        arguments_(lanes_.new_array(lanes_.getInt32Ty()).memory),
        results_(lanes_.new_array(lanes_.getInt32Ty()).memory) {}

  Leaves run(Value* mask) {
    for (unsigned row = 0; row < coordinates_; ++row)
      store_row(row, lanes_.CreateFreeze(values_.vector(call_.getArgOperand(1 + row))));
    Value* const handle = call_.getArgOperand(0);
    const Leaves words = values_.shapes().of(handle).is_uniform()
                             ? from_one_texture(mask)
                             : from_each_texture(values_.vector(handle), mask);
    const auto pair = [&](unsigned first) {
      Type* const longs = lanes_.wide(lanes_.getInt64Ty());
      return lanes_.CreateOr(lanes_.CreateZExt(words[first], longs),
                             lanes_.CreateShl(lanes_.CreateZExt(words[first + 1], longs), 32));
    };
    return {pair(0), pair(2)};
  }

 private:
  Value* address(Value* memory, unsigned row, unsigned first_lane) {
    return lanes_.CreateConstGEP1_32(lanes_.getInt32Ty(), memory, first_lane * rows + row * lanes_of_a_row);
  }

  void store_row(unsigned row, Value* vector) {
    for (unsigned first = 0; first < lanes_.count(); first += lanes_of_a_row)
      lanes_.CreateAlignedStore(
          lanes_.CreateShuffleVector(vector, createSequentialMask(first, lanes_of_a_row, 0)),
          address(arguments_, row, first), row_alignment);
  }

  Value* load_row(unsigned row) {
    Type* const type = FixedVectorType::get(lanes_.getInt32Ty(), lanes_of_a_row);
    SmallVector<Value*, 2> parts;
    for (unsigned first = 0; first < lanes_.count(); first += lanes_of_a_row)
      parts.push_back(lanes_.CreateAlignedLoad(type, address(results_, row, first), row_alignment));
    return parts.size() == 1 ? parts.front() : concatenateVectors(lanes_, parts);
  }

  Value* value_in(Value* lane, Value* value) {
    if (values_.shapes().of(value).is_uniform()) return values_.base(value);
    return join_leaves(lanes_, value->getType(), map_to_vector(values_.leaves(value), [&](Value* leaf) {
                         return lanes_.lane_of(leaf, lane);
                       }));
  }

  /// A bad handle is reported with the site and the index of the first lane.
  Leaves from_one_texture(Value* mask) {
    Value* const leader = lanes_.first_of(mask);
    SmallVector<Value*> arguments{value_in(leader, call_.getArgOperand(0)), arguments_, results_,
                                  lanes_.CreateZExt(mask, lanes_.getInt32Ty())};
    for (Value* part : drop_begin(call_.args(), 1 + coordinates_))
      arguments.push_back(value_in(leader, part));
    lanes_.CreateStore(lanes_.CreateAdd(parameter(lanes_.function(), Parameter::x), leader),
                       built_in(lanes_, "threadIdx", 0));
    call_library(lanes_, callee_of(call_)->getName() + "_gang", arguments);
    Leaves words;
    for (unsigned row = 0; row < rows; ++row) words.push_back(load_row(row));
    return words;
  }

  Leaves from_each_texture(Value* handles, Value* mask) {
    Type* const type = lanes_.wide(lanes_.getInt32Ty());
    std::array<AllocaInst*, rows> so_far{};
    for (AllocaInst*& variable : so_far) {
      variable = lanes_.new_variable(type);
      lanes_.CreateStore(Constant::getNullValue(type), variable);
    }
    const auto load = [&](AllocaInst* variable) -> Value* { return lanes_.CreateLoad(type, variable); };
    lanes_.until_done(mask, [&](Value* left) {
      Value* const handle = lanes_.splat(lanes_.lane_of(handles, lanes_.first_of(left)));
      Value* const alike = lanes_.CreateAnd(left, lanes_.mask_of(lanes_.CreateICmpEQ(handles, handle)));
      const Leaves words = from_one_texture(alike);
      for (const auto [word, variable] : zip(words, so_far))
        lanes_.CreateStore(lanes_.blend(alike, word, load(variable)), variable);
      return alike;
    });
    return Leaves{map_range(so_far, load)};
  }

  const Values& values_;
  Lanes& lanes_;
  CallBase& call_;
  unsigned coordinates_;
  Value* arguments_;
  Value* results_;
};

}  // namespace

Leaves widen_fetch(const Values& values, CallBase& call, Value* mask) {
  return Fetch{values, call}.run(mask);
}

}  // namespace isogrid::cc::compiler
