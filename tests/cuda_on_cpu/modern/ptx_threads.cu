// PTX that concerns memory and other threads, and what one asm statement leaves for the next.
#include "forms.cuh"

#define SHUFFLE(mode, limits)                                                                                   \
  FORM("shfl " mode " " #limits, "{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, " #limits ", -1; @!p not.b32 %0, %0; }", r, IN_r(0), IN_n(1))
#define SHUFFLES(limits) SHUFFLE("up", limits) SHUFFLE("down", limits) SHUFFLE("bfly", limits) SHUFFLE("idx", limits)
#define VOTE(name) FORM(name, "{ .reg .pred p; setp.lt.u32 p, %1, 39; " name " p, !p, -1; selp.b32 %0, 1, 0, p; }", r, "r"(in.n[0] + blockIdx.x * 6))
#define REDUCE(name) FORM(name, name " %0, %1, %2;", r, IN_r(0), "r"(threadIdx.x & 16 ? 0xffff0000 : 0xffff))
#define SPECIAL(name) { u32 value; asm("mov.u32 %0, %%" name ";" : "=r"(value)); sweep.record(name, value); }

__global__ void warps(Sweep sweep) {
  const Operands in;
  SHUFFLES(0) SHUFFLES(31) SHUFFLES(0x181f) SHUFFLES(0x1000) SHUFFLES(0x0a13)
  VOTE("vote.sync.all.pred") VOTE("vote.sync.any.pred") VOTE("vote.sync.uni.pred")
  FORM("vote.sync.ballot", "{ .reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }", r, IN_r(0))
  FORM("match.any.sync.b32", "match.any.sync.b32 %0, %1, -1;", r, IN_n(0)) FORM("match.any.sync.b64", "match.any.sync.b64 %0, %1, -1;", r, IN_l(1))
  FORM("match.all.sync", "{ .reg .pred p; match.all.sync.b32 %0|p, %1, -1; @p add.u32 %0, %0, 2; }", r, "r"(threadIdx.x / 48))
  REDUCE("redux.sync.add.s32") REDUCE("redux.sync.min.s32") REDUCE("redux.sync.max.s32") REDUCE("redux.sync.min.u32")
  REDUCE("redux.sync.max.u32") REDUCE("redux.sync.and.b32") REDUCE("redux.sync.or.b32") REDUCE("redux.sync.xor.b32")
  FORM("elect.sync", "{ .reg .pred p; elect.sync %0|p, %1; @p add.u32 %0, %0, 100; }", r, "n"(-1))
  FORM("activemask", "bar.warp.sync %1; activemask.b32 %0;", r, "n"(-1))
  SPECIAL("tid.x") SPECIAL("tid.y") SPECIAL("ntid.x") SPECIAL("ctaid.x") SPECIAL("nctaid.x") SPECIAL("nctaid.z") SPECIAL("laneid")
  SPECIAL("nwarpid") SPECIAL("lanemask_eq") SPECIAL("lanemask_le") SPECIAL("lanemask_lt") SPECIAL("lanemask_ge") SPECIAL("lanemask_gt")
  SPECIAL("dynamic_smem_size") SPECIAL("cluster_nctarank") SPECIAL("clusterid.x")
  FORM("%laneid", "{ .reg .u32 %t; mov.u32 %t, %laneid; add.u32 %0, %t, %1; }", r, "n"(3))
}

__device__ __align__(16) u64 cells[sweep_inputs][2];
__constant__ u32 table[4] = {2, 3, 5, 7};

#define RESET cell[0] = in.l[0], cell[1] = in.l[1], own[0] = in.l[0], own[1] = in.l[1];
#define LOAD(name, to, place) FORM(name, name " %0, [%1 + 8];" , to, place : "memory")
#define LOADS(name, to) LOAD("ld" name, to, "l"(cell)) LOAD("ld.shared" name, to, "r"(shared))
#define CHANGE(name, text, start, to, ...)                                      \
  cell[0] = own[0] = start;                                                     \
  FORM(name, text, to, "l"(cell), "r"(shared), __VA_ARGS__ : "memory")          \
  sweep.record(name, mixed(cell[0]) + own[0]);
#define ATOM(name, kind) CHANGE("atom" name, "atom.global" name " %0, [%1], %3; atom.shared" name " %0, [%2], %3;", in.kind[0], kind, IN_##kind(1))
#define RED(name, kind) CHANGE("red" name, "red" name " [%1], %3; mov.u32 %0, 0;", in.kind[0], r, IN_##kind(1))
#define SWAP(name, kind) CHANGE(name, name " %0, [%1], %3, %4;", in.kind[0], kind, IN_##kind(1), IN_##kind(2))
#define STORE(name, operands, ...) RESET CHANGE(name, name " " operands "; mov.u32 %0, 0;", in.l[0], r, __VA_ARGS__) sweep.record(name, mixed(cell[1]) + own[1]);

__global__ void memory(Sweep sweep) {
  const Operands in;
  __shared__ __align__(16) u64 of_block[128][2];
  u64 *const cell = cells[Sweep::input()], *const own = of_block[threadIdx.x];
  const u32 shared = __cvta_generic_to_shared(own);
  RESET
  LOADS(".s8", r) LOADS(".u8", h) LOADS(".s16", l) LOADS(".s32", l) LOADS(".f32", f) LOADS(".b64", l)
  LOAD("ld.global.cg.u32", r, "l"(cell)) LOAD("ld.global.cv.u16", h, "l"(cell)) LOAD("ld.volatile.shared.s16", r, "r"(shared))
  LOAD("ld.relaxed.cta.u8", r, "l"(own)) LOAD("ld.acquire.gpu.global.L1::no_allocate.L2::128B.b64", l, "l"(cell))
  LOAD("ld.const.u32", r, "l"(__cvta_generic_to_constant(table)))
  FORM("ld.v4", "{ .reg .u32 t<3>; ld.global.v4.u32 {t0, t1, t2, %0}, [%1]; mad.lo.u32 %0, t0, t1, %0; sub.u32 %0, %0, t2; }", r, "l"(cell) : "memory")
  FORM("ld.v2", "{ .reg .u64 t; ld.relaxed.gpu.v2.u64 {t, %0}, [%1]; sub.u64 %0, %0, t; }", l, "l"(cell) : "memory")
  FORM("ld.b128", "{ .reg .b128 w; ld.acquire.sys.b128 w, [%1]; mov.b128 {_, %0}, w; }", l, "l"(cell) : "memory")
  FORM("ld with a policy", "{ .reg .b64 p; prefetch.global.L2 [%1]; createpolicy.fractional.L2::evict_last.b64 p, 0.5; ld.global.L2::cache_hint.u32 %0, [%1], p; }", r, "l"(cell) : "memory")
  STORE("st.u8", "[%1 + 3], %3", IN_r(2)) STORE("st.shared.v2.u16", "[%2 + 4], {%3, %4}", IN_h(1), IN_h(2))
  STORE("st.global.wt.v4.b32", "[%1], {%3, %4, %4, %3}", IN_r(1), IN_r(2)) STORE("st.volatile.global.v2.u64", "[%1], {%3, %4}", IN_l(2), IN_l(0))
  STORE("st.release.cta.shared.f32", "[%2 + 12], %3", IN_f(0)) STORE("fence.acq_rel.gpu; membar.cta; st.relaxed.sys.u16", "[%1 + 10], %3", IN_h(2))
  ATOM(".add.u32", r) ATOM(".add.s32", r) ATOM(".add.u64", l) ATOM(".inc.u32", r) ATOM(".dec.u32", r) ATOM(".min.s32", r) ATOM(".max.u32", r)
  ATOM(".min.u64", l) ATOM(".max.s64", l) ATOM(".and.b32", r) ATOM(".or.b64", l) ATOM(".xor.b32", r) ATOM(".exch.b32", r) ATOM(".exch.b64", l)
  ATOM(".add.f32", f) ATOM(".add.noftz.f16", x) ATOM(".add.noftz.f16x2", X) ATOM(".add.noftz.bf16", y) ATOM(".add.noftz.bf16x2", Y)
  CHANGE("atom.add.f64", "atom.acq_rel.gpu.add.f64 %0, [%1], %3;", bits_of(1.0 / (in.n[0] + 1.0)), d, "d"(double(in.r[1])))
  RED(".release.gpu.global.add.u32", r) RED(".relaxed.cta.min.s64", l) RED(".add.noftz.f16x2", X)
  SWAP("atom.cas.b16", h) SWAP("atom.acquire.sys.cas.b32", r) SWAP("atom.cas.b64", l)
  CHANGE("red.v2.f32", "red.global.add.v2.f32 [%1], {%3, %4}; mov.u32 %0, 0;", in.f[0] | u64(in.f[2]) << 32, r, IN_f(1), IN_f(0))
  CHANGE("atom.v2.f16x2", "{ .reg .b32 t; atom.global.max.noftz.v2.f16x2 {t, %0}, [%1], {%3, %4}; }", in.X[0] | u64(in.X[2]) << 32, r, IN_X(1), IN_X(0))
  CHANGE("atom.b128", "{ .reg .b128 a, b; mov.b128 a, {%3, %4}; atom.exch.b128 b, [%1], a; atom.cas.b128 a, [%1], a, b; mov.b128 {_, %0}, a; }", in.l[0], l, IN_l(1), IN_l(2))
  FORM("cvta", "{ .reg .u64 t; cvta.to.shared.u64 t, %1; add.u64 t, t, 8; cvta.shared.u64 t, t; sub.u64 %0, t, %1; }", l, "l"(own))
  FORM("isspacep", "{ .reg .pred p, q; isspacep.shared p, %1; isspacep.global q, %1; selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", r, "l"(threadIdx.x % 2 ? own : cell))

  u32* const word = reinterpret_cast<u32*>(cell);
  __nv_atomic_store_n(word, in.r[0], __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  SHOW(__nv_atomic_fetch_sub(word, in.r[1], __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK))
  SHOW(__nv_atomic_fetch_min(word, in.r[2], __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER))
  SHOW(__nv_atomic_exchange_n(word, in.r[1], __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM))
  u32 expected = in.r[0];
  SHOW(__nv_atomic_compare_exchange_n(word, &expected, 7U, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE))
  __nv_atomic_xor(word, expected, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  SHOW(__nv_atomic_load_n(word, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE))
}

/// Two warps fill a tile for the other two, and wait until it is empty again.
__global__ void named_barriers(Sweep sweep) {
  __shared__ u32 tile[64];
  u64 sum = 0;
  for (int round = 0; round < 5; ++round) {
    if (threadIdx.x < 64) {
      if (round > 0) asm volatile("bar.sync 2, 128;" ::: "memory");
      tile[threadIdx.x] = Sweep::random(round);
      asm volatile("barrier.cta.arrive 1, %0;" :: "r"(blockDim.x) : "memory");
    } else {
      asm volatile("barrier.sync.aligned 1, 128;" ::: "memory");
      sum = mixed(sum) + tile[127 - threadIdx.x];
      if (round < 4) asm volatile("bar.arrive 2, 128;" ::: "memory");
    }
  }
  asm volatile("bar.sync 0;" ::: "memory");
  sweep.record("bar.sync and bar.arrive", sum);
#define TALLY(name, operands) FORM(name " " operands, "{ .reg .pred p, q; mov.u32 %0, 0; mov.pred q, 0; setp.lt.u32 p, %1, 400; " name " " operands "; @q mov.u32 %0, 1; }", r, "r"(Sweep::input() * 2 / 3), "r"(3 + threadIdx.x / 64))
  TALLY("bar.red.popc.u32", "%0, %2, 64, p") TALLY("bar.red.and.pred", "q, %2, 64, p") TALLY("barrier.red.or.pred", "q, %2, 64, !p")
  TALLY("bar.red.popc.u32", "%0, 0, !p") TALLY("bar.red.and.pred", "q, 0, p")
}

__device__ __forceinline__ u32 add_with_carry_out(u32 a, u32 b) { asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
__device__ __forceinline__ u32 add_with_carry_in(u32 a, u32 b) { asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
__device__ __noinline__ int leave_if(bool leaves) {
  if (leaves) asm volatile("exit;");
  return 5;
}
__device__ __noinline__ int descend(int depth, bool leaves) { return depth == 0 ? leave_if(leaves) : descend(depth - 1, leaves) * 2; }

__global__ void control(Sweep sweep) {
  const Operands in;
  const u32 low = add_with_carry_out(in.r[0], in.r[1]);
  SHOW(low | u64(add_with_carry_in(in.r[2], 5)) << 32)
  u32 kept;
  asm volatile("{ .reg .pred is_odd; .reg .u32 held;");
  asm volatile("and.b32 held, %0, 1; setp.ne.u32 is_odd, held, 0;" :: "r"(in.r[0]));
  __syncthreads();
  asm volatile("selp.u32 %0, 10, 20, is_odd; }" : "=r"(kept));
  SHOW(kept)
  FORM("labels", "{ .reg .pred p; mov.u32 %0, 0; setp.eq.u32 p, %1, 0; @p bra END;"
       "{ .reg .u32 p; mov.u32 p, %1; AGAIN: { .reg .pred q; add.u32 %0, %0, p; shr.u32 p, p, 1; setp.ne.u32 q, p, 0; @q bra AGAIN; } }"
       "END: nanosleep.u32 10; }", r, IN_r(0))
  if (threadIdx.x % 7 == 3) asm volatile("exit;");
  SHOW(threadIdx.x + 1)
}

__global__ void exits_in_calls(Sweep sweep) {
  SHOW(descend(threadIdx.x % 3, threadIdx.x % 5 == 4))
  SHOW(threadIdx.x + 1)
}

int main(int argc, char** argv) { return run_sweeps(argc, argv, warps, memory, named_barriers, control, exits_in_calls); }
