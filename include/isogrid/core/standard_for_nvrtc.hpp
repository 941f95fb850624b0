#pragma once

// See standard.hpp. These have the standard's meaning, as far as the library relies on it.
// NOLINTBEGIN: the names and their namespace are the standard's
#ifdef __CUDACC_RTC__
#define __builtin_memcpy memcpy
#define __builtin_fabs fabs
#define __builtin_fabsf fabsf

namespace std {

using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long;
using uint64_t = unsigned long;
using uintptr_t = unsigned long;
using size_t = unsigned long;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};
using ::memcpy;

// Only the declarations of host functions name these.
template <class T>
class span;
class string;
class string_view;

template <class T, T Value>
struct integral_constant {
  static constexpr T value = Value;
};

template <class T>
struct type_identity {
  using type = T;
};

template <class T>
using type_identity_t = typename type_identity<T>::type;

template <bool, class IfTrue, class IfFalse>
struct conditional : type_identity<IfTrue> {};
template <class IfTrue, class IfFalse>
struct conditional<false, IfTrue, IfFalse> : type_identity<IfFalse> {};
template <bool Condition, class IfTrue, class IfFalse>
using conditional_t = typename conditional<Condition, IfTrue, IfFalse>::type;

template <class T>
struct remove_const : type_identity<T> {};
template <class T>
struct remove_const<const T> : type_identity<T> {};
template <class T>
using remove_const_t = typename remove_const<T>::type;

template <class T>
struct remove_reference : type_identity<T> {};
template <class T>
struct remove_reference<T&> : type_identity<T> {};
template <class T>
struct remove_reference<T&&> : type_identity<T> {};
template <class T>
using remove_reference_t = typename remove_reference<T>::type;
template <class T>
using remove_cvref_t = remove_const_t<remove_reference_t<T>>;

template <class T>
T&& declval() noexcept;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class T>
inline constexpr bool is_same_v<T, T> = true;
template <class A, class B>
concept same_as = is_same_v<A, B> && is_same_v<B, A>;
template <class T, class... Choices>
concept one_of = (same_as<remove_const_t<T>, Choices> || ...);

template <class T>
concept integral = one_of<T, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned,
                          long, unsigned long, long long, unsigned long long>;
template <class T>
concept floating_point = one_of<T, float, double, long double>;
template <class T>
inline constexpr bool is_arithmetic_v = integral<T> || floating_point<T>;
template <class T>
inline constexpr bool is_signed_v = requires { requires is_arithmetic_v<T> && T(-1) < T(0); };
template <class T>
inline constexpr bool is_unsigned_v = integral<T> && !is_signed_v<T>;
template <class T>
concept signed_integral = integral<T> && is_signed_v<T>;
template <class T>
concept unsigned_integral = is_unsigned_v<T>;
template <class T>
using make_signed_t = conditional_t<sizeof(T) == 8, long long, int>;

template <class T>
inline constexpr bool is_const_v = !is_same_v<T, remove_const_t<T>>;
template <class T>
inline constexpr bool is_void_v = one_of<T, void>;
template <class T>
inline constexpr bool is_pointer_v = false;
template <class T>
inline constexpr bool is_pointer_v<T*> = true;
template <class T>
inline constexpr bool is_class_v = __is_class(T);
template <class T>
inline constexpr bool is_default_constructible_v = requires { T(); };
template <class T>
inline constexpr bool is_trivially_copyable_v = __is_trivially_copyable(T);
template <class T>
inline constexpr bool has_unique_object_representations_v = __has_unique_object_representations(T);

template <class Derived, class Base>
concept derived_from = __is_base_of(Base, Derived);
template <class From, class To>
concept convertible_to = requires(void (&take)(To)) { take(declval<From>()); };
template <class T>
concept default_initializable = requires { T{}; };
template <class A, class B>
using common_type_t = remove_cvref_t<decltype(true ? declval<A>() : declval<B>())>;

template <class F, class... Args>
using invoke_result_t = decltype(declval<F>()(declval<Args>()...));
template <class F, class... Args>
concept invocable = requires { typename invoke_result_t<F, Args...>; };
template <class F, class... Args>
inline constexpr bool is_invocable_v = invocable<F, Args...>;

template <class T, T... Values>
struct integer_sequence {};
template <class T, T Count, T... Later>
struct counted : counted<T, Count - 1, Count - 1, Later...> {};
template <class T, T Count, T... Later>
  requires(Count == 0)
struct counted<T, Count, Later...> : type_identity<integer_sequence<T, Later...>> {};
template <class T, T Count>
using make_integer_sequence = typename counted<T, Count>::type;
template <size_t... Values>
using index_sequence = integer_sequence<size_t, Values...>;
template <size_t Count>
using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... Ts>
using index_sequence_for = make_index_sequence<sizeof...(Ts)>;

template <class T>
struct tuple_size;
template <size_t I, class T>
struct tuple_element;

template <class T>
struct numeric_limits {
  static constexpr bool is_signed = is_signed_v<T>;
  static constexpr int digits = same_as<T, bool> ? 1 : 8 * sizeof(T) - is_signed;

  static constexpr T max() { return static_cast<T>(~0ULL >> (64 - digits)); }
  static constexpr T min() { return is_signed ? -max() - 1 : 0; }
  static constexpr T lowest() { return min(); }
};

template <floating_point T>
struct numeric_limits<T> {
  static constexpr bool is_signed = true;
  static constexpr int digits = sizeof(T) == 4 ? 24 : 53;

  static constexpr T max() {
    return static_cast<T>(sizeof(T) == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023);
  }
  static constexpr T lowest() { return -max(); }
  static constexpr T infinity() { return static_cast<T>(__builtin_bit_cast(float, 0x7f800000)); }
  static constexpr T quiet_NaN() { return static_cast<T>(__builtin_bit_cast(float, 0x7fc00000)); }
};

template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

template <class T>
constexpr int bit_width(T value) {
  return value == 0 ? 0 : 1 + bit_width(value / 2);
}

template <class T>
constexpr T bit_floor(T value) {
  return value == 0 ? 0 : T{1} << (bit_width(value) - 1);
}

template <class T>
constexpr T gcd(T a, T b) {
  return b == 0 ? a : gcd(b, a % b);
}

}  // namespace std
#endif
// NOLINTEND
