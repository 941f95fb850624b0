#include "check/reports/describe.hpp"

#include <algorithm>
#include <iomanip>

#include "check/checker.hpp"
#include "core/text.hpp"
#include "engine/run.hpp"

namespace isogrid::check {
namespace {

using detail::text;

std::string index_of(Index rank, const Dim3& shape) {
  Dim3 index;
  detail::engine::locate(rank, shape, index);
  return text("(", index.x, ", ", index.y, ", ", index.z, ")");
}

std::string stream_of(const Operation& operation) {
  return text("stream ", detail::engine::number_of(operation.stream));
}

const Operation* launch_of(const Record& record) {
  const Operation* const operation = checker().timelines.find(record.serial());
  return operation != nullptr && operation->type == Operation::Type::launch ? operation : nullptr;
}

/// A launch of the library does not know the name, so it is that of the user's outermost function.
std::string kernel_of(const Record& record) {
  const Operation* const launch = launch_of(record);
  if (launch == nullptr) return "";
  if (launch->is_named) return launch->name;
  std::string name = launch->name;
  for (const Frame& frame : frames_of(record.path()))
    if (frame.is_users() && !frame.function.empty())
      name = frame.function.substr(0, frame.function.rfind("::operator()"));
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = name.find(unnamed); at != std::string::npos; at = name.find(unnamed))
    name.erase(at, unnamed.size());
  return name;
}

const char* name_of(Use use) {
  constexpr std::array names{"a read",
                             "a volatile read",
                             "an atomic read",
                             "a write",
                             "an asynchronous copy",
                             "a volatile write",
                             "a volatile write",
                             "an atomic",
                             "a block-scope atomic"};
  return names[static_cast<std::size_t>(use)];
}

}  // namespace

std::string counted(std::uint64_t count, std::string_view noun) {
  return text(count, " ", noun, count == 1 ? "" : "s");
}

std::string hex(std::uint64_t value, int digits) {
  return text("0x", std::hex, std::setfill('0'), std::setw(digits), value);
}

std::string who(const Record& record) {
  const Operation* const operation = checker().timelines.find(record.serial());
  if (operation == nullptr || operation->type == Operation::Type::host) return "the host";
  if (operation->type == Operation::Type::launch) {
    return text("block ", index_of(record.serial() - operation->first, operation->grid.blocks), ", thread ",
                index_of(record.thread(), operation->grid.threads));
  }
  if (operation->type == Operation::Type::library_call)
    return text(operation->name, " on ", stream_of(*operation));
  constexpr std::array names{"", "a copy", "a fill", "a host callback", "an allocation"};
  return text(names[static_cast<std::size_t>(operation->type)], " on ", stream_of(*operation));
}

Party party(std::string what, const Record& record) {
  return {std::move(what), record.path(), kernel_of(record)};
}

Party access_by(const Record& record, std::size_t bytes) {
  const std::string size = bytes == 0 ? "" : text(" of ", counted(bytes, "byte"));
  Party access = party(text(name_of(record.use()), size, " by ", who(record)), record);
  // To keep it cheap, the host's access comes with its own line alone. It is still being made.
  if (record.serial() == 0) access.path = host_path();
  return access;
}

std::string name_of(const Region& region) {
  constexpr std::array kinds{"device", "pinned", "managed", "device heap", "constant", "shared"};
  const char* const kind = kinds[static_cast<std::size_t>(region.memory)];
  if (region.name.empty()) return text(region.bytes, " bytes of ", kind, " memory");
  return text(kind, " variable ", region.name, " (", region.bytes, " bytes)");
}

Party place_in(const Region& region, Address address) {
  std::string what =
      text("at offset ", static_cast<std::int64_t>(address - region.begin), " of ", name_of(region));
  if (region.allocated_at != 0) what += region.is_variable ? ", registered at" : ", allocated at";
  return {what, region.allocated_at};
}

Kind kind_of_stray(const Region* region, const Access& access) {
  const bool is_freed =
      region != nullptr && region->state == Region::State::freed && region->holds(access.address, 1);
  return is_freed ? Kind::use_after_free : Kind::out_of_bounds;
}

Finding describe_stray(const Region* region, const Access& access) {
  if (region == nullptr) {
    return {{},
            {{text("at address ", hex(access.address), ", which is in no allocation")}},
            "check that the pointer was set, and the index that is added to it"};
  }
  Finding finding{{},
                  {place_in(*region, access.address)},
                  kind_of_stray(region, access) == Kind::use_after_free
                      ? "free the memory only after its last use"
                      : "check the index and the size against the bounds, or allocate more"};
  if (region->state == Region::State::freed) finding.notes.push_back({"and freed at", region->freed_at});
  return finding;
}

void note_launch(Finding& finding, const Record& record) {
  if (const Operation* const launch = launch_of(record))
    finding.notes.push_back({.what = text(kernel_of(record), " was launched on ", stream_of(*launch), " at"),
                             .path = launch->path,
                             .kernel = launch->name,
                             .is_launch = true});
}

}  // namespace isogrid::check
