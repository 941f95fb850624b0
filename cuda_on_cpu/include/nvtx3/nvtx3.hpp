#pragma once

// NVTX's C++ interface. As no profiler listens, its objects take their arguments and do nothing.

#include "nvToolsExt.h"

#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0
#define NVTX3_CPP_DEFINITIONS_V1_0

namespace isogrid::cc {

struct TakesAnything {
  template <class... Any>
  constexpr TakesAnything(const Any&... /*arguments*/) noexcept {}
};

/// What a program registers once, and then asks for by a type of its own.
template <class Self>
struct Registered : TakesAnything {
  using TakesAnything::TakesAnything;

  template <class Tag = void>
  static const Self& get() noexcept {
    static const Self only{};
    return only;
  }
};

}  // namespace isogrid::cc

namespace nvtx3 {
inline namespace v1 {

struct domain : isogrid::cc::Registered<domain> {
  struct global {};

  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

struct rgb : isogrid::cc::TakesAnything {
  using TakesAnything::TakesAnything;
};

struct argb : rgb {
  using rgb::rgb;
};

struct color : isogrid::cc::TakesAnything {
  using TakesAnything::TakesAnything;
};

struct message : isogrid::cc::TakesAnything {
  using TakesAnything::TakesAnything;
};

struct payload : isogrid::cc::TakesAnything {
  using TakesAnything::TakesAnything;
};

struct event_attributes : isogrid::cc::TakesAnything {
  using value_type = nvtxEventAttributes_t;
  using TakesAnything::TakesAnything;

  static const value_type* get() noexcept {
    static const value_type blank{};
    return &blank;
  }
};

class category {
 public:
  using id_type = uint32_t;

  constexpr explicit category(id_type id) noexcept : id_{id} {}
  constexpr id_type get_id() const noexcept { return id_; }

 private:
  id_type id_;
};

template <class Domain = domain::global>
struct named_category_in : category {
  named_category_in(id_type id, const message& /*name*/) noexcept : category{id} {}

  template <class Tag>
  static const named_category_in& get() noexcept {
    static const named_category_in only{Tag::id, Tag::name};
    return only;
  }
};

template <class Domain = domain::global>
struct registered_string_in : isogrid::cc::Registered<registered_string_in<Domain>> {
  using isogrid::cc::Registered<registered_string_in>::Registered;

  static nvtxStringHandle_t get_handle() noexcept { return nullptr; }
};

/// Always null, as it is with NVIDIA's headers and no profiler.
struct range_handle : isogrid::cc::TakesAnything {
  using value_type = nvtxRangeId_t;
  using TakesAnything::TakesAnything;

  constexpr explicit operator bool() const noexcept { return false; }
  static constexpr value_type get_value() noexcept { return 0; }
  friend constexpr bool operator==(range_handle /*one*/, range_handle /*other*/) noexcept { return true; }
  friend constexpr bool operator!=(range_handle /*one*/, range_handle /*other*/) noexcept { return false; }
};

template <class Domain = domain::global>
struct scoped_range_in {
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&... /*attributes*/) noexcept {
    nvtxDomainRangePushEx(nullptr, nullptr);
  }
};

template <class Domain = domain::global>
struct unique_range_in : scoped_range_in<Domain> {
  using scoped_range_in<Domain>::scoped_range_in;
};

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&... /*attributes*/) noexcept {
  return {};
}
template <class... Attributes>
range_handle start_range(const Attributes&... /*attributes*/) noexcept {
  return {};
}

template <class Domain = domain::global>
void end_range_in(range_handle /*range*/) noexcept {}
inline void end_range(range_handle /*range*/) noexcept {}

template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes&... /*attributes*/) noexcept {}
template <class... Attributes>
void mark(const Attributes&... /*attributes*/) noexcept {}

}  // namespace v1
}  // namespace nvtx3

#define NVTX3_V1_FUNC_RANGE_IF_IN(Domain, condition) static_cast<void>(condition);
#define NVTX3_V1_FUNC_RANGE_IF(condition) static_cast<void>(condition);
#define NVTX3_V1_FUNC_RANGE_IN(Domain)
#define NVTX3_V1_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE
