#pragma once

// Each `__shared__` variable becomes a *slot*: a thread-local pointer, which a launch sets for the variables
// that its kernel can reach. An OS thread runs one block at a time, so its blocks can use that memory in
// turn.

#include <map>

#include "compiler/ir.hpp"

namespace isogrid::cc::compiler {

/// By slot, its `SharedVariable` record. A slot that another file defines has none.
using SharedRecords = std::map<const GlobalValue*, GlobalVariable*>;

/// Makes the slots, and drops the variables' constructors, which a GPU never runs.
SharedRecords lower_shared_variables(Module& device);

/// The host's copies of device functions still name the variables, so they stay as plain ones.
void keep_shared_variables_unused(Module& host);

/// Has the runtime told of these variables while the file is loaded.
void export_shared_variables(Module& device, ArrayRef<GlobalVariable*> records);

/// Whether the rewriter has marked it as `__shared__`.
bool is_declared_shared(const GlobalValue& global);

bool is_slot(const Value* value);

/// Whether the pointer is known to lead into shared memory.
bool points_to_shared(const Value* pointer);

/// A GPU computes shared addresses in 32 bits, so that an unsigned index can step backwards.
void wrap_shared_indexes(Function& function);

}  // namespace isogrid::cc::compiler
