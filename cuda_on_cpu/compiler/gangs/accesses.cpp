#include "compiler/gangs/accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "compiler/shared_memory.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Lanes that are at most this many elements apart, as in an array of `float4`, use vectors and shuffles.
constexpr std::int64_t widest_interleave = 4;

/// The accesses to elements of one type.
class Elements {
 public:
  Elements(Lanes& lanes, Type* type, Value* mask)
      : lanes_(lanes),
        type_(type),
        mask_(mask),
        bytes_(static_cast<std::int64_t>(bytes_of(type, lanes.module()))) {}

  std::int64_t bytes() const { return bytes_; }

  /// With `is_own`, no other OS thread uses the memory, and the idle lanes' addresses are valid too.
  Value* load_run(Value* first, bool is_own) {
    if (is_own) return load_whole(first);
    if (lanes_.simd() == Simd::avx512) return load_masked(first);
    return lanes_.choose(
        lanes_.is_full(mask_), [&] { return load_whole(first); },
        [&] { return has_masked_moves() ? load_masked(first) : gather(lanes_.ramp(first, bytes_)); });
  }

  void store_run(Value* vector, Value* first, bool is_own) {
    if (lanes_.simd() == Simd::avx512) {
      store_masked(vector, first);
    } else if (is_own) {
      store_whole(lanes_.blend(mask_, vector, load_whole(first)), first);
    } else {
      lanes_.choose(
          lanes_.is_full(mask_), [&] { return store_whole(vector, first); },
          [&] { return scatter(vector, lanes_.ramp(first, bytes_)); });
    }
  }

  /// Lane n reads the element `n * step`.
  Value* load_interleaved(Value* first, int step) {
    const auto whole = [&] {
      // The second half ends with the last lane's element, since what follows that may not exist.
      const int count = static_cast<int>(lanes_.count()), half = count / 2 * step;
      Type* const type = FixedVectorType::get(type_, half);
      SmallVector<int> picks;
      for (int lane = 0; lane < count; ++lane)
        picks.push_back(lane * step + (lane < count / 2 ? 0 : step - 1));
      Value* const second = lanes_.CreateConstGEP1_32(type_, first, half - (step - 1));
      return lanes_.CreateShuffleVector(lanes_.CreateAlignedLoad(type, first, unaligned),
                                        lanes_.CreateAlignedLoad(type, second, unaligned), picks);
    };
    return lanes_.choose(lanes_.is_full(mask_), whole,
                         [&] { return gather(lanes_.ramp(first, step * bytes_)); });
  }

  /// Each lane stores one element of each vector, side by side.
  void store_interleaved(ArrayRef<Value*> vectors, Value* first) {
    const auto step = std::ssize(vectors);
    const auto whole = [&] {
      return lanes_.CreateAlignedStore(lanes_.CreateShuffleVector(concatenateVectors(lanes_, vectors),
                                                                  createInterleaveMask(lanes_.count(), step)),
                                       first, unaligned);
    };
    lanes_.choose(lanes_.is_full(mask_), whole, [&]() -> Value* {
      for (const auto [member, vector] : enumerate(vectors))
        scatter(vector, lanes_.ramp(lanes_.CreateConstGEP1_32(type_, first, member), step * bytes_));
      return nullptr;
    });
  }

  // These two are calls, which keeps a kernel's code short. Each first looks whether the addresses are a run
  // after all, as they often are behind a clamp or a remainder.

  Value* gather(Value* pointers) {
    return call("gather", lanes_.wide(type_), {pointers}, [](Elements& own, Function& routine) {
      own.lanes_.CreateRet(own.load_anywhere(routine.getArg(0)));
    });
  }

  Value* scatter(Value* vector, Value* pointers) {
    return call("scatter", lanes_.getVoidTy(), {vector, pointers}, [](Elements& own, Function& routine) {
      own.store_anywhere(routine.getArg(0), routine.getArg(1));
      own.lanes_.CreateRetVoid();
    });
  }

 private:
  static constexpr Align unaligned{};

  bool has_masked_moves() const {
    return lanes_.simd() == Simd::avx512 || (lanes_.simd() == Simd::avx2 && bytes_ >= 4);
  }

