// Runs formulas on the CPU with no compiler. Each term is one precompiled loop over a part of a strip that
// stays in the first cache, so the cost of choosing the loop is shared by hundreds of values.

#include <algorithm>

#include "isogrid/patterns/cpu/scratch.hpp"
#include "pipeline/formula/constant_loops.hpp"
#include "pipeline/formula/formula.hpp"

namespace isogrid::detail {

namespace {

/// Where the values of a term lie.
struct Slot {
  enum Kind { input, output, scratch } kind = scratch;
  int place = -1, bytes = 0;
};

/// A term, and then the call of its loop.
struct Instruction {
  Term term;
  Parameters parameters{};
  Loop loop = nullptr;
  bool (*streaming_loop)(InstructionSet, const LoopCall&) = nullptr;
  Slot slot{};
  int uses = 0;
};

/// The usual end of a resize: the blend of three channels in any order, and linear terms of each.
struct LinearRgb {
  using Values = Linear<BlendReader<Vec<float, 3>>>;

  Parameters channels[3];
  int sources[3];

  template <auto Inner>
  static auto run(InstructionSet set, const LoopCall& call) {
    const auto& rgb = *static_cast<const LinearRgb*>(call.parameters);
    const auto in_order = [&](Planes planes) {
      return make_run<3>([&](int c) { return plane_at(planes, rgb.sources[c]); });
    };
    const auto upper = in_order(call.input), lower = in_order(call.lower);
    return Inner(set, {rgb.channels, call.item, call.row, call.col, call.count, upper.values, call.output,
                       lower.values, call.weight});
  }
};

class Program {
 public:
  Program(std::span<const PointFunction* const> functions, bool by_channel, bool blends) : blends_{blends} {
    std::vector<TermId> values = start(functions[0]->formula);
    for (const PointFunction* const function : functions) values = append(*function, values);
    if (by_channel) values.resize(1);
    for (TermId& value : values) value = as_output(value, static_cast<int>(&value - values.data()));
    count_uses();
    for (auto id = std::ssize(all_) - 1; id >= 0; --id)
      if (all_[id].uses > 0) choose_loop(all_[id]);
    place_values();
  }

  /// Whether each of its loops goes straight from the input to the output.
  bool can_stream() const {
    return scratch_planes_ == 0 && std::ranges::all_of(each_part_, [&](TermId id) {
             return all_[id].streaming_loop != nullptr &&
                    all_[all_[id].term.operands[0]].slot.kind == Slot::input;
           });
  }

  /// The same for three channels, which then share one loop.
  std::optional<LinearRgb> as_linear_rgb() const {
    if (!can_stream() || each_part_.size() != 3) return std::nullopt;
    LinearRgb rgb{};
    for (const TermId id : each_part_) {
      rgb.channels[all_[id].slot.place] = all_[id].parameters;
      rgb.sources[all_[id].slot.place] = all_[all_[id].term.operands[0]].slot.place;
    }
    return rgb;
  }

  void run(InstructionSet set, const LoopCall& call) const {
    if (scratch_planes_ == 0) {
      for (const TermId id : each_part_) execute(all_[id], call, 0, call.count, nullptr, set);
      return;
    }
    const ScratchBlock scratch{scratch_planes_ * scratch_plane_bytes};
    auto* const planes = static_cast<std::byte*>(scratch.data());
    for (const TermId id : once_) execute(all_[id], call, 0, min(call.count, part_length), planes, set);
    for (int first = 0; first < call.count; first += part_length)
      for (const TermId id : each_part_)
        execute(all_[id], call, first, min(call.count - first, part_length), planes, set);
  }

  bool stream(InstructionSet set, const LoopCall& call) const {
    return std::ranges::all_of(each_part_, [&](TermId id) {
      const Instruction& next = all_[id];
      const int from = all_[next.term.operands[0]].slot.place;
      return next.streaming_loop(
          set, {&next.parameters, call.item, call.row, call.col, call.count, call.input + from,
                call.output + next.slot.place, blends_ ? call.lower + from : nullptr, call.weight});
    });
  }

 private:
  static constexpr int part_length = 512;
  /// One more cache line keeps the planes off each other's cache sets.
  static constexpr std::size_t scratch_plane_bytes = part_length * sizeof(double) + cache_line;

  TermId add(const Instruction& instruction) {
    all_.push_back(instruction);
    return static_cast<TermId>(all_.size()) - 1;
  }

  std::vector<TermId> start(const Formula& first) {
    std::vector<TermId> values;
    all_.reserve(4 * first.terms.size());
    for (const Term& term : first.terms) {
      if (term.primitive != Primitive::input) break;
      const TermId plane = add({.term = term, .slot = {Slot::input, term.place, bytes_of(term.type)}});
      values.push_back(blends_ ? add({{Primitive::blend, term.type, {plane, -1, -1}}}) : plane);
    }
    return values;
  }

