#include "compiler/math.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace isogrid::cc::compiler {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int fraction_bits = 52;

/// Adding it leaves a small number's nearest integer in the lowest bits.
constexpr double rounder = 0x1.8p52;

/// Below it, the sine and the hyperbolic tangent of a float round to that float.
constexpr double negligible = 0x1p-13;

/// Up to it, two doubles hold enough of pi to reduce an angle.
constexpr double widest_angle = 0x1p24;

constexpr double factorial(int number) {
  double product = 1;
  while (number > 1) product *= number--;
  return product;
}

/// Builds functions of one float. Each polynomial is a Taylor series on a reduced argument.
class Formulas {
 public:
  explicit Formulas(CallInst& call)
      : call_(call), code_(&call), x_(code_.CreateFPExt(call.getArgOperand(0), code_.getDoubleTy())) {}

  Value* exponential(double log2_of_base) {
    return narrowed(exp2(code_.CreateFMul(x_, number(log2_of_base))));
  }

  Value* logarithm(double ln_of_base) {
    // x is 2^exponent * mantissa, with a mantissa between the roots of a half and of two.
    Value* const bits = bits_of(x_);
    Value* const excess = code_.CreateSub(bits, bits_of(number(std::numbers::sqrt2 / 2)));
    Value* const exponent = code_.CreateAShr(
        code_.CreateTrunc(code_.CreateLShr(excess, 32), code_.getInt32Ty()), fraction_bits - 32);
    Value* const mantissa = from_bits(code_.CreateSub(bits, code_.CreateAnd(excess, ~0ULL << fraction_bits)));
    Value* const ratio =
        code_.CreateFDiv(code_.CreateFSub(mantissa, number(1)), code_.CreateFAdd(mantissa, number(1)));
    Value* const series = polynomial(code_.CreateFMul(ratio, ratio), 7,
                                     [&](int power) { return 2 / ((2 * power + 1) * ln_of_base); });
    Value* result = narrowed(fma(code_.CreateSIToFP(exponent, code_.getDoubleTy()),
                                 number(std::numbers::ln2 / ln_of_base), code_.CreateFMul(ratio, series)));
    result = where(CmpInst::FCMP_OEQ, argument(), infinity, single(infinity), result);
    result = where(CmpInst::FCMP_OEQ, argument(), 0, single(-infinity), result);
    return where(CmpInst::FCMP_ULT, argument(), 0, ConstantFP::getNaN(call_.getType()), result);
  }

  Value* hyperbolic_tangent() {
    Value* const power = exp2(code_.CreateFMul(x_, number(2 * std::numbers::log2e)));
    return odd(
        narrowed(code_.CreateFDiv(code_.CreateFSub(power, number(1)), code_.CreateFAdd(power, number(1)))));
  }

  Value* sine() { return or_call_if_wide(odd(sine_after(0))); }
  Value* cosine() { return or_call_if_wide(sine_after(0.5)); }

 private:
  Value* argument() const { return call_.getArgOperand(0); }
  Constant* number(double value) { return ConstantFP::get(code_.getDoubleTy(), value); }
  Constant* single(double value) { return ConstantFP::get(code_.getFloatTy(), value); }
  Value* bits_of(Value* real) { return code_.CreateBitCast(real, code_.getInt64Ty()); }
  Value* from_bits(Value* bits) { return code_.CreateBitCast(bits, code_.getDoubleTy()); }
  Value* narrowed(Value* real) { return code_.CreateFPTrunc(real, code_.getFloatTy()); }
  Value* magnitude() { return code_.CreateUnaryIntrinsic(Intrinsic::fabs, argument()); }
  Value* fma(Value* one, Value* other, Value* addend) {
    return code_.CreateIntrinsic(one->getType(), Intrinsic::fma, {one, other, addend});
  }

  Value* where(CmpInst::Predicate relation, Value* tested, double bound, Value* if_so, Value* if_not) {
    return code_.CreateSelect(code_.CreateFCmp(relation, tested, ConstantFP::get(tested->getType(), bound)),
                              if_so, if_not);
  }

  /// Keeps the sign of a zero too.
  Value* odd(Value* result) { return where(CmpInst::FCMP_OLT, magnitude(), negligible, argument(), result); }

  Value* polynomial(Value* variable, int terms, function_ref<double(int)> coefficient) {
    Value* sum = number(coefficient(terms - 1));
    for (int power = terms - 2; power >= 0; --power) sum = fma(sum, variable, number(coefficient(power)));
    return sum;
  }

