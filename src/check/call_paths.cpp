#include "check/call_paths.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace isogrid::check {
namespace {

struct Call {
  ModuleAddress return_address;
  Path caller;

  auto operator<=>(const Call&) const = default;
};

struct Paths {
  std::vector<Call> calls{1};  ///< The innermost of each path.
  std::map<Call, Path> by_call;
  std::map<std::pair<Path, Path>, bool> parted;
  std::map<std::pair<Path, Path>, bool> on_one_line;
};

Paths& paths() {
  static auto* const all = new Paths;
  return *all;
}

bool lines_part(Path one, Path other) {
  const std::vector<Frame> first = frames_of(one), second = frames_of(other);
  const auto alike = [](const Frame& a, const Frame& b) {
    return !a.is_users() || a.line == 0 || b.line == 0 || a.place() == b.place();
  };
  return first.size() == second.size() && !std::ranges::equal(first, second, alike);
}

/// Two calls on one line, as from a macro, in one function of the user's that no optimizer has seen.
bool are_two_calls_of_a_function(ModuleAddress one, ModuleAddress other) {
  if (one == other || one.module == nullptr || one.module != other.module) return false;
  if (!one.module->has_checked_files || one.module->has_optimized_files) return false;
  const Frame &first = frames_at(one).back(), &second = frames_at(other).back();
  return first.is_users() && first.symbol == second.symbol;
}

bool addresses_part(Path one, Path other) {
  const std::vector<Call>& calls = paths().calls;
  for (; one != other && one != 0 && other != 0; one = calls[one].caller, other = calls[other].caller)
    if (are_two_calls_of_a_function(calls[one].return_address, calls[other].return_address)) return true;
  return false;
}

}  // namespace

std::array<PathStep, 4096> recent_steps{};

void follow_loader() {
  static std::uint64_t followed = 0;
  if (const std::uint64_t changes = update_modules(); std::exchange(followed, changes) != changes)
    recent_steps.fill({});
}

Path find_or_add_path(Path caller, Address return_address) {
  Paths& all = paths();
  const Call call{in_module(return_address), caller};
  if (const auto found = all.by_call.find(call); found != all.by_call.end()) return found->second;
  const auto path = static_cast<Path>(all.calls.size());
  if (path >> path_bits != 0) return caller;
  all.calls.push_back(call);
  return all.by_call[call] = path;
}

Path host_path() {
  follow_loader();
  const std::vector<Address> addresses = unwind();
  return std::accumulate(addresses.rbegin(), addresses.rend(), Path{0}, extend);
}

std::vector<Frame> frames_of(Path path) {
  std::vector<Frame> frames;
  for (; path != 0; path = paths().calls[path].caller) {
    const std::vector<Frame>& more = frames_at(paths().calls[path].return_address);
    frames.insert(frames.end(), more.begin(), more.end());
  }
  return frames;
}

bool paths_part(Path one, Path other) {
  if (one == other) return false;
  const auto [entry, is_new] = paths().parted.try_emplace({one, other});
  if (is_new) entry->second = lines_part(one, other) || addresses_part(one, other);
  return entry->second;
}

bool share_a_line(Path one, Path other) {
  const auto place_of = [](Path path) {
    const std::vector<Frame> frames = frames_of(path);
    const auto own = std::ranges::find_if(frames, &Frame::is_users);
    return own != frames.end() && own->line != 0 ? own->place() : "";
  };
  const auto [entry, is_new] = paths().on_one_line.try_emplace({one, other});
  if (is_new) entry->second = !place_of(one).empty() && place_of(one) == place_of(other);
  return entry->second;
}

}  // namespace isogrid::check