  /// Gives its outputs.
  std::vector<TermId> append(const PointFunction& function, const std::vector<TermId>& inputs) {
    std::vector<TermId> moved, outputs;
    moved.reserve(function.formula.terms.size());
    for (Term term : function.formula.terms) {
      for (TermId& operand : term.operands) operand = operand < 0 ? operand : moved[operand];
      Instruction next{term};
      if (term.primitive == Primitive::constant)
        next.parameters.offsets[0] = {&function.formula.constants[term.place],
                                      function.items ? static_cast<Index>(function.constants_of_item) : 0};
      if (term.primitive == Primitive::entry && function.table) {
        next.parameters.table = function.table->data + term.place * Index{bytes_of(term.type)};
        next.parameters.entry_bytes = function.table->region(function.table->rank - 1).element_bytes();
      }
      moved.push_back(term.primitive == Primitive::input ? inputs[term.place] : add(next));
    }
    for (const TermId output : function.formula.outputs) outputs.push_back(moved[output]);
    return outputs;
  }

  /// A value that lies elsewhere already is copied.
  TermId as_output(TermId value, int plane) {
    const DType type = all_[value].term.type;
    if (all_[value].slot.place >= 0) value = add({{Primitive::cast, type, {value, -1, -1}}});
    all_[value].slot = {Slot::output, plane, bytes_of(type)};
    all_[value].uses = 1;
    return value;
  }

  void count_uses() {
    for (auto id = std::ssize(all_) - 1; id >= 0; --id)
      for (const TermId operand : all_[id].term.operands)
        if (all_[id].uses > 0 && operand >= 0) ++all_[operand].uses;
  }

  bool is_linear(const Term& term) const {
    return term.type == DType::float32 &&
           (term.primitive == Primitive::add || term.primitive == Primitive::multiply) &&
           is_constant(term.operands[1]);
  }

  void choose_loop(Instruction& next) {
    const Term& term = next.term;
    if (term.primitive == Primitive::blend || is_linear(term))
      make_linear(next);
    else if (is_threshold(term))
      make_threshold(next);
    else if (term.primitive == Primitive::constant)
      next.loop = loop_by_size<Filled>(term.type);
    else if (term.primitive == Primitive::position)
      next.loop = std::array{run_loop_of<PartOfPosition<0>>, run_loop_of<PartOfPosition<1>>,
                             run_loop_of<PartOfPosition<2>>}
                      .at(term.place);
    else if (term.primitive == Primitive::entry)
      next.loop = loop_by_size<LookedUp>(term.type);
    else if (term.primitive == Primitive::cast)
      next.loop = loop_of_cast(all_[term.operands[0]].term.type, term.type);
    else if (term.primitive != Primitive::input)
      next.loop =
          loop_of(term.primitive, all_[term.operands[term.primitive == Primitive::select ? 1 : 0]].term.type);
  }

  /// Takes in the linear terms before it that nothing else uses, and the blend or the cast of bytes before
  /// those.
  void make_linear(Instruction& last) {
    // A product with 1 and a sum with -0 change no float.
    static const Scalar one = Scalar::of(1.0f), zero = Scalar::of(0.0f), minus_zero = Scalar::of(-0.0f);
    Instruction* first = &last;
    for (int stage = Parameters::stages - 1; stage >= 0; --stage) {
      Constant &factor = last.parameters.factors[stage] = {&one},
               &offset = last.parameters.offsets[stage] = {&minus_zero};
      if (!is_linear(first->term) || (first != &last && first->uses > 1)) continue;
      Instruction& constant = all_[first->term.operands[1]];
      --constant.uses;
      if (first->term.primitive == Primitive::multiply) offset = {&zero};
      (first->term.primitive == Primitive::multiply ? factor : offset) = constant.parameters.offsets[0];
      if (first != &last) first->uses = 0;
      first = &all_[first->term.operands[0]];
    }
    const TermId below = first->term.operands[0];
    const bool blends = first->term.primitive == Primitive::blend;
    const bool converts = first->term.primitive == Primitive::cast && all_[below].term.type == DType::uint8;
    if ((blends || converts) && first != &last && --first->uses > 0) ++all_[below].uses;
    last.term.operands = {blends || converts ? below : static_cast<TermId>(first - all_.data()), -1, -1};
    last.loop =
        converts ? run_loop_of<Linear<PlaneReader<std::uint8_t>>> : run_loop_of<Linear<PlaneReader<float>>>;
    if (!blends) return;
    last.loop = run_loop_of<Linear<BlendReader<float>>>;
    last.streaming_loop = stream_planes<Linear<BlendReader<float>>>;
  }

