#pragma once

#include "compiler/gangs/divergence.hpp"
#include "compiler/gangs/gang.hpp"

namespace isogrid::cc::compiler {

/// How a value differs among the active lanes of a gang.
struct Shape {
  enum class Kind {
    unknown,
    uniform,  ///< The same in all, so it is computed once.
    linear,   ///< A *base*, which is lane 0's value, plus `stride` for each lane.
    varying,
  };

  Kind kind = Kind::unknown;
  std::int64_t stride = 0;
  unsigned zero_bits = 0;  ///< How many of the lowest bits of a linear value's base are zero.
  /// It is made of a 32-bit index that was widened, and is linear only if that index does not wrap around
  /// within the gang. That is taken to hold for an address, which would else lie 2^32 elements from the next.
  bool only_as_address = false;

  bool is_uniform() const { return kind == Kind::uniform; }
  bool is_varying() const { return kind == Kind::varying; }
  bool has_base() const { return kind == Kind::uniform || kind == Kind::linear; }
  bool needs_vector() const { return is_varying() || only_as_address; }

  bool operator==(const Shape&) const = default;
};

/// The shapes of a gang function's values. Its loops must be in simplified and closed (LCSSA) form. An
/// instruction without a value is uniform if it is done once for the whole gang.
class Shapes {
 public:
  Shapes(Function& gang, unsigned lanes);

  Shape of(const Value* value) const;

  unsigned lanes() const { return lanes_; }
  const Regions& regions() const { return regions_; }
  const Divergence& divergence() const { return divergence_; }

 private:
  Shape infer(const Instruction& instruction) const;
  Shape of_choice(ArrayRef<const Value*> choices) const;
  Shape of_call(const CallBase& call) const;
  Shape of_arithmetic(const BinaryOperator& operation) const;
  Shape of_aligned_run(const Instruction& operation) const;
  Shape of_cast(const CastInst& cast) const;
  Shape of_address(const GetElementPtrInst& element) const;
  unsigned zero_bits(const Value* value) const;

  Function& gang_;
  unsigned lanes_;
  Regions regions_;
  Divergence divergence_{regions_};
  DenseMap<const Value*, Shape> shapes_;
};

}  // namespace isogrid::cc::compiler
