#pragma once

// The C interface of barriers in shared memory.

#include "isogrid_cc/device/barriers.h"

using __mbarrier_t = std::uint64_t;
using __mbarrier_token_t = std::uint64_t;

inline unsigned __mbarrier_maximum_count() { return (1U << 20) - 1; }
inline void __mbarrier_init(__mbarrier_t* barrier, unsigned count) {
  isogrid::cc::start_barrier(barrier, count);
}
inline void __mbarrier_inval(__mbarrier_t* /*barrier*/) {}

inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier, ISOGRID_CC_SITE) {
  return isogrid::cc::arrive_at(barrier, {1}, site);
}
inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier, ISOGRID_CC_SITE) {
  return isogrid::cc::arrive_at(barrier, {1, 0, true}, site);
}
inline unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return isogrid::cc::state_in(token).pending;
}

inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity, ISOGRID_CC_SITE) {
  return isogrid::cc::has_passed(barrier, parity ? 1 : 0, site);
}
inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token, ISOGRID_CC_SITE) {
  return isogrid::cc::has_passed(barrier, isogrid::cc::state_in(token).parity, site);
}
inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, unsigned /*nanoseconds*/,
                                       ISOGRID_CC_SITE) {
  return __mbarrier_test_wait_parity(barrier, parity, site);
}
inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, unsigned /*nanoseconds*/,
                                ISOGRID_CC_SITE) {
  return __mbarrier_test_wait(barrier, token, site);
}
