#include "checking.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <sstream>

#include "check/gaps.hpp"
#include "core/text.hpp"
#include "elf/object_file.hpp"
#include "options.hpp"

namespace isogrid::cc {
namespace {

using detail::text;

/// With -fdata-sections, each variable has one of these to itself.
bool holds_a_variable(const ObjectFile::Section& section) {
  constexpr std::array prefixes{".data.", ".bss.", ".tdata.", ".tbss.", ".rodata."};
  return (section.header.sh_flags & SHF_MERGE) == 0 && !section.name.starts_with(".data.rel.ro") &&
         std::ranges::any_of(prefixes, [&](const char* prefix) { return section.name.starts_with(prefix); });
}

/// Returns how far the contents have moved.
std::size_t pad(ObjectFile::Section& section) {
  const std::size_t alignment = std::max<std::size_t>(section.header.sh_addralign, 1);
  const std::size_t gap =
      (check::gap_of_variable(section.header.sh_size) + alignment - 1) / alignment * alignment;
  section.header.sh_size += 2 * gap;
  if (section.header.sh_type != SHT_NOBITS)
    section.bytes = std::string(gap, '\0') + section.bytes + std::string(gap, '\0');
  return gap;
}

void space_variables_out(ObjectFile& file) {
  std::vector<bool> has_variable(file.sections.size());
  for (const ObjectFile::Symbol& symbol : file.symbols)
    if (symbol.type() == STT_OBJECT || symbol.type() == STT_TLS) has_variable[symbol.section] = true;
  std::vector<std::size_t> moved(file.sections.size());
  for (std::size_t at = 0; at < moved.size(); ++at)
    if (has_variable[at] && holds_a_variable(file.sections[at])) moved[at] = pad(file.sections[at]);

  for (ObjectFile::Symbol& symbol : file.symbols)
    if (symbol.type() != STT_SECTION) symbol.entry.st_value += moved[symbol.section];
  for (ObjectFile::Section& section : file.sections) {
    for (Elf64_Rela& relocation : section.relocations) {
      relocation.r_offset += moved[section.header.sh_info];
      const ObjectFile::Symbol& target = file.symbols[ELF64_R_SYM(relocation.r_info)];
      if (target.type() == STT_SECTION)
        relocation.r_addend += static_cast<Elf64_Sxword>(moved[target.section]);
    }
  }
}

}  // namespace

Words instrumenting_flags(bool clang) {
  return split_words(clang ? ISOGRID_CHECK_FLAGS_FOR_CLANG : ISOGRID_CHECK_FLAGS_FOR_GCC, Quoting::shell,
                     "--check") +
         Words{"-DISOGRID_CC_CHECK", "-fdata-sections", "-fno-lto"};
}

Words prelude_flags() { return {"-include", "isogrid/check/prelude.h"}; }

void prepare_for_checker(const Path& object) {
  ObjectFile file = ObjectFile::read(object);
  space_variables_out(file);
  file.write(object);
}

std::string with_alignment_of_copies(const std::string& code) {
  // Only operands that are values: the address of a variable needs no check.
  static const std::regex operand{
      R"((i8\*|ptr)[a-z ]* align (\d+) (?:dereferenceable\(\d+\) )?(%[-\w.$]+),)"},
      place{R"(, !dbg !\d+)"};
  std::string result, pointer;
  std::istringstream lines{code};
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    std::smatch where;
    if (!line.starts_with("  call void @llvm.memcpy.") || !std::regex_search(line, where, place)) continue;
    for (std::sregex_iterator found{line.begin(), line.end(), operand}, end; found != end; ++found) {
      const std::smatch& parts = *found;
      if (parts[2] == "1") continue;
      pointer = parts[1];
      result += text("  call void @isogrid_check_alignment(", pointer, ' ', parts[3], ", i64 ", parts[2], ')',
                     where[0], '\n');
    }
  }
  return pointer.empty()
             ? result
             : text(result, "declare void @isogrid_check_alignment(", pointer, ", i64) nounwind\n");
}

}  // namespace isogrid::cc
