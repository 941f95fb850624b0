// Stages around the loops that are compiled for a chain's point operations.
#include <numeric>

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

/// The input of the loop that ends at this site.
StagePtr input_of(Site site, const PointLoop& loop) {
  while (!site.before().node().ends_loop) --site.step;
  return site.before().stage(loop.by_channel && !loop.blends ? site.either() : Layout::planar);
}

class PointStage : public Stage {
 public:
  PointStage(const Site& site, const PointLoop& loop)
      : Stage{site.format()}, loop_{loop}, set_{site.set}, input_{input_of(site, loop)} {
    format.packed = loop.by_channel && input_->format.packed;
  }

  void read(Index row, Index col, int count, Room room) override {
    LoopCall call = call_for(row, col, count, room);
    for (int left = calls(); left > 0; --left, next_plane(call)) loop_.loop(set_, call);
  }

  bool stream(Index row, Index col, int count, Planes to) override {
    if (loop_.streaming_loop == nullptr) return false;
    LoopCall call = call_for(row, col, count, to);
    for (int left = calls(); left > 0; --left, next_plane(call))
      if (!loop_.streaming_loop(set_, call)) return false;
    return true;
  }

 private:
  void start(Index item) override {
    item_ = item;
    follow(*input_, item);
  }

  int calls() const { return loop_.by_channel ? format.planes() : 1; }

  static void next_plane(LoopCall& call) {
    ++call.input;
    ++call.output;
    if (call.lower != nullptr) ++call.lower;
  }

  LoopCall call_for(Index row, Index col, int count, Planes output) {
    const int values = count * format.channels_in_plane();
    if (!loop_.blends)
      return {loop_.parameters.get(), item_, row, col, values, strip_.read(*input_, row, col, count), output};
    const RowPair pair = static_cast<BlendingStage&>(*input_).rows_to_blend(row, col, count);
    return {loop_.parameters.get(), item_, row, col, values, pair.upper, output, pair.lower, pair.weight};
  }

  friend class TableStage;

  const PointLoop& loop_;
  InstructionSet set_;
  Index item_ = 0;
  StagePtr input_;
  Strip strip_{input_->format};
};

/// Runs a loop once for every byte, and then looks its results up.
class TableStage : public PointStage {
 public:
  TableStage(const Site& site, const PointLoop& loop) : PointStage{site, loop} {
    constexpr int entries = 256;
    std::uint8_t bytes[entries];
    std::iota(bytes, bytes + entries, 0);
    const std::vector<std::byte*> input(input_->format.planes(), reinterpret_cast<std::byte*>(bytes));
    LoopCall call{loop.parameters.get(), 0, 0, 0, entries, input.data(), tables_.room(entries)};
    for (int left = calls(); left > 0; --left, next_plane(call)) loop.loop(set_, call);
  }

  void read(Index row, Index col, int count, Room room) override {
    const Planes input = strip_.read(*input_, row, col, count);
    const int last = input_->format.planes() - 1;
    for (int plane = 0; plane < format.planes(); ++plane)
      pick_values(tables_.planes()[plane], reinterpret_cast<const std::uint8_t*>(input[min(plane, last)]),
                  count * format.channels_in_plane(), format.channel_bytes(), room[plane]);
  }

 private:
  Strip tables_{format};
};

/// It has no room of its own, and points to that of its inputs.
class JoinStage : public Stage {
 public:
  explicit JoinStage(const Site& site) : Stage{{{.channels = 0}}} {
    add(site.before());
    for (const Nodes& other : site.node().inputs) add({&other, other.size() - 1, site.set});
  }

  void read(Index row, Index col, int count, Room room) override {
    for (Input& input : inputs_)
      room = std::copy_n(input.strip.read(*input.stage, row, col, count), input.stage->format.planes(), room);
  }

 private:
  struct Input {
    StagePtr stage;
    Strip strip{stage->format};
  };

  void add(const Site& site) {
    inputs_.push_back({site.stage(Layout::planar)});
    format.type.channels += inputs_.back().stage->format.planes();
  }

  void start(Index item) override {
    for (const Input& input : inputs_) follow(*input.stage, item);
  }

  std::vector<Input> inputs_;
};

}  // namespace

Recipe point_stage(PointLoop loop) {
  return std::make_shared<StageRecipe>(StageRecipe{[loop = std::move(loop)](const Site& site) -> StagePtr {
    if (site.node().tabulated) return std::make_unique<TableStage>(site, loop);
    return std::make_unique<PointStage>(site, loop);
  }});
}

Recipe join_stage() { return recipe_for<JoinStage>(); }

}  // namespace isogrid::detail