  Value* load_whole(Value* first) { return lanes_.CreateAlignedLoad(lanes_.wide(type_), first, unaligned); }
  Value* store_whole(Value* vector, Value* first) {
    return lanes_.CreateAlignedStore(vector, first, unaligned);
  }

  Value* load_masked(Value* first) {
    return lanes_.CreateMaskedLoad(lanes_.wide(type_), first, unaligned, lanes_.flags_of(mask_),
                                   Constant::getNullValue(lanes_.wide(type_)));
  }
  Value* store_masked(Value* vector, Value* first) {
    return lanes_.CreateMaskedStore(vector, first, unaligned, lanes_.flags_of(mask_));
  }

  Value* are_ramp(Value* pointers, Value* first, std::int64_t stride) {
    return lanes_.CreateIsNull(
        lanes_.CreateAnd(mask_, lanes_.mask_of(lanes_.CreateICmpNE(pointers, lanes_.ramp(first, stride)))));
  }

  Value* can_move_run(Value* pointers, Value* first) {
    Value* const is_run = are_ramp(pointers, first, bytes_);
    return has_masked_moves() ? is_run : lanes_.CreateAnd(is_run, lanes_.is_full(mask_));
  }

  Value* load_anywhere(Value* pointers) {
    Value* const leader = lanes_.first_of(mask_);
    Value* const leaders = lanes_.lane_of(pointers, leader);
    Value* const first = lanes_.advance(leaders, leader, -bytes_);
    const auto apart = [&] {
      // Idle lanes read what the leader reads, so that no lane needs a branch.
      return lanes_.CreateMaskedGather(lanes_.wide(type_),
                                       lanes_.blend(mask_, pointers, lanes_.splat(leaders)), unaligned);
    };
    const auto no_run = [&] {
      return lanes_.choose(
          are_ramp(pointers, leaders, 0),
          [&] { return lanes_.splat(lanes_.CreateAlignedLoad(type_, leaders, unaligned)); }, apart);
    };
    return lanes_.choose(
        can_move_run(pointers, first),
        [&] { return has_masked_moves() ? load_masked(first) : load_whole(first); }, no_run);
  }

  void store_anywhere(Value* vector, Value* pointers) {
    const Lanes::Array addresses = lanes_.array_of(pointers);
    Value* const leader = lanes_.first_of(mask_);
    Value* const first = lanes_.advance(lanes_.load_lane(addresses, leader), leader, -bytes_);
    const auto apart = [&]() -> Value* {
      const Lanes::Array elements = lanes_.array_of(vector);
      lanes_.for_each(mask_, [&](Value* lane) {
        lanes_.CreateAlignedStore(lanes_.load_lane(elements, lane), lanes_.load_lane(addresses, lane),
                                  unaligned);
      });
      return nullptr;
    };
    lanes_.choose(
        can_move_run(pointers, first),
        [&] { return has_masked_moves() ? store_masked(vector, first) : store_whole(vector, first); }, apart);
  }

  /// Defines the routine at its first call in the module. The mask is its last argument.
  Value* call(StringRef verb, Type* result, SmallVector<Value*> arguments,
              function_ref<void(Elements&, Function&)> define) {
    std::string name;
    raw_string_ostream{name} << "isogrid." << verb << '.' << lanes_.count() << '.' << *type_;
    arguments.push_back(mask_);
    CallInst* const made = call_library(lanes_, name, arguments, result);
    if (Function& routine = *made->getCalledFunction(); routine.isDeclaration()) {
      routine.setLinkage(GlobalValue::InternalLinkage);
      routine.addFnAttr(Attribute::NoInline);
      routine.addFnAttr(routine_mark);
      Lanes lanes{routine, lanes_.count(), lanes_.simd()};
      Elements own{lanes, type_, routine.getArg(arguments.size() - 1)};
      define(own, routine);
    }
    return made;
  }

  Lanes& lanes_;
  Type* type_;
  Value* mask_;
  std::int64_t bytes_;
};

