#include "cpu/instruction_set.hpp"

#include <hwy/targets.h>

#include <array>
#include <cstdint>
#include <cstdlib>

#include "core/text.hpp"
#include "cpu/simd/sum.hpp"
#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/core/error.hpp"
#include "isogrid/executors/cpu.hpp"

namespace isogrid {

namespace {

struct Entry {
  InstructionSet set;
  std::string_view name;
  std::int64_t highway_target;
};

/// In the order of the enumeration.
constexpr std::array<Entry, 4> entries{{
    {InstructionSet::baseline, "baseline", 0},
    {InstructionSet::avx2, "avx2", HWY_AVX2},
    {InstructionSet::avx512, "avx512", HWY_AVX3},
    {InstructionSet::avx512_vbmi, "avx512_vbmi", HWY_AVX3_DL},
}};

const Entry& entry_of(InstructionSet set) { return entries.at(static_cast<std::size_t>(set)); }

InstructionSet widest() {
  InstructionSet best = InstructionSet::baseline;
  for (const Entry& entry : entries)
    if (Cpu::supports(entry.set)) best = entry.set;
  return best;
}

InstructionSet named(std::string_view name) {
  for (const Entry& entry : entries)
    if (entry.name == name) return entry.set;
  throw DeviceError{
      detail::text("ISOGRID_INSTRUCTION_SET is \"", name, "\"; use baseline, avx2, avx512 or avx512_vbmi")};
}

}  // namespace

std::string_view to_string(InstructionSet set) { return entry_of(set).name; }

bool Cpu::supports(InstructionSet set) {
  static const std::int64_t targets = hwy::SupportedTargets();
  const std::int64_t needed = entry_of(set).highway_target;
  return (targets & needed) == needed;
}

int detail::prefetch_lead_of_sums() {
#ifdef __x86_64__
  // This gains a Zen 5 a fifth, and slows a Zen 4 down.
  if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512f") && !__builtin_cpu_is("amdfam19h"))
    return 4096;
#endif
  return 0;
}

const detail::ProcessorHabits& detail::processor_habits() {
  static const ProcessorHabits habits = [] {
    bool helps = true;
#ifdef __x86_64__
    // Among AMD's processors both help Zen 4 alone. Each costs a Zen 3 over a third of its speed, and reading
    // ahead costs a Zen 5 a sixth.
    helps = !__builtin_cpu_is("amd") || (__builtin_cpu_is("amdfam19h") && __builtin_cpu_supports("avx512f"));
#endif
    return ProcessorHabits{.streams_from_loops = helps, .reads_ahead = helps};
  }();
  return habits;
}

InstructionSet detail::default_instruction_set() {
  const char* const name = std::getenv("ISOGRID_INSTRUCTION_SET");
  return name != nullptr && *name != '\0' ? named(name) : widest();
}

}  // namespace isogrid