  bool is_constant(TermId id) const { return all_[id].term.primitive == Primitive::constant; }

  bool is_threshold(const Term& term) const {
    if (term.primitive != Primitive::select) return false;
    const Instruction& test = all_[term.operands[0]];
    if (test.term.primitive != Primitive::less || test.uses > 1 || !is_constant(test.term.operands[0]) ||
        !is_constant(term.operands[1]) || !is_constant(term.operands[2]))
      return false;
    const Instruction& value = all_[test.term.operands[1]];
    return value.term.type == DType::float32 ||
           (value.term.type == DType::int32 && value.term.primitive == Primitive::cast && value.uses == 1 &&
            all_[value.term.operands[0]].term.type == DType::uint8);
  }

  /// Takes in the comparison before it, and the cast of bytes before that.
  void make_threshold(Instruction& choice) {
    Instruction &test = all_[choice.term.operands[0]], &value = all_[test.term.operands[1]];
    Constant* next = choice.parameters.offsets;
    for (const TermId constant : {test.term.operands[0], choice.term.operands[1], choice.term.operands[2]}) {
      *next++ = all_[constant].parameters.offsets[0];
      --all_[constant].uses;
    }
    test.uses = 0;
    const bool of_bytes = value.term.type == DType::int32;
    if (of_bytes) value.uses = 0;
    choice.term.operands = {of_bytes ? value.term.operands[0] : test.term.operands[1], -1, -1};
    choice.loop = of_bytes ? loop_by_size<Thresholded<std::uint8_t, int>::To>(choice.term.type)
                           : loop_by_size<Thresholded<float, float>::To>(choice.term.type);
  }

  /// A plane of the scratch serves another term once its own has been used up. Constants keep theirs.
  void place_values() {
    std::vector<int> free;
    for (TermId id = 0; id < std::ssize(all_); ++id) {
      Instruction& next = all_[id];
      if (next.uses == 0 || next.loop == nullptr) continue;
      const bool is_filled_once =
          next.term.primitive == Primitive::constant && next.slot.kind == Slot::scratch;
      (is_filled_once ? once_ : each_part_).push_back(id);
      if (next.slot.kind == Slot::scratch) {
        if (is_filled_once || free.empty()) free.push_back(static_cast<int>(scratch_planes_++));
        next.slot.place = free.back();
        free.pop_back();
      }
      for (const TermId operand : next.term.operands)
        if (operand >= 0 && --all_[operand].uses == 0 && all_[operand].slot.kind == Slot::scratch &&
            all_[operand].term.primitive != Primitive::constant)
          free.push_back(all_[operand].slot.place);
    }
  }

  void execute(const Instruction& next, const LoopCall& call, Index first, int count, std::byte* scratch,
               InstructionSet set) const {
    const auto address = [&](const Slot& slot, Planes input) {
      if (slot.kind == Slot::scratch) return scratch + slot.place * scratch_plane_bytes;
      return plane_at(slot.kind == Slot::input ? input : call.output, slot.place) + first * slot.bytes;
    };
    std::byte *operands[3]{}, *lower = nullptr, *output = address(next.slot, nullptr);
    for (int i = 0; i < 3 && next.term.operands[i] >= 0; ++i)
      operands[i] = address(all_[next.term.operands[i]].slot, call.input);
    if (next.streaming_loop != nullptr) lower = address(all_[next.term.operands[0]].slot, call.lower);
    next.loop(set, {&next.parameters, call.item, call.row, call.col + first, count, operands, &output, &lower,
                    call.weight});
  }

  bool blends_;
  std::vector<Instruction> all_;
  std::vector<TermId> once_, each_part_;
  std::size_t scratch_planes_ = 0;
};

const Program& program_of(const LoopCall& call) { return *static_cast<const Program*>(call.parameters); }

}  // namespace

PointLoop interpreted_loop(std::span<const PointFunction* const> functions, bool by_channel, bool blends) {
  const auto program = std::make_shared<const Program>(functions, by_channel, blends);
  if (const std::optional<LinearRgb> rgb = program->as_linear_rgb())
    return {std::make_shared<const LinearRgb>(*rgb), LinearRgb::run<run_loop_of<LinearRgb::Values>>,
            LinearRgb::run<stream_planes<LinearRgb::Values>>, by_channel, blends};
  PointLoop loop{program, [](InstructionSet set, const LoopCall& call) { program_of(call).run(set, call); },
                 nullptr, by_channel, blends};
  if (program->can_stream())
    loop.streaming_loop = [](InstructionSet set, const LoopCall& call) {
      return program_of(call).stream(set, call);
    };
  return loop;
}

}  // namespace isogrid::detail