/// How many elements each lane's address lies after the one before; 0 if that is not a small, fixed number.
int step_of(const Shape& address, std::int64_t bytes) {
  const bool is_small = address.stride > 0 && address.stride <= widest_interleave * bytes;
  return is_small && address.stride % bytes == 0 ? static_cast<int>(address.stride / bytes) : 0;
}

/// For an array that a 32-bit index goes through, as it does behind a clamp: if the lanes' indexes turn out
/// to be a run, this calls `on_run` with the first address, and else `otherwise`.
Value* try_as_run(const Values& values, Value* pointer, std::int64_t bytes,
                  function_ref<Value*(Value*)> on_run, function_ref<Value*()> otherwise) {
  auto* const element = dyn_cast<GetElementPtrInst>(pointer);
  if (element == nullptr || element->getNumIndices() != 1 ||
      !values.shapes().of(element->getPointerOperand()).is_uniform() ||
      std::cmp_not_equal(bytes_of(element->getSourceElementType(), *element->getModule()), bytes) ||
      is_scattered(values.shapes(), pointer))
    return otherwise();
  auto* const widening = dyn_cast<CastInst>(element->getOperand(1));
  if (!isa_and_present<SExtInst, ZExtInst>(widening) || !widening->getSrcTy()->isIntegerTy(32))
    return otherwise();

  Lanes& lanes = values.lanes();
  Value* const indexes = lanes.CreateFreeze(values.vector(widening->getOperand(0)));
  Value* const first = lanes.CreateExtractElement(indexes, std::uint64_t{0});
  Value* const is_run = lanes.is_full(lanes.mask_of(lanes.CreateICmpEQ(indexes, lanes.ramp(first, 1))));
  Value* const cannot_wrap = lanes.CreateICmpULT(first, lanes.getInt32(INT32_MAX - warp_size));
  const auto run = [&] {
    return on_run(lanes.advance(values.base(element->getPointerOperand()), first, bytes));
  };
  return lanes.choose(lanes.CreateAnd(is_run, cannot_wrap), run, otherwise);
}

/// `2 * i - (i & mask)` leaves a gap after each group of threads, as scans and sorting networks do. It is a
/// run within a group.
bool spaces_groups_out(const Shapes& shapes, const Instruction& index) {
  using namespace PatternMatch;
  const Value *doubled = nullptr, *one = nullptr, *other = nullptr;
  if (!match(&index, m_Sub(m_Value(doubled), m_And(m_Value(one), m_Value(other))))) return false;
  if (shapes.of(one).is_uniform()) std::swap(one, other);
  return shapes.of(doubled).stride == 2 && shapes.of(one).stride == 1 && shapes.of(other).is_uniform();
}

Value* pointers_of(const Values& values, Value* pointer) {
  const Shape address = values.shapes().of(pointer);
  return address.has_base() ? values.lanes().ramp(values.base(pointer), address.stride)
                            : values.vector(pointer);
}

}  // namespace

bool is_own_memory(Instruction& access) {
  Value* const pointer = getLoadStorePointerOperand(&access);
  return points_to_shared(pointer) ||
         getUnderlyingObject(pointer, 0) == parameter(*access.getFunction(), Parameter::frame);
}

bool is_scattered(const Shapes& shapes, const Value* pointer) {
  SetVector<const Value*> sources;
  sources.insert(pointer);
  for (std::size_t at = 0; at < sources.size(); ++at) {
    const auto* const source = dyn_cast<Instruction>(sources[at]);
    const Shape shape = shapes.of(sources[at]);
    if (source == nullptr || shape.is_uniform() || std::abs(shape.stride) == 1 ||
        spaces_groups_out(shapes, *source))
      continue;
    const auto is_linear = [&](const Value* operand) { return shapes.of(operand).stride != 0; };
    if (shape.has_base() || source->mayReadFromMemory() || source->getType()->isFloatingPointTy() ||
        (source->getOpcode() == Instruction::Mul && any_of(source->operand_values(), is_linear)))
      return true;
    sources.insert(source->value_op_begin(), source->value_op_end());
  }
  return false;
}

