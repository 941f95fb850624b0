#include "front_end.hpp"

#include <algorithm>
#include <iostream>
#include <regex>
#include <sstream>
#include <utility>

#include "refusal.hpp"

namespace isogrid::cc {
namespace {

/// nvcc, like Microsoft's compiler, looks for names in a template's dependent bases, and finds some mistakes
/// in a template only if it is used. These flags have clang do so, but they would also let it misread a few
/// correct programs. So they are only for one that it has refused.
Words lenient_flags() {
  return {"-Xclang",
          "-fms-compatibility",
          "-fms-compatibility-version=19.30",
          "-fdelayed-template-parsing",
          "-Wno-microsoft",
          "-Wno-delayed-template-parsing-in-cxx20"};
}

std::vector<Place> places_of_wide_shifts(const std::string& messages) {
  static const std::regex warning{
      R"((.*):(\d+):(\d+): warning: shift count (>= width of type|is negative).*)"};
  std::vector<Place> places;
  std::istringstream lines{messages};
  for (std::string line; std::getline(lines, line);) {
    std::smatch parts;
    if (line.find(": warning: shift count") != std::string::npos && std::regex_match(line, parts, warning))
      places.push_back({parts[1], std::stoi(parts[2]), std::stoi(parts[3])});
  }
  return places;
}

}  // namespace

FrontEnd::FrontEnd(const Toolchain& toolchain, Side side, std::string code, Scratch& scratch)
    : command_(toolchain.parse_cuda(side)),
      side_(side),
      // The host's side has said what there is to say. And clang's warnings are needed even if nobody reads
      // them.
      is_quiet_(std::erase(command_, "-w") > 0 || side == Side::device),
      code_(std::move(code)),
      scratch_(scratch),
      bitcode_(scratch.file("bc")) {
  command_ += {"-Wshift-count-overflow", "-Wshift-count-negative"};
  start();
}

void FrontEnd::start() {
  const Path source = scratch_.file("ii");
  if (!Process::dry) write_file(source, code_);
  process_ = std::make_unique<Process>(command_ + Words{source, "-o", bitcode_}, scratch_.file("log"));
}

bool FrontEnd::succeeds_again() {
  start();
  if (!process_->succeeds()) return false;
  messages_ = process_->messages();
  return true;
}

Path FrontEnd::finish() {
  bool is_parsed = process_->succeeds();
  messages_ = process_->messages();
  if (!is_parsed) {
    command_ += lenient_flags();
    is_parsed = succeeds_again();
  }
  if (!is_parsed || !is_quiet_) std::cerr << messages_;
  if (!is_parsed) throw Refusal{""};

  // clang leaves a shift of one constant by another undefined before any pass can see it, but it warns.
  if (const std::vector<Place> shifts = places_of_wide_shifts(messages_);
      side_ != Side::host && !shifts.empty()) {
    const Path as_written = std::exchange(bitcode_, scratch_.file("bc"));
    code_ = with_wide_shifts(code_, shifts);
    if (!succeeds_again()) return as_written;
  }
  return bitcode_;
}

}  // namespace isogrid::cc
