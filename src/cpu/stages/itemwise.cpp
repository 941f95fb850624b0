// Stages that are made anew for an item whose parameters or size call for another.
#include "cpu/stages/itemwise.hpp"

#include "isogrid/steps/geometry/resize.hpp"
#include "isogrid/steps/points/only_for.hpp"
#include "isogrid/steps/points/per_item.hpp"

namespace isogrid::detail {

namespace {

class ItemwiseStage : public Stage {
 public:
  ItemwiseStage(const StageSite& site, Recipe usual, RecipeOfItem choose)
      : Stage{{}},
        site_{site},
        choose_{std::move(choose)},
        recipe_{std::move(usual)},
        own_{recipe_->make(site)} {
    format = own_->format;
    overruns = true;
  }

  void read(Index row, Index col, int count, Room room) override { own_->read(row, col, count, room); }
  bool stream(Index row, Index col, int count, Planes to) override {
    return own_->stream(row, col, count, to);
  }

 private:
  void start(Index item) override {
    const Extents<2> input = extents_of_input(item);
    if (Recipe next = choose_(item, input[0], input[1]); next != recipe_) {
      own_.reset();
      recipe_ = std::move(next);
      own_ = in_layout(recipe_->make(site_), format.packed ? Layout::packed : Layout::planar, site_.set);
    }
    follow(*own_, item);
  }

  Extents<2> extents_of_input(Index item) {
    if (const auto known = site_.before().node().shape.extents_of_item(item)) return *known;
    if (!input_) input_ = site_.before().stage_preferring(Layout::any, {});
    input_->open(item);
    return {input_->rows, input_->cols};
  }

  StageSite site_;
  RecipeOfItem choose_;
  StagePtr input_;  ///< Is only asked for sizes.
  Recipe recipe_;
  StagePtr own_;
};

template <class Targets>
Recipe resize_each(const Targets& targets, StageOfSize stage) {
  return recipe_from([&targets, stage](const StageSite& site) {
    const Shape& shape = site.node().shape;
    const Recipe usual = stage(shape.largest().value_or(Size{1, 1}));
    return itemwise(
        site, usual,
        [&targets, stage, usual, is_uniform = shape.uniform()](Index item, Index rows, Index cols) {
          return is_uniform ? usual : stage(targets.of(item, rows, cols).size);
        });
  });
}

}  // namespace

StagePtr itemwise(const StageSite& site, Recipe usual, RecipeOfItem choose) {
  return std::make_unique<ItemwiseStage>(site, std::move(usual), std::move(choose));
}

Recipe resize_stage(const TargetsByAspect& targets, StageOfSize stage) { return resize_each(targets, stage); }
Recipe resize_stage(const ListedTargets& targets, StageOfSize stage) { return resize_each(targets, stage); }

Recipe itemwise_stage(std::function<Recipe(Index item)> choose) {
  return recipe_from([choose = std::move(choose)](const StageSite& site) {
    return itemwise(site, choose(0), [&choose](Index item, Index, Index) { return choose(item); });
  });
}

Recipe skipping_stage(const BoundFlags& flags, Recipe applied, Recipe bypass) {
  if (!bypass)
    bypass =
        recipe_from([](const StageSite& site) { return site.before().stage_preferring(site.wanted, {}); });
  return recipe_from([flags, applied = std::move(applied), bypass = std::move(bypass)](StageSite site) {
    site.leeway = {};  // The two would not take the same of it.
    return itemwise(site, applied, [&](Index item, Index, Index) { return flags[item] ? applied : bypass; });
  });
}

}  // namespace isogrid::detail
