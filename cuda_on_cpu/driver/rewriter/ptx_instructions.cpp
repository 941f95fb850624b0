#include "rewriter/ptx_instructions.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "core/text.hpp"

namespace isogrid::cc::ptx {
namespace {

using detail::text;
using enum Layout;

struct Row {
  std::string_view names;
  std::size_t fewest_operands;
  std::size_t most_operands;
  std::string_view modifiers;  ///< A word in capitals is a family of them.
  Layout layout = result_first;
  std::string_view function{};  ///< Else it is named as the instruction is.
};

constexpr std::string_view nothing = "nothing";

// clang-format off
constexpr std::array table{
  // Integers and floats
  Row{"add sub",               3, 3, "INTEGER PAIR FLOAT HALF ROUNDING ftz sat cc"},
  Row{"addc subc",             3, 3, "INTEGER cc"},
  Row{"mul",                   3, 3, "INTEGER FLOAT HALF ROUNDING ftz sat hi lo wide"},
  Row{"mad",                   4, 4, "INTEGER FLOAT ROUNDING ftz sat hi lo wide cc"},
  Row{"madc",                  4, 4, "INTEGER hi lo cc"},
  Row{"mul24",                 3, 3, "INTEGER hi lo"},
  Row{"mad24",                 4, 4, "INTEGER hi lo sat"},
  Row{"sad",                   4, 4, "INTEGER"},
  Row{"div",                   3, 3, "INTEGER FLOAT ROUNDING ftz approx full"},
  Row{"rem",                   3, 3, "INTEGER"},
  Row{"abs neg",               2, 2, "INTEGER FLOAT HALF ftz"},
  Row{"min max",               3, 3, "INTEGER PAIR FLOAT HALF ftz relu NaN xorsign abs"},
  Row{"dp4a dp2a",             4, 4, "INTEGER hi lo"},
  Row{"fma",                   4, 4, "FLOAT HALF ROUNDING ftz sat relu"},
  Row{"rcp sqrt rsqrt",        2, 2, "FLOAT ROUNDING ftz approx"},
  Row{"sin cos lg2 ex2 tanh",  2, 2, "f32 HALF ftz approx"},
  Row{"copysign",              3, 3, "FLOAT"},
  Row{"testp",                 2, 2, "FLOAT finite infinite number notanumber normal subnormal"},
  // Bits
  Row{"and or xor",            3, 3, "BITS pred"},
  Row{"not cnot",              2, 2, "BITS pred"},
  Row{"lop3",                  5, 6, "b32 and or"},
  Row{"shl shr",               3, 3, "BITS INTEGER"},
  Row{"shf",                   4, 4, "b32 l r clamp wrap"},
  Row{"popc clz brev",         2, 2, "BITS"},
  Row{"bfind",                 2, 2, "INTEGER shiftamt"},
  Row{"fns",                   4, 4, "b32"},
  Row{"bfe",                   4, 4, "INTEGER"},
  Row{"bfi",                   5, 5, "BITS"},
  Row{"szext bmsk",            3, 3, "b32 u32 s32 clamp wrap"},
  Row{"prmt",                  4, 4, "b32 f4e b4e rc8 ecl ecr rc16"},
  // Comparisons, moves and conversions
  Row{"set setp",              3, 4, "BITS INTEGER FLOAT HALF COMPARISON and or xor ftz"},
  Row{"selp slct",             4, 4, "BITS INTEGER FLOAT ftz"},
  Row{"mov",                   2, 2, "BITS INTEGER FLOAT pred b128"},
  Row{"cvt",                   2, 3, "INTEGER FLOAT HALF ROUNDING u8 s8 tf32 e4m3x2 e5m2x2 "
                                     "rna rni rzi rmi rpi ftz sat satfinite relu"},
  Row{"cvt.pack",              3, 4, "sat u16 s16 u8 s8 u4 s4 u2 s2 s32 b32"},
  // Video
  Row{"vadd vsub vabsdiff vmin vmax",        3, 4, "u32 s32 sat add min max", video},
  Row{"vshl vshr",                           3, 4, "u32 s32 sat add min max clamp wrap", video},
  Row{"vmad",                                4, 4, "u32 s32 sat po shr7 shr15", video},
  Row{"vset",                                3, 4, "u32 s32 COMPARISON add min max", video},
  Row{"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2", 4, 4, "u32 s32 sat add", video},
  Row{"vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4", 4, 4, "u32 s32 sat add", video},
  Row{"vset2 vset4",                         4, 4, "u32 s32 COMPARISON add", video},
  // Memory
  Row{"ld ldu",                2, 2, "ACCESS volatile cg cv", result_first, "ld"},
  Row{"st",                    2, 2, "ACCESS volatile cg", sources_only},
  Row{"atom",                  3, 4, "ACCESS HALF ATOMIC cas exch"},
  Row{"red",                   2, 2, "ACCESS HALF ATOMIC", sources_only},
  Row{"fence membar",          0, 0, "ORDER SCOPE sc gl", sources_only, "membar"},
  Row{"cvta",                  2, 2, "SPACE param to u32 u64"},
  Row{"isspacep",              2, 2, "SPACE"},
  Row{"createpolicy",          1, 4, "b64 fractional range cvt L2"},
  Row{"prefetch prefetchu applypriority discard", 1, 2, "SPACE L1 L2", sources_only, nothing},
  Row{"fence.proxy membar.proxy", 0, 0, "SPACE SCOPE ORDER alias async async::generic", sources_only, nothing},
  Row{"fence.mbarrier_init",   0, 0, "release cluster", sources_only, nothing},
  // Warps and blocks
  Row{"shfl",                  5, 5, "sync b32 up down bfly idx"},
  Row{"vote",                  3, 3, "sync b32 pred all any uni ballot"},
  Row{"match",                 3, 3, "BITS sync all any", result_first, "match_sync"},
  Row{"redux",                 3, 3, "sync b32 u32 s32 add min max and or xor"},
  Row{"elect.sync",            2, 2, ""},
  Row{"activemask",            1, 1, "b32"},
  Row{"bar.warp.sync",         1, 1, "", sources_only},
  Row{"bar barrier",           1, 2, "cta sync arrive", sources_only, "bar"},
  Row{"bar.red bar.cta.red barrier.red barrier.cta.red", 3, 4, "popc and or u32 pred", result_first, "bar_red"},
  Row{"exit trap brkpt",       0, 0, "", sources_only},
  Row{"nanosleep",             1, 1, "u32", sources_only},
  Row{"griddepcontrol pmevent setmaxnreg", 0, 1, "launch_dependents mask inc dec sync u32", sources_only, nothing},
  // Tensor cores
  Row{"mma",                   4, 4, "sync SHAPE row col f16 bf16 tf32 f32 f64 e4m3 e5m2 s32 s8 u8 s4 u4 b1 "
                                     "satfinite and xor popc ROUNDING"},
  Row{"ldmatrix",              2, 2, "MATRICES"},
  Row{"stmatrix",              2, 2, "MATRICES", sources_only},
  Row{"movmatrix",             2, 2, "MATRICES"},
  // Asynchronous copies and their barriers
  Row{"cp.async",              3, 4, "SPACE cg", sources_only},
  Row{"cp.async.commit_group cp.async.wait_all", 0, 0, "", sources_only},
  Row{"cp.async.wait_group",   1, 1, "", sources_only},
  Row{"cp.async.mbarrier.arrive", 1, 1, "SPACE b64 noinc", sources_only},
  Row{"cp.async.bulk",         3, 5, "BULK multicast::cluster", sources_only},
  Row{"cp.reduce.async.bulk",  3, 4, "BULK BITS INTEGER FLOAT f16 bf16 ATOMIC", sources_only},
  Row{"cp.async.bulk.commit_group", 0, 0, "", sources_only},
  Row{"cp.async.bulk.wait_group", 1, 1, "read", sources_only},
  Row{"cp.async.bulk.prefetch", 2, 2, "L2 global", sources_only, nothing},
  Row{"st.async",              3, 3, "ACCESS mbarrier::complete_tx::bytes", sources_only},
  Row{"red.async",             3, 3, "ACCESS ATOMIC mbarrier::complete_tx::bytes", sources_only},
  Row{"mbarrier.init mbarrier.expect_tx mbarrier.complete_tx", 2, 2, "MBARRIER", sources_only},
  Row{"mbarrier.inval",        1, 1, "MBARRIER", sources_only, nothing},
  Row{"mbarrier.arrive mbarrier.arrive_drop", 2, 3, "MBARRIER expect_tx noComplete"},
  Row{"mbarrier.test_wait mbarrier.try_wait", 3, 4, "MBARRIER parity", result_first, "mbarrier_wait"},
  Row{"mbarrier.pending_count", 2, 2, "b64"},
  // Clusters
  Row{"barrier.cluster.arrive barrier.cluster.wait", 0, 0, "ORDER", sources_only},
  Row{"griddepcontrol.wait",   0, 0, "", sources_only},
  Row{"mapa",                  3, 3, "shared::cluster u32 u64"},
  Row{"getctarank",            2, 2, "shared::cluster u32 u64"},
};
// clang-format on

const std::map<std::string_view, std::string_view>& families() {
  static const std::map<std::string_view, std::string_view> members{
      {"BITS", "b16 b32 b64"},
      {"INTEGER", "u16 u32 u64 s16 s32 s64"},
      {"PAIR", "u16x2 s16x2"},
      {"FLOAT", "f32 f64"},
      {"HALF", "f16 f16x2 bf16 bf16x2"},
      {"ROUNDING", "rn rz rm rp"},
      {"COMPARISON", "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan"},
      {"SPACE", "global shared shared::cta shared::cluster local const"},
      {"ORDER", "relaxed acquire release acq_rel"},
      {"SCOPE", "cta cluster gpu sys"},
      {"ACCESS", "SPACE ORDER SCOPE BITS INTEGER FLOAT b8 u8 s8 b128 v2 v4 v8"},
      {"ATOMIC", "add min max and or xor inc dec"},
      {"SHAPE",
       "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64 m16n8k128 m16n8k256"},
      {"MATRICES", "SPACE sync m8n8 x1 x2 x4 trans b16"},
      {"BULK", "SPACE bulk_group mbarrier::complete_tx::bytes"},
      {"MBARRIER", "SPACE ORDER SCOPE b64"}};
  return members;
}

bool lists(std::string_view list, std::string_view word) {
  for (Words items = split(list, ' '); !items.empty();) {
    const std::string item = std::move(items.back());
    items.pop_back();
    if (const auto family = families().find(item); family != families().end())
      std::ranges::copy(split(family->second, ' '), std::back_inserter(items));
    else if (item == word)
      return true;
  }
  return false;
}

/// It only steers caches, or promises something to the GPU's compiler.
bool is_hint(std::string_view modifier) {
  return modifier.starts_with("L1::") || modifier.starts_with("L2::") ||
         modifier.starts_with("sync_restrict::") ||
         lists("aligned weak mmio nc ca cs lu wb wt noftz", modifier);
}

std::string as_identifier(std::string name) {
  if (lists("and or xor not const volatile", name)) return name + "_";
  std::ranges::replace(name, '.', '_');
  for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, "_");
  return name;
}

/// Null if no row has this very name.
const Row* row_named(const std::string& name) {
  static const std::map<std::string, const Row*> rows = [] {
    std::map<std::string, const Row*> by_name;
    for (const Row& row : table)
      for (const std::string& one : split(row.names, ' ')) by_name[one] = &row;
    return by_name;
  }();
  const auto found = rows.find(name);
  return found != rows.end() ? found->second : nullptr;
}

}  // namespace

