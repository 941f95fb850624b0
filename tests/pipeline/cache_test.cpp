#include <unistd.h>

#include <fstream>
#include <thread>

#include "jit/compiler.hpp"
#include "jit/disk_cache.hpp"
#include "jit/launch.hpp"
#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

namespace fs = std::filesystem;
using detail::DiskCache;

ISOGRID_PIPELINE_SUITE(PipelineKernels);

TYPED_TEST(PipelineKernels, NewValuesAndSizesCompileNothing) {
  const auto run = [&](int side, float number) {
    const Images<Rgb> frames{this->exec(), {side / 10, side, side + 3}};
    EXPECT_TRUE(equals_compiled(this->exec(), frames,
                                resize({.width = side / 2, .height = 9}) | pad({.left = side}, number) |
                                    multiply(number) | threshold(side)));
    return detail::launched_sources().size();
  };
  const std::size_t before = detail::launched_sources().size(), first = run(20, 0.5f);
  EXPECT_EQ(first - before, this->exec().name() == "cpu" ? 0 : 1);
  EXPECT_EQ(run(45, -3), first);
}

#ifdef WITH_NVRTC
/// With no GPU, this is as far as its kernels can be followed.
TYPED_TEST(PipelineKernels, WhatTheEmulatorRunsCompilesForAGpu) {
  if (this->exec().name() != "emulator") return;
  const Images<Rgb> frames{this->exec(), {2, 30, 40}};
  const PipelineChain chain =
      read(frames.view()) | step("map", {{"function", "v -> int64(v) * 3"}}) | gaussian<5> | gray;
  EXPECT_GT(reduce(this->exec(), chain.as<float>(), variance).get(), 0);
  const std::vector<std::string> sources = detail::launched_sources();
  ASSERT_GE(sources.size(), 2);
  for (const std::string& source : sources)
    EXPECT_TRUE(code_for(detail::nvrtc_compiler(90, 13), source).starts_with("\177ELF"));
  EXPECT_TRUE(code_for(detail::nvrtc_compiler(75, 13), "#include \"cuda/fill.cu\"\n").starts_with("\177ELF"));
}
#endif

class KernelCache : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  std::vector<fs::path> files() const { return {fs::directory_iterator{folder}, {}}; }

  fs::path folder = fs::temp_directory_path() / ("kernel cache " + std::to_string(getpid()));
  DiskCache cache{folder, 10'000};
};

TEST_F(KernelCache, GivesBackWhatWasKeptUnderTheSameKey) {
  const std::string code{"a\0\nb", 4};
  cache.keep("key\nof two lines", code);
  EXPECT_EQ(cache.find("key\nof two lines"), code);
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(KernelCache, AFileThatIsCutOffOrChangedIsNotFoundAndIsReplaced) {
  cache.keep("key", "some code");
  const fs::path file = files().at(0);
  const std::string whole = detail::content_of(file);
  for (std::size_t length = 0; length < whole.size(); ++length)
    for (const std::string& content : {whole.substr(0, length), std::string{whole}.replace(length, 1, "?")}) {
      std::ofstream{file} << content;
      EXPECT_EQ(cache.find("key"), std::nullopt) << content;
    }
  cache.keep("key", "some code");
  EXPECT_EQ(cache.find("key"), "some code");
}

TEST_F(KernelCache, DropsWhatWasUsedLongestAgoAndNoOtherFile) {
  cache.keep("first", std::string(4000, 'x'));
  cache.keep("second", std::string(4000, 'x'));
  std::ofstream{folder / "notes"} << std::string(20'000, 'x');
  for (const fs::path& file : files())
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours{1});
  cache.find("first");
  cache.keep("third", std::string(4000, 'x'));
  EXPECT_TRUE(cache.find("first") && cache.find("third"));
  EXPECT_FALSE(cache.find("second"));
  EXPECT_TRUE(fs::exists(folder / "notes"));
}

TEST_F(KernelCache, AFolderThatCannotBeMadeKeepsNothing) {
  std::ofstream{folder} << "a file";
  const DiskCache blocked{folder / "below", 10'000};
  blocked.keep("key", "code");
  EXPECT_EQ(blocked.find("key"), std::nullopt);
}

TEST_F(KernelCache, WritersAndReadersSeeOnlyWholeFiles) {
  cache.keep("key", std::string(3000, 'a'));
  const auto work = [&](char letter) {
    for (int i = 0; i < 200; ++i) {
      cache.keep("key", std::string(3000, letter));
      const std::string found = cache.find("key").value_or("");
      ASSERT_EQ(found, std::string(3000, found[0]));
    }
  };
  const std::jthread other{work, 'b'};
  work('c');
}

TEST_F(KernelCache, TheKeyHasTheCompilerAndTheSource) {
  const char* const usual = std::getenv("ISOGRID_CACHE_DIR");
  const std::string before = usual != nullptr ? usual : "";
  setenv("ISOGRID_CACHE_DIR", folder.c_str(), 1);
  int calls = 0;
  const auto compile = [&](const std::string& source) { return source + std::to_string(++calls); };
  EXPECT_EQ(detail::code_for({"old", compile}, "a"), "a1");
  EXPECT_EQ(detail::code_for({"new", compile}, "a"), "a2");
  EXPECT_EQ(detail::code_for({"old", compile}, "b"), "b3");
  EXPECT_EQ(detail::code_for({"old", compile}, "a"), "a1");
  setenv("ISOGRID_CACHE_DIR", before.c_str(), 1);
}

}  // namespace
}  // namespace isogrid::test
