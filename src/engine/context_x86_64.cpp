#include <cstddef>
#include <new>

#include "engine/context.hpp"

// This is `jump` as a function, for any caller. It leaves by a jump: a `ret` would be predicted to go back to
// the fiber that called. The unwind rules of isogrid_fiber_start make *entry.caller its caller, so that a
// backtrace of a kernel goes on to the launch and to main. The escape reads: frame address = **rbx +
// sizeof(SavedRegisters).
asm(R"(
  .pushsection .text
  .p2align 6
  .globl isogrid_switch_stack, isogrid_resume, isogrid_fiber_start
  .hidden isogrid_switch_stack, isogrid_resume, isogrid_fiber_start

  .type isogrid_switch_stack, @function
isogrid_switch_stack:
  .cfi_startproc
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\register, 0
  .endr
  lea isogrid_resume(%rip), %rax
  mov %rsp, (%rdi)
  mov %rax, 16(%rdi)
  mov (%rsi), %rsp
  mov 8(%rsi), %rbp
  jmp *16(%rsi)
isogrid_resume:
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .cfi_adjust_cfa_offset -8
  .cfi_restore %\register
  .endr
  pop %rax
  .cfi_adjust_cfa_offset -8
  .cfi_register %rip, %rax
  jmp *%rax
  .cfi_endproc
  .size isogrid_switch_stack, . - isogrid_switch_stack

  .type isogrid_fiber_start, @function
isogrid_fiber_start:
  .cfi_startproc
  .cfi_escape 0x0f, 6, 0x73, 0, 0x06, 0x06, 0x23, 56
  .cfi_offset %rbp, -16
  .cfi_offset %rbx, -24
  .cfi_offset %r12, -32
  .cfi_offset %r13, -40
  .cfi_offset %r14, -48
  .cfi_offset %r15, -56
  mov %rbx, %rdi
  call *%r12
  ud2
  .cfi_endproc
  .size isogrid_fiber_start, . - isogrid_fiber_start
  .popsection
)");

namespace isogrid::detail::engine {

extern "C" void isogrid_resume();
extern "C" void isogrid_fiber_start();

namespace {

/// The top of a suspended stack.
struct SavedRegisters {
  void* r15 = nullptr;
  void* r14 = nullptr;
  void* r13 = nullptr;
  void (*r12)(Entry&) = nullptr;
  Entry* rbx = nullptr;
  void* rbp = nullptr;
  void (*rip)() = nullptr;
};
static_assert(sizeof(SavedRegisters) == 56 && offsetof(Entry, caller) == 0 &&
              offsetof(Context, stack_pointer) == 0);

}  // namespace

const bool contexts_suit_jump = true;

Context prepare_stack(std::byte* bottom, std::size_t bytes, Entry& entry) {
  auto* const saved = new (bottom + bytes - sizeof(SavedRegisters))
      SavedRegisters{.r12 = entry.function, .rbx = &entry, .rip = isogrid_fiber_start};
  return {.stack_pointer = saved, .instruction = reinterpret_cast<const void*>(isogrid_resume)};
}

}  // namespace isogrid::detail::engine
