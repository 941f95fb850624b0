#pragma once

// A *gang* is a run of a block's threads along x that are the lanes of one vector. A kernel's *gang function*
// is its thread's code with nothing but its parameters to tell the threads apart.

#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {

/// Marks a function that the vector code has made for itself.
constexpr StringLiteral routine_mark = "isogrid-routine";

enum class Parameter : unsigned {
  arguments,  ///< The launch's.
  frame,      ///< The gang's own memory.
  x,          ///< With `y` and `z`, the index of the gang's first thread.
  y,
  z,
  rank,  ///< Of that thread in its block.
  lane,
  mask,  ///< The lanes that are threads: the last gang of a row may be short.
};

inline Argument* parameter(Function& gang, Parameter which) {
  return gang.getArg(static_cast<unsigned>(which));
}

inline Function* declare_gang_function(Module& module) {
  Builder builder{module.getContext()};
  SmallVector<Type*> types(2, builder.getPtrTy());
  types.resize(static_cast<unsigned>(Parameter::mask) + 1, builder.getInt32Ty());
  return Function::Create(FunctionType::get(builder.getVoidTy(), types, false), GlobalValue::InternalLinkage,
                          "isogrid.gang", module);
}

/// The address of one axis of the runtime's `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
inline Value* built_in(Builder& builder, StringRef name, unsigned axis) {
  Module& module = *builder.GetInsertBlock()->getModule();
  GlobalVariable* variable = module.getNamedGlobal(name);
  if (variable == nullptr)
    variable = new GlobalVariable(module, ArrayType::get(builder.getInt32Ty(), 3), false,
                                  GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                  GlobalValue::InitialExecTLSModel);
  return builder.CreateConstGEP1_32(builder.getInt32Ty(), builder.CreateThreadLocalAddress(variable), axis);
}

inline bool may_read_thread_index(const Instruction& instruction) {
  return isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && instruction.mayReadFromMemory() &&
         !has_mark(callee_of(instruction), mark::atomic) && !has_mark(callee_of(instruction), routine_mark);
}

/// Lays out a gang's frame.
class Frame {
 public:
  /// Returns the offset.
  std::uint64_t add(std::uint64_t bytes, Align alignment) {
    alignment_ = std::max(alignment_, alignment);
    const std::uint64_t offset = alignTo(bytes_, alignment);
    bytes_ = offset + bytes;
    return offset;
  }

  std::uint64_t bytes() const { return alignTo(bytes_, alignment_); }

 private:
  std::uint64_t bytes_ = 0;
  Align alignment_;
};

}  // namespace isogrid::cc::compiler