bool Opcode::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

Opcode look_up_opcode(const std::string& name) {
  const auto refusal = [&] {
    return Untranslatable{text("the instruction ", name, " is not supported by isogrid-cc")};
  };
  std::string stem = name;
  while (row_named(stem) == nullptr) {
    if (stem.find('.') == std::string::npos) throw refusal();
    stem.resize(stem.rfind('.'));
  }
  const Row& row = *row_named(stem);
  Opcode opcode{as_identifier(row.function.empty() ? stem : std::string{row.function}),
                {},
                row.layout,
                row.fewest_operands,
                row.most_operands,
                name.find(".L2::cache_hint") != std::string::npos};
  for (const std::string& modifier : split(std::string_view{name}.substr(stem.size()), '.')) {
    if (lists(row.modifiers, modifier))
      opcode.modifiers.push_back(as_identifier(modifier));
    else if (!is_hint(modifier))
      throw refusal();
  }
  if (row.function == nothing) opcode.function.clear();
  return opcode;
}

std::optional<std::string> special_register(std::string_view name) {
  if (name == "WARP_SZ") return "32LL";
  const Words parts = split(name.substr(name.starts_with('%') ? 1 : name.size()), '.');
  const bool is_scalar =
      parts.size() == 1 &&
      lists(
          "laneid warpid nwarpid smid nsmid lanemask_eq lanemask_le lanemask_lt lanemask_ge lanemask_gt "
          "clock "
          "clock_hi clock64 globaltimer globaltimer_lo globaltimer_hi dynamic_smem_size total_smem_size "
          "cluster_ctarank cluster_nctarank is_explicit_cluster",
          parts[0]);
  const bool is_axis =
      parts.size() == 2 && lists("x y z", parts[1]) &&
      lists("tid ntid ctaid nctaid clusterid nclusterid cluster_ctaid cluster_nctaid", parts[0]);
  if (!is_scalar && !is_axis) return std::nullopt;
  return text("ptx::special::", parts[0], "()", is_axis ? "." + parts[1] : "");
}

}  // namespace isogrid::cc::ptx