  Value* exp2(Value* exponent) {
    constexpr double past_all_floats = 160;
    exponent = where(CmpInst::FCMP_OGT, exponent, past_all_floats, number(past_all_floats), exponent);
    exponent = where(CmpInst::FCMP_OLT, exponent, -past_all_floats, number(-past_all_floats), exponent);
    Value* const shifted = code_.CreateFAdd(exponent, number(rounder));
    Value* const rest = code_.CreateFSub(exponent, code_.CreateFSub(shifted, number(rounder)));
    Value* const scale =
        from_bits(code_.CreateAdd(code_.CreateShl(bits_of(shifted), fraction_bits), bits_of(number(1))));
    return code_.CreateFMul(scale, polynomial(rest, 10, [](int power) {
                              return std::pow(std::numbers::ln2, power) / factorial(power);
                            }));
  }

  /// The sine of x plus this many times pi.
  Value* sine_after(double half_turns) {
    constexpr double rest_of_pi = 1.2246467991473532e-16;
    Value* const shifted =
        code_.CreateFAdd(fma(x_, number(std::numbers::inv_pi), number(half_turns)), number(rounder));
    Value* const whole = code_.CreateFSub(code_.CreateFSub(shifted, number(rounder)), number(half_turns));
    Value* const angle = fma(whole, number(-rest_of_pi), fma(whole, number(-std::numbers::pi), x_));
    Value* const series = polynomial(code_.CreateFMul(angle, angle), 8, [](int power) {
      return (power % 2 == 0 ? 1 : -1) / factorial(2 * power + 1);
    });
    return narrowed(from_bits(
        code_.CreateXor(bits_of(code_.CreateFMul(angle, series)), code_.CreateShl(bits_of(shifted), 63))));
  }

  Value* or_call_if_wide(Value* result) {
    BasicBlock* const usual = call_.getParent();
    Instruction* const end = SplitBlockAndInsertIfThen(code_.CreateFCmpOGT(magnitude(), single(widest_angle)),
                                                       call_.getIterator(), false);
    // LLVM would move its own intrinsic out of the branch.
    code_.SetInsertPoint(end);
    const bool is_cosine = call_.getCalledFunction()->getName().contains("cos");
    CallInst* const called = call_library(code_, is_cosine ? "cosf" : "sinf", {argument()}, call_.getType());
    called->addFnAttr(Attribute::NoBuiltin);
    called->setDoesNotAccessMemory();
    code_.SetInsertPoint(&call_);
    PHINode* const either = code_.CreatePHI(call_.getType(), 2);
    either->addIncoming(result, usual);
    either->addIncoming(called, end->getParent());
    return either;
  }

  CallInst& call_;
  Builder code_;
  Value* x_;
};

using Formula = Value* (*)(Formulas&);

/// clang calls some as intrinsics, such as `llvm.exp.f32`, and the others by their names.
Formula formula_for(const CallInst& call) {
  const Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !call.getType()->isFloatTy() ||
      !call.doesNotAccessMemory())
    return nullptr;
  StringRef name = callee->getName();
  name.consume_back(name.consume_front("llvm.") ? ".f32" : "f");
  using std::numbers::ln10, std::numbers::ln2;
  return StringSwitch<Formula>(name)
      .Case("exp", [](Formulas& of) { return of.exponential(std::numbers::log2e); })
      .Case("exp2", [](Formulas& of) { return of.exponential(1); })
      .Case("exp10", [](Formulas& of) { return of.exponential(ln10 / ln2); })
      .Case("log", [](Formulas& of) { return of.logarithm(1); })
      .Case("log2", [](Formulas& of) { return of.logarithm(ln2); })
      .Case("log10", [](Formulas& of) { return of.logarithm(ln10); })
      .Case("tanh", [](Formulas& of) { return of.hyperbolic_tangent(); })
      .Case("sin", [](Formulas& of) { return of.sine(); })
      .Case("cos", [](Formulas& of) { return of.cosine(); })
      .Default(nullptr);
}

}  // namespace

void expand_math(Function& function) {
  for (CallInst* call : all_of_kind<CallInst>(function)) {
    const Formula formula = formula_for(*call);
    if (formula == nullptr) continue;
    Formulas formulas{*call};
    replace(call, formula(formulas));
  }
}

}  // namespace isogrid::cc::compiler
