// Properties of the rewriter, on programs that are put together at random.

#include <gtest/gtest.h>

#include <random>

#include "core/text.hpp"
#include "rewriter/declarators.hpp"
#include "rewriter/rewrite.hpp"

namespace isogrid::cc {
namespace {

using detail::text;
using Words = std::vector<std::string_view>;

constexpr int rounds = 2000;

Words tokens_of(std::string_view code) {
  Words words;
  for (const Token& token : lex(code).tokens) words.push_back(token.text);
  return words;
}

class Rewriter : public testing::Test {
 protected:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string one_of(Spellings choices) { return std::string{choices.begin()[below(choices.size())]}; }

  std::string gap() {
    return one_of({"", " ", "\n", "\r\n", "\t", " /* <<<a, b>>>( */ ", " // __global__ {\n"});
  }

  std::string nested_template() {
    std::string type = one_of({"int", "a::B", "C<(1 > 2)>", "D<1, E>"});
    for (std::size_t depth = below(4); depth > 0; --depth) type = text("Box<", type, one_of({">", " >"}));
    return type;
  }

  std::string look_alike() {
    return one_of({R"(s = "k<<<1, 1>>>(x) __shared__ {";)", R"(s = "\"<<<" "\\"; c = '"'; d = '\'';)",
                   "s = R\"x(\n)\" k<<<1, 1>>>(\n# 5 \"no.cu\"\n__global__ )x\";",
                   R"-(s = u8R"(\)" L"__device__";)-", "n = 1'000'000 + 0x1p-3 + 1e+5;",
                   "friend O& operator<<<T>(O&, const T&);", "operator<< <T>(o, t);",
                   "a = b << c >> d; a <<= 1; a >>= 2;", "my__shared__ = __global__s;",
                   "[[gnu::__noinline__]] void f() __attribute__((__noinline__));", "asm(\"nop\");"}) +
           text(nested_template(), " v = make<", nested_template(), ">(1);", gap());
  }

  std::string callee() {
    const std::string arguments = text('<', nested_template(), '>');
    return one_of({"k", "::a::k", "k" + arguments, "A" + arguments + "::template k" + arguments,
                   "table[i < 2]", "(*p)", "get(1)->k", "a.b[0].k", "(c ? k : j)",
                   "pick" + arguments + "()"});
  }

  std::string dimension() {
    return one_of({"1", "n >> 2", "1 << n", "n > 5 ? 1 : 2", "n < 5 ? 1 : 2", "dim3{2, 2}", "f(\">>>(\")",
                   "'>'", "size<" + nested_template() + ">", "size<" + nested_template() + ">(n)"});
  }

  /// Its text is seldom valid.
  std::string inline_ptx() {
    std::string words;
    for (std::size_t left = below(12); left > 0; --left) {
      words += one_of({"add.s32 %0, %1, 1;",
                       "ld.v2.u32",
                       "vadd.u32.u32.u32",
                       "mov.b64",
                       ".reg .pred",
                       "bra",
                       "p",
                       "p:",
                       "@",
                       "!",
                       "%0",
                       "%1.b",
                       "%9",
                       "%%laneid",
                       "-1.5e",
                       "0f",
                       "{",
                       "}",
                       "[",
                       "]",
                       "(",
                       "|",
                       ",",
                       ";",
                       "<4>",
                       "/*",
                       "\\n",
                       "\\\"",
                       "\"\n\""}) +
               " ";
    }
    return text("asm volatile(\"", words, "\"", gap(), ": \"=r\"(a[0])", gap(),
                R"(: "n"(f<1, 2>()) : "memory");)");
  }

  std::string statement() {
    const std::string inner = one_of({"a[i] += a[i + 1];", "{ return; }", ";", "printf(\"}\");", "break;"});
    return one_of({"if (a) " + inner + " else " + inner, "for (;;) " + inner,
                   "do " + inner + " while (*flag);", "switch (a) { case 1: default: " + inner + " }",
                   "label: while (a) if (b) " + inner, "__shared__ float a[2][3], *b;",
                   "extern __shared__ int d[];", "__syncthreads();", inline_ptx(),
                   "auto f = [=] { " + inner + " };"});
  }

  /// Each `on_line_N` is a name that stands on line N.
  std::string kernel() {
    std::string code = "template <class T, int = 1>\n__global__ void k(T a,\n volatile int* flag, int) {\n";
    for (std::size_t left = below(6); left > 0; --left) {
      code += statement() + gap();
      code += text(" on_line_", std::ranges::count(code, '\n') + 1, ";");
    }
    code += text("} void f() { k\n<<<1,", gap(), "2>>>", gap(), "(1); ");
    return code + text("on_line_", std::ranges::count(code, '\n') + 1, "; }");
  }

