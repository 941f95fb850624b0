#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// The function has its address taken, so that an indirect call may come to it.
bool may_be_called_indirectly(const Function& function);

/// The functions that hold an instruction which passes the test, and all that may call them.
Functions functions_reaching(Module& module, function_ref<bool(const Instruction&)> test);

/// Whether the instruction is a call that may come to one of `functions`.
bool may_call(const Instruction& instruction, const Functions& functions);

/// The roots, and all functions and variables that they name or may call, however indirectly.
SetVector<GlobalValue*> reachable_from(ArrayRef<GlobalValue*> roots);

/// Marks a function that only the runtime calls, so that it counts as no target of an indirect call.
constexpr StringLiteral entry_mark = "isogrid-entry";

}  // namespace isogrid::cc::compiler
