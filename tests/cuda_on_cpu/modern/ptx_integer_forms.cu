// PTX's integer, bit, carry, comparison and video instructions.
#include "forms.cuh"

#define WITH_CARRY(first, second, kind)                                                                     \
  FORM(first " " second, "{ " first " %0, %1, %2; " second " %0, %3, %0; }", kind, IN_##kind(0), IN_##kind(1), IN_##kind(2))
#define CARRY_OF(text, type, kind)                                                                          \
  FORM(text " addc" type, text " addc" type " %0, 0, 0;", kind, IN_##kind(0), IN_##kind(1), IN_##kind(2))
#define CARRIES(type, kind)                                                                                 \
  WITH_CARRY("add.cc" type, "addc" type, kind) WITH_CARRY("sub.cc" type, "subc" type, kind)                 \
  CARRY_OF("add.cc" type " %0,%1,%2; addc.cc" type " %0,%0,%3;", type, kind)                                \
  CARRY_OF("mad.lo.cc" type " %0,%1,%2,%3;", type, kind) CARRY_OF("mad.hi.cc" type " %0,%1,%2,%3;", type, kind) \
  CARRY_OF("add.cc" type " %0,%1,%2; madc.hi.cc" type " %0,%1,%2,%3;", type, kind)                          \
  CARRY_OF("sub.cc" type " %0,%1,%2;", type, kind)                                                          \
  FORM("sub.cc subc.cc subc" type, "sub.cc" type " %0,%1,%2; subc.cc" type " %0,%0,%3; subc" type " %0,0,0;", kind, \
       IN_##kind(0), IN_##kind(1), IN_##kind(2))                                                            \
  FORM("add.cc subc" type, "add.cc" type " %0,%1,%2; subc" type " %0,0,0;", kind, IN_##kind(0), IN_##kind(1)) \
  FORM("madc.lo" type, "add.cc" type " %0,%1,%2; madc.lo" type " %0,%1,%2,%3;", kind, IN_##kind(0), IN_##kind(1), IN_##kind(2))
// What a division by zero gives is left open, so the divisor is odd.
#define DIVISION(name, kind) { auto odd = in; odd.kind[1] |= 1; { const auto& in = odd; BINARY(name, kind) } }

__global__ void arithmetic(Sweep sweep) {
  const Operands in;
  INTEGERS(BINARY, "add") INTEGERS(BINARY, "sub") BINARY("add.sat.s32", r) BINARY("sub.sat.s32", r)
  BINARY("add.u16x2", r) BINARY("add.s16x2", r)
  INTEGERS(BINARY, "mul.lo") INTEGERS(BINARY, "mul.hi") INTEGERS(TERNARY, "mad.lo") INTEGERS(TERNARY, "mad.hi")
  OP2("mul.wide.s16", r, h, h) OP2("mul.wide.u16", r, h, h) OP2("mul.wide.s32", l, r, r) OP2("mul.wide.u32", l, r, r)
  OP3("mad.wide.s16", r, h, h, r) OP3("mad.wide.u16", r, h, h, r) OP3("mad.wide.s32", l, r, r, l) OP3("mad.wide.u32", l, r, r, l)
  TERNARY("mad.hi.sat.s32", r) TERNARY("mad24.hi.sat.s32", r)
  BINARY("mul24.lo.s32", r) BINARY("mul24.hi.s32", r) BINARY("mul24.lo.u32", r) BINARY("mul24.hi.u32", r)
  TERNARY("mad24.lo.s32", r) TERNARY("mad24.hi.s32", r) TERNARY("mad24.lo.u32", r) TERNARY("mad24.hi.u32", r)
  INTEGERS(TERNARY, "sad") INTEGERS(DIVISION, "div") INTEGERS(DIVISION, "rem") SIGNED(UNARY, "abs") SIGNED(UNARY, "neg")
  INTEGERS(BINARY, "min") INTEGERS(BINARY, "max") BINARY("min.relu.s32", r) BINARY("max.relu.s32", r)
  BINARY("min.u16x2", r) BINARY("max.u16x2", r) BINARY("min.s16x2", r) BINARY("max.s16x2", r)
  BINARY("min.relu.s16x2", r) BINARY("max.relu.s16x2", r)
#define DOT(name) TERNARY(name ".u32.u32", r) TERNARY(name ".u32.s32", r) TERNARY(name ".s32.u32", r) TERNARY(name ".s32.s32", r)
  DOT("dp4a") DOT("dp2a.lo") DOT("dp2a.hi")
  CARRIES(".u32", r) CARRIES(".s32", r) CARRIES(".u64", l) CARRIES(".s64", l)
}

#define SHIFT(name, kind) OP2(name, kind, kind, n)
#define COUNT(name, kind) OP1(name, r, kind)
#define WORDS(Each, name) Each(name ".u32", r) Each(name ".s32", r) Each(name ".u64", l) Each(name ".s64", l)
#define FIELD(name, kind) FORM(name, name " %0, %1, %2, %3;", kind, IN_##kind(2), IN_n(0), IN_n(1))
#define INSERT(name, kind) FORM(name, name " %0, %1, %2, %3, %4;", kind, IN_##kind(2), IN_##kind(0), IN_n(0), IN_n(1))
#define LOGIC(table) FORM("lop3 " #table, "lop3.b32 %0, %1, %2, %3, " #table ";", r, IN_r(0), IN_r(1), IN_r(2))
#define WITH_PREDICATES(name, text, ...)                                                                      \
  FORM(name, "{ .reg .pred p, q, c; .reg .b32 t; setp.lt.s32 c, %1, 0; setp.lt.s32 q, %2, 0; " text           \
       " selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", r, IN_r(2), IN_r(1), __VA_ARGS__)

__global__ void bits(Sweep sweep) {
  const Operands in;
  BITS(BINARY, "and") BITS(BINARY, "or") BITS(BINARY, "xor") BITS(UNARY, "not") BITS(UNARY, "cnot")
  LOGIC(0x96) LOGIC(0xCA) LOGIC(1) LOGIC((0xF0 & 0xCC) | 0xAA)
  WITH_PREDICATES("lop3.or", "lop3.or.b32 _|p, %1, %2, %3, 0x80, c;", IN_r(0))
  WITH_PREDICATES("lop3.and", "lop3.and.b32 t|p, %1, %2, %3, 0x60, c;", IN_r(0))
  WITH_PREDICATES("and.pred not.pred", "and.pred p, c, q; not.pred q, q;", IN_r(0))
  WITH_PREDICATES("or.pred xor.pred", "or.pred p, c, q; xor.pred q, q, c;", IN_r(0))
  WITH_PREDICATES("mov.pred", "mov.pred p, c; @!c mov.pred q, 1;", IN_r(0))
  BITS(SHIFT, "shl") BITS(SHIFT, "shr") INTEGERS(SHIFT, "shr")
  OP3("shf.l.clamp.b32", r, r, r, n) OP3("shf.l.wrap.b32", r, r, r, n) OP3("shf.r.clamp.b32", r, r, r, n) OP3("shf.r.wrap.b32", r, r, r, n)
  COUNT("popc.b32", r) COUNT("popc.b64", l) COUNT("clz.b32", r) COUNT("clz.b64", l) UNARY("brev.b32", r) UNARY("brev.b64", l)
  WORDS(COUNT, "bfind") WORDS(COUNT, "bfind.shiftamt") WORDS(FIELD, "bfe") INSERT("bfi.b32", r) INSERT("bfi.b64", l)
  FORM("fns.b32", "fns.b32 %0, %1, %2, %3;", r, IN_r(0), "r"(in.n[1] % 32), "r"(int(in.n[2] % 9) - 4))
  SHIFT("szext.clamp.s32", r) SHIFT("szext.wrap.s32", r) SHIFT("szext.clamp.u32", r) SHIFT("szext.wrap.u32", r)
  OP2("bmsk.clamp.b32", r, n, n) OP2("bmsk.wrap.b32", r, n, n)
  TERNARY("prmt.b32", r) TERNARY("prmt.b32.f4e", r) TERNARY("prmt.b32.b4e", r) TERNARY("prmt.b32.rc8", r)
  TERNARY("prmt.b32.ecl", r) TERNARY("prmt.b32.ecr", r) TERNARY("prmt.b32.rc16", r)
  INTEGERS(UNARY, "mov") UNARY("mov.f32", f) UNARY("mov.f64", d)
  FORM("mov.b32 {}", "mov.b32 %0, {%1, %2};", r, IN_h(0), IN_h(1))
  FORM("mov.b64 {}", "mov.b64 %0, {%1, %2, %3, %1};", l, IN_h(0), IN_h(1), IN_h(2))
  FORM("mov.b32 bytes", "{ .reg .b8 b<4>; mov.b32 {b0, b1, b2, b3}, %1; mov.b32 %0, {b2, b0, b3, b1}; }", r, IN_r(0))
  FORM("mov.b64 _", "mov.b64 {_, %0}, %1;", r, IN_l(0))
  FORM("mov.b128", "{ .reg .b128 w; .reg .b64 t; mov.b128 w, {%1, %2}; mov.b128 {t, %0}, w; sub.u64 %0, %0, t; }", l, IN_l(0), IN_l(1))
  FORM("constants", "mad.lo.s32 %0, %1, -0x10, 017; /* ; */ xor.b32 %0, %0, (1 << 4) + 0b11; // ;\n add.u32 %0, %0, WARP_SZ;", r, IN_r(0))
}

#define TEST(name, kind) WITH_PREDICATES(name, name " p|q, %3, %4;", IN_##kind(0), IN_##kind(1))
#define JOINED_TEST(name, kind) WITH_PREDICATES(name, name " p|q, %3, %4, !c;", IN_##kind(0), IN_##kind(1))
#define UNSIGNED(Each, name) Each(name ".u16", h) Each(name ".u32", r) Each(name ".u64", l)
#define SELECT(name, kind) FORM(name, "{ .reg .pred c; setp.lt.s32 c, %3, 0; " name " %0, %1, %2, c; }", kind, IN_##kind(0), IN_##kind(1), IN_r(2))

__global__ void comparisons(Sweep sweep) {
  const Operands in;
  BITS(TEST, "setp.eq") BITS(TEST, "setp.ne") INTEGERS(TEST, "setp.lt") SIGNED(TEST, "setp.le") SIGNED(TEST, "setp.gt")
  SIGNED(TEST, "setp.ge") UNSIGNED(TEST, "setp.lo") TEST("setp.ls.u32", r) TEST("setp.hi.u32", r) TEST("setp.hs.u32", r)
  JOINED_TEST("setp.lt.and.s32", r) JOINED_TEST("setp.lt.or.u64", l) JOINED_TEST("setp.eq.xor.b16", h)
  OP2("set.lt.u32.s32", r, r, r) OP2("set.ge.s32.u64", r, l, l) OP2("set.ne.f32.b16", f, h, h) OP2("set.gt.f16.s32", x, r, r)
  BITS(SELECT, "selp") SELECT("selp.f32", f) SELECT("selp.f64", d)
  OP3("slct.b16.s32", h, h, h, r) OP3("slct.u64.s32", l, l, l, r) OP3("slct.f32.f32", f, f, f, f) OP3("slct.ftz.s32.f32", r, r, r, f)
}

#define VIDEO(name, operands) FORM(name " " operands, name " " operands ";", r, IN_r(0), IN_r(1), IN_r(2))
#define SHIFTED(name, operands) FORM(name " " operands, name " " operands ";", r, IN_r(0), IN_n(1), IN_r(2))
#define SCALAR_VIDEO(name)                                                                              \
  VIDEO(name ".u32.u32.u32", "%0,%1,%2") VIDEO(name ".s32.s32.s32.sat", "%0,%1,%2")                     \
  VIDEO(name ".u32.s32.u32.sat", "%0,%1,%2") VIDEO(name ".s32.u32.s32.sat", "%0,%1.b3,%2.h1")           \
  VIDEO(name ".u32.u32.u32.add", "%0,%1.b0,%2.b2,%3") VIDEO(name ".s32.s32.s32.sat.add", "%0,%1,%2,%3") \
  VIDEO(name ".s32.s32.s32.min", "%0,%1.h0,%2.b1,%3") VIDEO(name ".u32.u32.u32.sat.max", "%0,%1,%2,%3") \
  VIDEO(name ".s32.s32.s32.max", "%0,%1,%2,%3") VIDEO(name ".u32.s32.s32.min", "%0,%1.h0,%2.h0,%3")     \
  VIDEO(name ".s32.s32.s32", "%0.h1,%1,%2,%3") VIDEO(name ".s32.s32.s32.sat", "%0.b1,%1.h0,%2.b0,%3")   \
  VIDEO(name ".u32.u32.u32.sat", "%0.h0,%1,%2.h1,%3") VIDEO(name ".s32.s32.s32.sat", "%0.h1,%1,%2.h0,%3") \
  VIDEO(name ".u32.s32.s32.sat", "%0.b3,%1.b1,%2.b0,%3") VIDEO(name ".u32.u32.u32.sat", "%0,%1,%2")
#define VIDEO_SHIFT(name)                                                                               \
  SHIFTED(name ".u32.u32.u32.clamp", "%0,%1,%2") SHIFTED(name ".s32.s32.u32.wrap", "%0,%1,%2")          \
  SHIFTED(name ".s32.s32.u32.sat.clamp", "%0,%1,%2") SHIFTED(name ".u32.u32.u32.sat.wrap", "%0,%1.h1,%2.b0") \
  SHIFTED(name ".u32.u32.u32.clamp.add", "%0,%1,%2,%3") SHIFTED(name ".u32.u32.u32.wrap", "%0.b2,%1,%2,%3")
#define PACKED_VIDEO(name)                                                                                      \
  VIDEO(name "2.u32.u32.u32", "%0,%1,%2,%3") VIDEO(name "2.s32.s32.s32.sat", "%0,%1,%2,%3")                     \
  VIDEO(name "2.u32.s32.u32.sat", "%0.h1,%1.h02,%2.h13,%3") VIDEO(name "2.s32.s32.s32.add", "%0,%1,%2,%3")      \
  VIDEO(name "4.u32.u32.u32", "%0,%1,%2,%3") VIDEO(name "4.s32.s32.s32.sat", "%0,%1,%2,%3")                     \
  VIDEO(name "4.s32.u32.s32.sat", "%0.b20,%1.b0527,%2.b1144,%3") VIDEO(name "4.u32.u32.u32.add", "%0.b310,%1,%2,%3")

__global__ void video(Sweep sweep) {
  const Operands in;
  SCALAR_VIDEO("vadd") SCALAR_VIDEO("vsub") SCALAR_VIDEO("vabsdiff") SCALAR_VIDEO("vmin") SCALAR_VIDEO("vmax")
  VIDEO_SHIFT("vshl") VIDEO_SHIFT("vshr")
  VIDEO("vmad.u32.u32.u32", "%0,%1,%2,%3") VIDEO("vmad.s32.s32.u32.sat", "%0,%1,%2,-%3") VIDEO("vmad.u32.u32.u32.sat", "%0,%1,%2,%3")
  VIDEO("vmad.s32.u32.u32.sat", "%0,-%1.h0,%2.b1,%3") VIDEO("vmad.u32.u32.u32.po.shr7", "%0,%1.h1,%2.h0,%3")
  VIDEO("vmad.s32.s32.s32.sat.shr15", "%0,%1,%2.h0,%3")
  VIDEO("vset.s32.u32.lt", "%0,%1,%2") VIDEO("vset.u32.u32.ne.add", "%0,%1.b1,%2.h1,%3") VIDEO("vset.s32.s32.ge", "%0.b2,%1,%2,%3")
  VIDEO("vset.u32.u32.gt.max", "%0,%1,%2,%3")
  PACKED_VIDEO("vadd") PACKED_VIDEO("vsub") PACKED_VIDEO("vavrg") PACKED_VIDEO("vabsdiff") PACKED_VIDEO("vmin") PACKED_VIDEO("vmax")
  VIDEO("vset2.s32.u32.le", "%0,%1,%2,%3") VIDEO("vset2.u32.u32.eq.add", "%0.h0,%1,%2,%3")
  VIDEO("vset4.s32.s32.gt", "%0.b31,%1,%2,%3") VIDEO("vset4.u32.u32.ne.add", "%0,%1,%2,%3")
}

int main(int argc, char** argv) { return run_sweeps(argc, argv, arithmetic, bits, comparisons, video); }