  RewriteOptions any_options() { return {.side = static_cast<Side>(below(3)), .relocatable = below(2) == 0}; }

 private:
  std::mt19937 random_{6};
};

TEST_F(Rewriter, LeavesTextThatOnlyLooksLikeCuda) {
  for (int round = 0; round < rounds; ++round) {
    const std::string code = look_alike() + look_alike() + look_alike();
    ASSERT_EQ(rewrite(code, any_options()).text, code);
  }
}

TEST_F(Rewriter, FindsTheCalleeAndTheShapeOfEveryLaunch) {
  for (int round = 0; round < rounds; ++round) {
    const std::string before =
        look_alike() + one_of({"", "if (a < b) ", "else ", "x, ", "(void)", "c ? f() : ", "return ", "{} "});
    const std::string after = one_of({";", ", g<A<B<C>>>(1);"}) + look_alike();
    const std::string kernel = callee(), shape = text(dimension(), ',', gap(), dimension());
    if (shape.find("n < 5") != std::string::npos && after.starts_with(','))
      continue;  // Only types could tell.
    const std::string code = text(before, kernel, gap(), one_of({"<<<", "<< <"}), gap(), shape, gap(),
                                  one_of({">>>", ">> >"}), gap(), "(a, b<c>(d))", after);
    const std::string wanted =
        text(before, "(::isogrid::cc::Configuration(::isogrid::cc::Site::here(), ",
             "::isogrid::cc::file_has_per_thread_streams, ", shape, "), ", kernel, "(a, b<c>(d)))", after);
    ASSERT_EQ(tokens_of(rewrite(code, {}).text), tokens_of(wanted)) << code;
  }
}

TEST_F(Rewriter, KeepsEveryTokenOnItsLineAndEveryBracketPaired) {
  for (int round = 0; round < rounds / 4; ++round) {
    const std::string code = "# 1 \"d\\303\\251j\\303\\240 vu.cu\"\n" + kernel();
    const std::string result = rewrite(code, any_options()).text;
    const Source source{result};
    std::ptrdiff_t seen = 0;
    for (int at = 0; at < source.size(); ++at) {
      ASSERT_FALSE(is_cuda_specifier(source, at)) << result;
      if (!source[at].starts_with("on_line_")) continue;
      ++seen;
      ASSERT_EQ(source[at], text("on_line_", source.token(at).line)) << result;
      ASSERT_FALSE(source.token(at).system) << result;
    }
    ASSERT_EQ(seen,
              std::ranges::count_if(tokens_of(code), [](auto word) { return word.starts_with("on_line_"); }));
  }
}

TEST_F(Rewriter, FindsTheNameOfAParameterOrWhereItWouldGo) {
  for (int round = 0; round < rounds; ++round) {
    const std::string type = one_of({"", "const "}) +
                             one_of({nested_template(), "unsigned long", "typename T::template U<V>::type",
                                     "struct S", "decltype(a)", "::T volatile"});
    std::string code = text(type, one_of({" @", "* const __restrict__ @", " @[2][3]", " (*@)(int b)",
                                          " (&@)[3]", " C::*@", " (C::*@)(T)", "... @", " @ = T{1}"}));
    const std::size_t place = code.find('@');
    const bool named = below(2) == 0;
    code.replace(place, 1, named ? "name" : "");
    const Source source{code};
    const Span name = find_declarator(source, {0, source.size()}, true).name;
    ASSERT_EQ(name.first, std::ssize(tokens_of(code.substr(0, place)))) << code;
    ASSERT_EQ(name.empty(), !named) << code;
  }
}

TEST_F(Rewriter, RewritesOrRefusesDamagedText) {
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string code = kernel() + look_alike();
    Words words = tokens_of(code);
    for (int harm = 0; harm < 2; ++harm) words[below(words.size())] = words[below(words.size())];
    std::string damaged;
    for (const std::string_view word : words) damaged.append(word).append(" ");
    try {
      rewrite(damaged, any_options());
    } catch (const Refusal& refusal) {
      ++refused;
      ASSERT_NE(std::string_view{refusal.what()}.find(": error: "), std::string_view::npos);
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

TEST(Sides, AgreeUnlessTheirCodeDiffers) {
  EXPECT_TRUE(sides_agree("# 1 \"a\"\nint f();", "# 3 \"a\"\n__device__ int\nf();"));
  EXPECT_FALSE(sides_agree("int n = 1;", "int n = 2;"));
  EXPECT_FALSE(sides_agree("struct S;", "#pragma pack(1)\nstruct S;"));
}

}  // namespace
}  // namespace isogrid::cc
