#include <boost/context/detail/fcontext.hpp>

#include "engine/context.hpp"

namespace isogrid::detail::engine {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

// Boost hands the suspended context to the side that is resumed, which has to store it.
void store_suspended(transfer_t transfer) {
  static_cast<Context*>(transfer.data)->stack_pointer = transfer.fctx;
}

void start(transfer_t from_prepare_stack) {
  Entry& entry = *static_cast<Entry*>(from_prepare_stack.data);
  store_suspended(jump_fcontext(from_prepare_stack.fctx, nullptr));
  entry.function(entry);
}

}  // namespace

const bool contexts_suit_jump = false;

Context prepare_stack(std::byte* bottom, std::size_t bytes, Entry& entry) {
  return {.stack_pointer = jump_fcontext(make_fcontext(bottom + bytes, bytes, start), &entry).fctx};
}

extern "C" void isogrid_switch_stack(Context* from, const Context* to) noexcept {
  store_suspended(jump_fcontext(to->stack_pointer, from));
}

}  // namespace isogrid::detail::engine
