#pragma once

// Loads and stores of a scalar by the lanes of a mask, which is not empty.

#include "compiler/gangs/values.hpp"

namespace isogrid::cc::compiler {

/// Whether it is to shared memory or to the gang's frame, which no other OS thread uses.
bool is_own_memory(Instruction& access);

/// An address that comes from data, or that multiplies the thread's index, is seldom a run. Others, such as
/// those behind a clamp, mostly are.
bool is_scattered(const Shapes& shapes, const Value* pointer);

/// Whether it needs no gather or scatter.
bool moves_whole_vectors(const Shapes& shapes, Instruction& access);

/// The stores, this one among them, that together fill each lane's element of an array of small structs, in
/// the order of their members. Empty if there are none such.
SmallVector<StoreInst*, 4> record_around(const Shapes& shapes, StoreInst& store);

Value* widen_load(const Values& values, LoadInst& load, Value* mask);

/// Where lanes store to one address, the highest wins.
void widen_store(const Values& values, StoreInst& store, Value* mask);

}  // namespace isogrid::cc::compiler
