#pragma once

// Loads, stores, atomics, fences and address spaces. Only an address of shared memory differs from a pointer.

#include "isogrid_cc/device/clusters.h"
#include "isogrid_cc/device/ordered_atomics.h"
#include "isogrid_cc/ptx/arithmetic.h"

namespace isogrid::cc::ptx {

template <Modifier space, class T = char>
ISOGRID_INLINE T* pointer(Bits address) {
  if constexpr (is_shared_space(space))
    return reinterpret_cast<T*>(reinterpret_cast<char*>(shared_window.first) + as<dot::u32>(address));
  else
    return reinterpret_cast<T*>(address);
}

template <Modifier space>
ISOGRID_INLINE Bits address_of(const void* place) {
  return reinterpret_cast<Bits>(place) - (is_shared_space(space) ? shared_window.first : 0);
}

template <class Form>
struct Ordering {
  static constexpr int order =
      Form::has(dot::acq_rel)
          ? __NV_ATOMIC_ACQ_REL
          : (Form::has(dot::acquire) ? __NV_ATOMIC_ACQUIRE
                                     : (Form::has(dot::release) ? __NV_ATOMIC_RELEASE : __NV_ATOMIC_RELAXED));
  static constexpr int threads = Form::has(dot::cta) ? __NV_THREAD_SCOPE_BLOCK : __NV_THREAD_SCOPE_DEVICE;
  static constexpr bool is_atomic = order != __NV_ATOMIC_RELAXED || Form::has(dot::relaxed);
};

/// All that one access moves.
template <class Form>
struct alignas(width_of(Form::type) / 8 * Form::length) Packet {
  Integer<Form::type> at[Form::length];
};

template <class Form>
ISOGRID_INLINE Packet<Form> loaded(const Packet<Form>* source) {
  using Whole = Word<sizeof(Packet<Form>)>;
  if constexpr (Ordering<Form>::is_atomic) {
    return __nv_atomic_load_n(source, Ordering<Form>::order, Ordering<Form>::threads);
  } else if constexpr (Form::has(dot::volatile_)) {
    const Whole word = *reinterpret_cast<const volatile Whole*>(source);
    return __builtin_bit_cast(Packet<Form>, word);
  } else if constexpr (Form::has(dot::cg) || Form::has(dot::cv)) {
    return coherent_load(source, Form::has(dot::cv));
  } else {
    return *source;
  }
}

template <class Form>
auto ld(Bits address) {
  const Packet<Form> packet = loaded<Form>(pointer<Form::space, Packet<Form>>(address));
  return generate<Form::length>([&](int index) { return packet.at[index]; });
}

template <class Form, class Source>
void st(Bits address, Source source) {
  using Whole = Word<sizeof(Packet<Form>)>;
  auto* const target = pointer<Form::space, Packet<Form>>(address);
  Packet<Form> packet;
  repeat<Form::length>([&](int index) { packet.at[index] = as<Form::type>(element(source, index)); });
  if constexpr (Ordering<Form>::is_atomic)
    __nv_atomic_store_n(target, packet, Ordering<Form>::order, Ordering<Form>::threads);
  else if constexpr (Form::has(dot::volatile_))
    *reinterpret_cast<volatile Whole*>(target) = __builtin_bit_cast(Whole, packet);
  else
    *target = packet;
}

template <class Form>
constexpr AtomicOp atomic_op() {
  if (Form::has(dot::min) || Form::has(dot::max)) return Form::has(dot::min) ? AtomicOp::min : AtomicOp::max;
  if (Form::has(dot::inc) || Form::has(dot::dec))
    return Form::has(dot::inc) ? AtomicOp::increment : AtomicOp::decrement;
  if (Form::has(dot::and_)) return AtomicOp::bit_and;
  return Form::has(dot::or_) ? AtomicOp::bit_or : AtomicOp::bit_xor;
}

/// One element's part of an atomic. Returns what it found.
template <class Form, class T = Integer<Form::type>>
T update(T* target, Scope scope, T value, T replacement = 0) {
  if constexpr (Form::has(dot::cas)) {
    return swap_bits(target, scope, &value, replacement);
  } else if constexpr (Form::has(dot::exch)) {
    return swap_bits(target, scope, nullptr, value);
  } else if constexpr (is_float(Form::type) && Form::width == 16) {
    return atomic_update(target, scope, [=](T found) {
      if (Form::has(dot::add)) return static_cast<T>(add<Form>(found, value));
      return static_cast<T>(Form::has(dot::min) ? min<Form>(found, value) : max<Form>(found, value));
    });
  } else if constexpr (is_float(Form::type)) {
    return __builtin_bit_cast(
        T, atomic_sum(reinterpret_cast<Real<Form::type>*>(target), scope, decoded<Form::type>(value)));
  } else if constexpr (Form::has(dot::add)) {
    return atomic_sum(target, scope, value);
  } else {
    constexpr AtomicOp op = atomic_op<Form>();
    return atomic_change(target, scope, op, value);
  }
}

template <class Form, class Source>
auto atom(Bits address, Source source, Bits128 replacement = 0) {
  auto* const target = pointer<Form::space, Integer<Form::type>>(address);
  return in_order(Ordering<Form>::order, Ordering<Form>::threads, [&](Scope scope) {
    return generate<Form::length>([&](int index) {
      return update<Form>(target + index, scope, as<Form::type>(element(source, index)),
                          as<Form::type>(replacement));
    });
  });
}

template <class Form, class Source>
void red(Bits address, Source source) {
  atom<Form>(address, source);
}

template <class Form>
void membar() {
  fence(Form::has(dot::cta) ? Scope::block : Scope::device);
}

template <class Form>
Bits cvta(Bits address) {
  return Form::has(dot::to) ? address_of<Form::space>(pointer<dot::none>(address))
                            : address_of<dot::none>(pointer<Form::space>(address));
}

template <class Form>
Bits isspacep(Bits address) {
  const void* const place = pointer<dot::none>(address);
  if (Form::space == dot::shared_cluster) return __isClusterShared(place);
  if (is_shared_space(Form::space)) return __isShared(place);
  if (Form::space == dot::local) return __isLocal(place);
  return Form::space == dot::const_ ? __isConstant(place) : __isGlobal(place);
}

template <class Form>
Bits mapa(Bits address, Bits rank, ISOGRID_CC_SITE) {
  return address_of<Form::space>(
      __cluster_map_shared_rank(pointer<Form::space>(address), as<dot::u32>(rank), site));
}

template <class Form>
Bits getctarank(Bits address) {
  return __cluster_query_shared_rank(pointer<Form::space>(address));
}

/// A policy only steers caches, so any will do.
template <class Form, class... Operands>
Bits createpolicy(Operands... /*operands*/) {
  return 0;
}

}  // namespace isogrid::cc::ptx
