// The planner and the CPU's stages take a list of steps that is put together at run time. That allows far
// more chains than could be compiled.
#include <variant>

#include "chain/step_kinds.hpp"

namespace isogrid::test {
namespace {

/// A chain of no type, with the values that it should give.
class RunTimeChain {
 public:
  RunTimeChain(std::vector<Bgr> pixels, Extents<3> extents) : values_{pixels}, extents_{extents} {
    adopt(read(View{keep(std::move(pixels)).data(), extents}), 0);
  }

  /// The step is bound behind a source of the right type and shape, whose node is then left out.
  template <int Kind>
  void add(Scene& scene) {
    values_ = std::visit(
        [&](const auto& values) {
          const auto source = read(View{values.data(), extents_});
          const auto chain = source | draw_step<Kind>(scene, size_of(source));
          adopt(chain, 1);
          extents_ = extents_of<3>(chain);
          return Values{by_definition(chain)};
        },
        values_);
  }

  ::testing::AssertionResult is_right_on(const Cpu& exec) const {
    return std::visit(
        [&]<class Value>(const std::vector<Value>& expected) {
          std::vector<Value> values(expected.size());
          const detail::Writing<Value, 3> sink{View{values.data(), extents_}};
          detail::CpuProgram program{nodes_, {}};
          program.sink = detail::Write<Value, 3>::cpu_sink(
              sink, detail::OpenLoop<detail::PlaneReader<Value>>{program.nodes, nodes_.size()});
          detail::transform_on_cpu(exec, program, false);
          return same_bits(values, expected) << '\n' << detail::describe_plans(nodes_);
        },
        values_);
  }

 private:
  using Values = std::variant<std::vector<Bgr>, std::vector<Float3>>;

  template <class Owner>
  Owner& keep(Owner owner) {
    const auto kept = std::make_shared<Owner>(std::move(owner));
    owners_.push_back(kept);
    return *kept;
  }

  template <class Chain>
  void adopt(const Chain& chain, int first) {
    const Cpu host;
    detail::Binding binding{host, "test"};
    const auto& bound = keep(detail::bind_chain(chain.steps(), binding));
    detail::Nodes nodes = detail::nodes_of(bound.steps);
    detail::add_stages(bound, nodes).close();
    nodes_.insert(nodes_.end(), nodes.begin() + first, nodes.end());
  }

  Values values_;
  Extents<3> extents_;
  detail::Nodes nodes_;
  std::vector<std::shared_ptr<void>> owners_;
};

template <class Exec>
class RunTimeSteps : public ::testing::Test {};

TYPED_TEST_SUITE(RunTimeSteps, ::testing::Types<Cpu>, ExecutorName);

TYPED_TEST(RunTimeSteps, GiveTheBitsOfTheirDefinitionsUnderEveryPlan) {
  const auto adders = []<int... Kind>(std::integer_sequence<int, Kind...>) {
    return std::array{&RunTimeChain::add<Kind>...};
  }(std::make_integer_sequence<int, step_kinds>{});
  const Cpu exec;
  static unsigned seed = 0;
  for (int round = 0; round < 120; ++round) {
    const ForcedPlan plan{++seed};
    Scene scene{exec, seed};
    const Size size = scene.size();
    const Extents<3> extents{scene.up_to(2), size.height, size.width};
    RunTimeChain chain{noise<Bgr>(extents.count(), seed), extents};
    for (int steps = 1 + scene.up_to(4); steps > 0; --steps)
      (chain.*adders[scene.up_to(step_kinds) - 1])(scene);
    ASSERT_TRUE(chain.is_right_on(exec)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace isogrid::test
