// NVRTC has no standard library. It has to compile every definition, and the kernels that are made of them.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include <filesystem>
#include <string>

namespace {

::testing::AssertionResult compiles(const std::string& source) {
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, source.c_str(), "test.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    return ::testing::AssertionFailure() << "NVRTC made no program";
  const char* const options[] = {"-std=c++20", "-default-device", "-arch=compute_90",
                                 "-I" SOURCE_DIR "/include", "-I" SOURCE_DIR "/tests"};
  const nvrtcResult result = nvrtcCompileProgram(program, std::size(options), options);
  std::size_t length = 0;
  nvrtcGetProgramLogSize(program, &length);
  std::string log(length, '\0');
  nvrtcGetProgramLog(program, log.data());
  nvrtcDestroyProgram(&program);
  return result == NVRTC_SUCCESS ? ::testing::AssertionSuccess()
                                 : ::testing::AssertionFailure() << log.c_str();
}

TEST(Nvrtc, CompilesEveryDefinitionAndOperation) {
  std::string source;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{SOURCE_DIR "/include/isogrid"}) {
    const std::filesystem::path& header = entry.path();
    if (header.string().ends_with("_definition.hpp") ||
        (entry.is_regular_file() && header.parent_path().filename() == "ops"))
      source += "#include \"" + header.string() + "\"\n";
  }
  ASSERT_NE(source, "");
  EXPECT_TRUE(compiles(source));
}

TEST(Nvrtc, CompilesKernels) { EXPECT_TRUE(compiles("#include \"nvrtc/kernels.cuh\"")); }

TEST(Nvrtc, RefusesAHostHeader) { EXPECT_FALSE(compiles("#include \"isogrid/chain/chain.hpp\"")); }

}  // namespace
