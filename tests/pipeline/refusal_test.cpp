#include "pipeline/pipelines.hpp"

namespace isogrid::test {
namespace {

class PipelineRefusals : public ::testing::Test {
 protected:
  Cpu cpu;
  Images<Rgb> frames{cpu, {2, 8, 10}};
  Buffer<float, 3> floats{cpu, {2, 8, 10}};
};

TEST_F(PipelineRefusals, AWrongTypeNamesTheStepWhatItTakesAndWhatItGot) {
  const Pipeline pipeline = gray | multiply(0.5f) | swap_rb;
  EXPECT_TRUE(refuses<TypeError>([&] { read(frames.view()) | flip_up_down | pipeline; },
                                 {"step 4 (swap_rb)", "takes 3 or 4 channels", "gets 1 channel of float32"}));
  EXPECT_TRUE(refuses<TypeError>([&] { read(floats.view()) | Pipeline{lookup(std::vector{1, 2})}; },
                                 {"step 1 (lookup)", "takes integers", "float32"}));
  EXPECT_TRUE(
      refuses<TypeError>([&] { transform(cpu, read(frames.view()) | Pipeline{}, write(floats.view())); },
                         {"step 1 (write)", "3 channels of uint8"}));
  EXPECT_TRUE(refuses<TypeError>([&] { (read(frames.view()) | Pipeline{}).as<float>(); },
                                 {"1 channel of float32", "3 channels of uint8"}));
}

TEST_F(PipelineRefusals, AWrongShapeLeavesTheChainAsItWas) {
  PipelineChain chain = read(frames.view()) | Pipeline{gray};
  const Pipeline three_boxes = transpose | crop(std::vector<Rect>(3, {0, 0, 2, 2}));
  EXPECT_TRUE(refuses<ShapeError>([&] { chain |= three_boxes; },
                                  {"step 3 gets 2 x 10 x 8", "3 boxes for a batch of 2"}));
  EXPECT_EQ(extents_of<3>(chain), (Extents{2, 8, 10}));
}

TEST_F(PipelineRefusals, MemoryIsCheckedAsForAnyChain) {
  EXPECT_TRUE(refuses<SpaceError>(
      [&] { transform(cpu, read(floats.view()) | Pipeline{flip_up_down}, write(floats.view())); },
      {"overlaps"}));
  EXPECT_TRUE(refuses<SpaceError>(
      [&] { transform(Emulator{}, read(frames.view()) | Pipeline{gray}, write(floats.view())); }, {"host"}));
}

TEST_F(PipelineRefusals, BadNamesAndArguments) {
  EXPECT_TRUE(refuses<ValueError>([] { step("blur"); }, {"'blur'", "gaussian"}));
  EXPECT_TRUE(refuses<TypeError>([] { step("gaussian", {{"size", 3}}); }, {"'size'", "side, sigma, border"}));
  EXPECT_TRUE(refuses<TypeError>([] { step("gaussian"); }, {"gaussian: side has to be given"}));
  EXPECT_TRUE(refuses<ValueError>([] { step("gaussian", {{"side", 4}}); }, {"side of 4", "odd"}));
  EXPECT_TRUE(refuses<ValueError>([] { step("resize", {{"width", 2.5}, {"height", 2}}); }, {"width", "2.5"}));
  EXPECT_TRUE(refuses<ValueError>([] { step("pad", {{"border", "mirror"}}); }, {"'mirror'", "reflect_101"}));
  EXPECT_TRUE(refuses<ValueError>([] { step("map", {{"function", "v -> v +* 2"}}); }, {"column 9"}));
  EXPECT_TRUE(refuses<ValueError>([] { step("map", {{"function", "v -> " + std::string(100'000, '(')}}); },
                                  {"nest"}));
}

TEST_F(PipelineRefusals, TooManySteps) {
  Pipeline pipeline;
  for (int i = 0; i < 50; ++i) pipeline |= gaussian<3>;
  EXPECT_TRUE(refuses<ValueError>([&] { read(frames.view()) | pipeline; }, {"100 steps"}));
}

TEST_F(PipelineRefusals, YourOwnOperationBeforeAPipelineRunsOnlyOnCpu) {
  const auto red = [](Rgb pixel) { return pixel[0]; };
  EXPECT_TRUE(
      gives_the_same(cpu, read(frames.view()) | red | Pipeline{add(1)}, read(frames.view()) | red | add(1)));
  const Emulator emulator;
  const Images<Rgb> there{emulator, {2, 8, 10}};
  Buffer<float, 3> out{emulator, {2, 8, 10}};
  EXPECT_TRUE(refuses<TypeError>(
      [&] { transform(emulator, read(there.view()) | red | Pipeline{}, write(out.view())); },
      {"step 1", "your own code"}));
}

}  // namespace
}  // namespace isogrid::test
