#pragma once

#include <concepts>
#include <type_traits>

namespace isogrid::detail {

template <class Signature>
class FunctionRef;

/// Borrows a callable, so that a template can hand its body to compiled code without allocating.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F>
    requires(!std::same_as<F, FunctionRef> && std::is_invocable_r_v<Result, const F&, Args...>)
  FunctionRef(const F& callable)
      : callable_{&callable}, call_{[](const void* erased, Args... args) -> Result {
          return static_cast<Result>((*static_cast<const F*>(erased))(static_cast<Args&&>(args)...));
        }} {}

  Result operator()(Args... args) const { return call_(callable_, static_cast<Args&&>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace isogrid::detail