bool moves_whole_vectors(const Shapes& shapes, Instruction& access) {
  const auto bytes = static_cast<std::int64_t>(bytes_of(getLoadStoreType(&access), *access.getModule()));
  const Shape address = shapes.of(getLoadStorePointerOperand(&access));
  if (address.is_uniform() || step_of(address, bytes) == 1) return true;
  auto* const store = dyn_cast<StoreInst>(&access);
  return store != nullptr ? !record_around(shapes, *store).empty() : step_of(address, bytes) > 1;
}

Value* widen_load(const Values& values, LoadInst& load, Value* mask) {
  Value* const pointer = load.getPointerOperand();
  Elements elements{values.lanes(), load.getType(), mask};
  const int step = step_of(values.shapes().of(pointer), elements.bytes());
  const auto run = [&](Value* first) { return elements.load_run(first, is_own_memory(load)); };
  if (step == 0)
    return try_as_run(values, pointer, elements.bytes(), run,
                      [&] { return elements.gather(pointers_of(values, pointer)); });
  if (step > 1) return elements.load_interleaved(values.base(pointer), step);
  return run(values.base(pointer));
}

SmallVector<StoreInst*, 4> record_around(const Shapes& shapes, StoreInst& store) {
  Type* const type = store.getValueOperand()->getType();
  const auto bytes = static_cast<std::int64_t>(bytes_of(type, *store.getModule()));
  const int step = step_of(shapes.of(store.getPointerOperand()), bytes);
  if (step < 2 || type->isAggregateType() || type->isVectorTy()) return {};

  // The stores that follow each other with no other access between, by their offsets from this one.
  std::map<std::int64_t, StoreInst*> members{{0, &store}};
  bool is_repeated = false;
  const auto gather_from = [&](auto neighbors) {
    for (Instruction& neighbor : drop_begin(neighbors)) {
      if (!neighbor.mayReadOrWriteMemory()) continue;
      auto* const other = dyn_cast<StoreInst>(&neighbor);
      if (other == nullptr || !other->isSimple() || other->getValueOperand()->getType() != type) return;
      const auto offset = other->getPointerOperand()->getPointerOffsetFrom(
          store.getPointerOperand(), store.getModule()->getDataLayout());
      if (!offset) return;
      is_repeated = is_repeated || !members.emplace(*offset, other).second;
    }
  };
  gather_from(make_range(store.getIterator(), store.getParent()->end()));
  gather_from(make_range(store.getReverseIterator(), store.getParent()->rend()));
  const auto is_in_place = [&](const auto& member) { return member.first % bytes == 0; };
  const bool fills_record = std::cmp_equal(members.size(), step) && all_of(members, is_in_place) &&
                            members.rbegin()->first - members.begin()->first == (step - 1) * bytes;
  return store.isSimple() && fills_record && !is_repeated ? to_vector<4>(make_second_range(members))
                                                          : SmallVector<StoreInst*, 4>{};
}

void widen_store(const Values& values, StoreInst& store, Value* mask) {
  Lanes& lanes = values.lanes();
  if (const auto record = record_around(values.shapes(), store); !record.empty()) {
    if (any_of(record, [&](const StoreInst* other) { return store.comesBefore(other); })) return;
    const auto vectors =
        map_to_vector(record, [&](StoreInst* member) { return values.vector(member->getValueOperand()); });
    Elements{lanes, store.getValueOperand()->getType(), mask}.store_interleaved(
        vectors, values.base(record[0]->getPointerOperand()));
    return;
  }
  Value *const pointer = store.getPointerOperand(), *const vector = values.vector(store.getValueOperand());
  Elements elements{lanes, store.getValueOperand()->getType(), mask};
  const Shape address = values.shapes().of(pointer);
  const int step = step_of(address, elements.bytes());
  const auto run = [&](Value* first) -> Value* {
    return elements.store_run(vector, first, is_own_memory(store)), nullptr;
  };
  if (address.is_uniform())
    lanes.CreateAlignedStore(lanes.lane_of(vector, lanes.last_of(mask)), values.base(pointer),
                             store.getAlign());
  else if (step == 1)
    run(values.base(pointer));
  else
    try_as_run(values, pointer, elements.bytes(), run,
               [&] { return elements.scatter(vector, pointers_of(values, pointer)); });
}

}  // namespace isogrid::cc::compiler
