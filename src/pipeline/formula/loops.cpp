// A loop of the CPU for each primitive and each type that it takes.

#include "isogrid/chain/cpu_loop.hpp"
#include "pipeline/formula/formula.hpp"

namespace isogrid::detail {

namespace {

/// `Function` of the values of the first planes.
template <class Function, class... Operands>
struct Applied {
  using Value = std::invoke_result_t<Function, Operands...>;

  Tuple<PlaneAccess<Operands>...> planes;

  ISOGRID_INLINE explicit Applied(const LoopCall& call)
      : planes{JoinReader<Tuple<Operands...>>{call}.inputs} {}

  ISOGRID_INLINE Value operator()(int i) const {
    return with_elements(planes, [i](const auto&... each) { return Function{}(each(i)...); });
  }
};

template <class Function, class... Operands>
Loop loop_if_taken() {
  if constexpr (std::invocable<Function, Operands...>)
    return run_loop_of<Applied<Function, Operands...>>;
  else
    return nullptr;
}

template <class Function, int Operands>
Loop loop_for(DType type) {
  return with_dtype(type, []<class T>(T) {
    if constexpr (Operands == 1)
      return loop_if_taken<Function, T>();
    else if constexpr (Operands == 2)
      return loop_if_taken<Function, T, T>();
    else
      return loop_if_taken<Function, T, T, T>();
  });
}

#define ISOGRID_FUNCTION(name, operands)                                                        \
  struct name##_function {                                                                      \
    template <class... T>                                                                       \
    ISOGRID_INLINE auto operator()(T... values) const -> decltype(primitive::name(values...)) { \
      return primitive::name(values...);                                                        \
    }                                                                                           \
  };
ISOGRID_PRIMITIVES(ISOGRID_FUNCTION)  // NOLINT(readability-identifier-naming)
#undef ISOGRID_FUNCTION

/// For the loops that only move numbers, and so need not know their types.
template <class T>
using SameSize =
    std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;

/// Reads the bools as bytes, which compilers vectorize better.
struct SelectByByte {
  template <class T>
  ISOGRID_INLINE T operator()(std::uint8_t condition, T if_true, T if_false) const {
    return primitive::select(condition != 0, if_true, if_false);
  }
};

template <class From, class To>
concept OneCast =
    primitive::Computed<From> || (TunedChannel<From> && std::same_as<To, float>) ||
    std::same_as<To, std::conditional_t<is_float16<From>, float,
                                        std::conditional_t<sizeof(From) <= 2, std::int32_t, std::int64_t>>>;

}  // namespace

Loop loop_of(Primitive primitive, DType operands) {
  if (primitive == Primitive::select)
    return with_dtype(operands, []<class T>(T) {
      return loop_if_taken<SelectByByte, std::uint8_t, SameSize<T>, SameSize<T>>();
    });
#define ISOGRID_LOOPS(name, count) loop_for<name##_function, count>,
  constexpr Loop (*loops[])(DType) = {ISOGRID_PRIMITIVES(ISOGRID_LOOPS)};
#undef ISOGRID_LOOPS
  return loops[static_cast<int>(primitive)](operands);
}

Loop loop_of_cast(DType from, DType to) {
  return with_dtype(from, [to]<class From>(From) {
    return with_dtype(to, []<class To>(To) -> Loop {
      if constexpr (std::same_as<From, To>)
        return loop_if_taken<Cast<SameSize<To>>, SameSize<To>>();
      else if constexpr (OneCast<From, To>)
        return loop_if_taken<Cast<To>, From>();
      else
        return nullptr;
    });
  });
}

}  // namespace isogrid::detail
