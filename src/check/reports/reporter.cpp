#include "check/reports/reporter.hpp"

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "check/checker.hpp"
#include "check/kernel/threads.hpp"
#include "check/reports/google_test.hpp"
#include "check/reports/verdict.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

using detail::text;

constexpr std::size_t most_frames = 12;
constexpr std::size_t longest_name = 160;

const char* name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

const char* plural(std::uint64_t count) { return count == 1 ? "" : "s"; }

/// Files under the working folder go by their path from there.
std::string short_place(const Frame& frame) {
  std::error_code no_folder;
  const std::string folder = std::filesystem::current_path(no_folder) / "", place = frame.place();
  return folder.size() > 1 && place.starts_with(folder) ? place.substr(folder.size()) : place;
}

std::vector<Frame> all_frames(const Party& party) {
  std::vector<Frame> frames = frames_of(party.path);
  if (party.site.file == nullptr) return frames;
  const auto at_site = [&](const Frame& frame) {
    return frame.line == party.site.line && frame.file.ends_with(party.site.file);
  };
  if (std::ranges::none_of(frames, at_site))
    frames.insert(frames.begin(), {.symbol{}, .function{}, .file = party.site.file, .line = party.site.line});
  return frames;
}

bool is_of_isogrid_cc(const Frame& frame) { return frame.file.find("/isogrid_cc/") != std::string::npos; }

/// The user's own, if there are any, or else a library's.
std::vector<Frame> telling_frames(const Party& party) {
  std::vector<Frame> frames = all_frames(party);
  if (std::ranges::any_of(frames, &Frame::is_users))
    std::erase_if(frames, [](const Frame& frame) { return !frame.is_users(); });
  else if (!std::ranges::all_of(frames, is_of_isogrid_cc))
    std::erase_if(frames, is_of_isogrid_cc);
  if (party.is_launch && frames.size() > 1 && names_function(party.kernel, frames.front().function))
    frames.erase(frames.begin());
  const auto repeats = [](const Frame& a, const Frame& b) { return a.line != 0 && a.place() == b.place(); };
  // NOLINTNEXTLINE(modernize-use-ranges): clang 14 cannot compile the subrange that ranges::unique gives
  frames.erase(std::unique(frames.begin(), frames.end(), repeats), frames.end());
  if (frames.size() > most_frames) frames.resize(most_frames);
  return frames;
}

std::string describe(const Party& party) {
  std::string lines = "  " + party.what + "\n";
  for (const Frame& frame : telling_frames(party)) {
    const char* const cut = frame.function.size() > longest_name ? "..." : "";
    lines += text("      ", short_place(frame), frame.function.empty() ? "" : " in ",
                  frame.function.substr(0, longest_name), cut, "\n");
  }
  return lines;
}

std::vector<std::string> kernels_in(const Finding& finding) {
  std::vector<std::string> kernels;
  for (const Party& party : finding.parties)
    if (!party.kernel.empty()) kernels.push_back(party.kernel);
  return kernels;
}

std::string describe(const Mark& mark, const Finding& finding) {
  const std::string& kernel = finding.parties.front().kernel;
  std::string lines = text("isogrid: ", name_of(mark.severity), ": ", name_of(mark.kind),
                           kernel.empty() ? " on the host" : " in kernel " + kernel, "\n");
  for (const Party& party : finding.parties) lines += describe(party);
  for (const Party& note : finding.notes) lines += describe(note);
  return lines + "  hint: " + finding.hint + "\n";
}

}  // namespace

void Reporter::report(const Mark& mark, detail::FunctionRef<Finding()> describe) {
  const auto [known, is_new] = by_mark_.try_emplace(mark);
  if (is_new) {
    // The standard library may call the program's instrumented copy of a template, which is no kernel's work.
    Thread* const thread = std::exchange(current, nullptr);
    known->second = enter(mark, describe());
    current = thread;
  }
  Entry* const entry = known->second;
  if (entry == nullptr) return;

  if (++entry->count == 1) std::fprintf(stderr, "%s\n", entry->text.c_str());
  if (mark.severity != Severity::error) return;
  if (!std::exchange(entry->is_recent, true)) {
    recent_errors_.push_back(entry);
    fail_process([] { checker().reporter.print_summary(); });
  }
  if (entry->count == 1) act_on_error();
}

bool Reporter::is_silenced(Kind kind, const Finding& finding) {
  if (!options_.wants(kind, kernels_in(finding))) return true;
  const bool suppressed = std::ranges::any_of(finding.parties, [&](const Party& party) {
    return std::ranges::any_of(all_frames(party),
                               [&](const Frame& frame) { return options_.suppresses(kind, frame); });
  });
  suppressed_ += static_cast<int>(suppressed);
  return suppressed;
}

Reporter::Entry* Reporter::enter(const Mark& mark, const Finding& finding) {
  if (finding.is_harmless || is_silenced(mark.kind, finding)) return nullptr;

  std::vector<Frame> innermost;
  std::set<std::string> sorted;
  for (const Party& party : finding.parties) {
    const std::vector<Frame> frames = telling_frames(party);
    const Frame& frame = innermost.emplace_back(frames.empty() ? Frame{} : frames.front());
    sorted.insert(frame.file.empty() ? frame.function : short_place(frame));
  }
  std::string places;
  for (const std::string& place : sorted) places += (places.empty() ? "" : " and ") + place;

  const auto same = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.kind == mark.kind && entry.severity == mark.severity && entry.places == places;
  });
  if (same != entries_.end()) return &*same;
  return &entries_.emplace_back(
      Entry{mark.kind, mark.severity, places, describe(mark, finding), innermost.front()});
}

void Reporter::act_on_error() const {
  if (options_.on_error() == Options::OnError::go_on) return;
  std::fflush(nullptr);
  if (options_.on_error() == Options::OnError::trap) {
    std::raise(SIGTRAP);
    return;
  }
  print_summary();
  exit_if_failed();
}

void Reporter::fail_test() {
  for (Entry* entry : std::exchange(recent_errors_, {})) {
    entry->is_recent = false;
    const void* const test = running_test();
    if (test != nullptr && std::exchange(entry->failed_test, test) != test)
      fail_running_test(entry->frame.file.c_str(), entry->frame.line, entry->text.c_str());
  }
}

void Reporter::print_summary() const {
  if (entries_.empty() && suppressed_ == 0) return;
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(entries_, Severity::error, &Entry::severity));
  const std::size_t warnings = entries_.size() - errors;
  flockfile(stderr);
  std::fprintf(stderr, "isogrid: summary: %zu error%s, %zu warning%s", errors, plural(errors), warnings,
               plural(warnings));
  if (suppressed_ > 0) std::fprintf(stderr, ", %d suppressed", suppressed_);
  for (const Entry& entry : entries_) {
    std::fprintf(stderr, "\n  %s%s, %" PRIu64 " time%s: %s", name_of(entry.kind),
                 entry.severity == Severity::warning ? " (warning)" : "", entry.count, plural(entry.count),
                 entry.places.c_str());
  }
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

}  // namespace isogrid::check
