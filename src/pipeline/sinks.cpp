#include "pipeline/sinks.hpp"

#include "core/text.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/pipeline_steps.hpp"
#include "pipeline/sources.hpp"

namespace isogrid::detail {

namespace {

template <class Bind>
SinkPtr sink_from(Bind bind) {
  return std::make_shared<const PipelineSink>(PipelineSink{std::move(bind)});
}

/// `channels` is 0 for a sink that takes any number of them.
void require_pixels(const SinkInput& input, std::string_view name, Index channels, DType stored) {
  if (stored == DType::uint64 || dtype_of(input.type) == DType::uint64)
    throw TypeError{
        text("step ", input.number, " (", name, "): a Pipeline has no pixels of uint64; use int64")};
  if (input.type.masked || (channels > 0 && channels != input.type.channels))
    throw TypeError{
        text("step ", input.number, " (", name, ") takes ",
             input.type.masked ? "values with no mask" : text("the ", channels, " channels of its view"),
             ", but gets ", pixel_text(input.type))};
}

/// For a template of an element and a rank, whose one member is such a View.
DeviceValue writing(std::string_view name, const PixelType& element, const Region& view, int least_rank) {
  const int rank = max(view.rank, least_rank);
  return struct_of(instance(name, {spelling_of(element), std::to_string(rank)}), {view_of(view, rank)});
}

CheckedSink bind_planar(const Array& planes, Binding& binding, const SinkInput& input) {
  require_pixels(input, "planar", 0, planes.type);
  const Region& view = binding.keep<Region>(planes.region(0));
  input.shape.require_fit(view.shape(), input.type.channels, "planar");
  binding.writes(view);
  return {[&view, type = planes.type](OpenNodes& nodes) {
            nodes.convert_to(type);
            nodes.close();
            const auto find = [](const Region& of, Index item, MemoryRows* rows) {
              find_planes(of, item, rows);
            };
            return memory_sink({view, find}, /*packed=*/false);
          },
          [&view, element = pixel_of(planes.type)] {
            return GridSink{writing("WritingPlanar", element, view, 4), {.element_bytes = element.bytes}};
          }};
}

CheckedSink fork_of(const CheckedSink& first, const CheckedSink& second, Binding& binding) {
  return {[=, &binding](OpenNodes& trunk) {
            const auto branch = [&](const CheckedSink& sink) {
              OpenNodes nodes{branch_from(trunk.close()), binding};
              CpuSink end = sink.on_cpu(nodes);
              return CpuProgram{std::move(nodes.close()), std::move(end)};
            };
            return fork_sink(branch(first), branch(second));
          },
          [=] {
            const GridSink one = first.on_grid(), other = second.on_grid();
            return GridSink{instance_of("Forking", {one.definition, other.definition}),
                            {.rows_at_once = max(one.ending.rows_at_once, other.ending.rows_at_once),
                             .element_bytes = one.ending.element_bytes}};
          }};
}

/// The planes of `write_nv12`, with the encoding that their outputs refer to.
struct Nv12Planes {
  Region luma, chroma;
  RgbToYuv to_yuv;
};

}  // namespace

SinkPtr packed_sink(Array pixels, std::string_view name) {
  return sink_from([pixels = std::move(pixels), name](Binding& binding, const SinkInput& input) {
    require_pixels(input, name, pixels.extents[pixels.rank - 1], pixels.type);
    const Region& view = binding.keep<Region>(pixels.region(1));
    input.shape.require_fit(view.shape(), 0, name);
    binding.writes(view);
    return CheckedSink{[&view, type = pixels.type](OpenNodes& nodes) {
                         nodes.convert_to(type);
                         nodes.close();
                         const auto find = [](const Region& of, Index item, MemoryRows* rows) {
                           *rows = rows_of(of, 2, item);
                         };
                         return memory_sink({view, find}, /*packed=*/true);
                       },
                       [&view, element = with_dtype_of(input.type, pixels.type)] {
                         return GridSink{writing("Writing", element, view, 3),
                                         {.element_bytes = element.bytes}};
                       }};
  });
}

SinkPtr planar_sink(Array planes) {
  return sink_from([planes = std::move(planes)](Binding& binding, const SinkInput& input) {
    return bind_planar(planes, binding, input);
  });
}

SinkPtr planes_sink(std::vector<Array> planes) {
  return sink_from([planes = std::move(planes)](Binding& binding, const SinkInput& input) {
    const DType type = planes[0].type;
    require_pixels(input, "write_planes", std::ssize(planes), type);
    auto& views = binding.keep<std::vector<Region>>();
    for (const Array& plane : planes) {
      input.shape.require_fit(views.emplace_back(plane.region(0)).shape(), 0, "write_planes");
      binding.writes(views.back());
    }
    return CheckedSink{[&views, type](OpenNodes& nodes) {
                         nodes.convert_to(type);
                         nodes.close();
                         const auto find = [](const std::vector<Region>& of, Index item, MemoryRows* rows) {
                           for (const Region& view : of) *rows++ = rows_of(view, 2, item);
                         };
                         return memory_sink({views, find}, /*packed=*/false);
                       },
                       [&views, element = pixel_of(type)] {
                         std::vector<DeviceValue> members;
                         members.reserve(views.size());
                         for (const Region& view : views) members.push_back(view_of(view, view.rank));
                         const std::string name =
                             instance("WritingPlanes", {spelling_of(element), std::to_string(views[0].rank),
                                                        std::to_string(views.size())});
                         return GridSink{struct_of(name, members), {.element_bytes = element.bytes}};
                       }};
  });
}

SinkPtr nv12_planes_sink(Array luma, Array chroma, const RgbToYuv& to_yuv) {
  return sink_from([luma = std::move(luma), chroma = std::move(chroma), to_yuv](Binding& binding,
                                                                                const SinkInput& input) {
    require_pixels(input, "write_nv12", 3, DType::uint8);
    const auto& planes = binding.keep<Nv12Planes>(Nv12Planes{luma.region(1), chroma.region(1), to_yuv});
    input.shape.require_fit(planes.luma.shape(), 0, "write_nv12");
    binding.writes(planes.luma);
    binding.writes(planes.chroma);
    return CheckedSink{[&planes](OpenNodes& nodes) {
                         if (dtype_of(nodes.type()) != DType::uint8) nodes.convert_to(DType::float32);
                         nodes.close();
                         return nv12_sink({planes, [](const Nv12Planes& of, Index item) {
                                             const MemoryRows y = rows_of(of.luma, 2, item),
                                                              uv = rows_of(of.chroma, 2, item);
                                             return Nv12Output{{{y.first, y.pitch}},
                                                               {{uv.first, uv.pitch}},
                                                               of.to_yuv,
                                                               of.luma.extents[of.luma.rank - 2]};
                                           }});
                       },
                       [&planes] {
                         const int rank = max(planes.luma.rank, 3);
                         return GridSink{struct_of(instance("WritingNv12", {std::to_string(rank)}),
                                                   {view_of(planes.luma, rank), view_of(planes.chroma, rank),
                                                    device_value(planes.to_yuv)}),
                                         InSink<WritingNv12<3>>::ending};
                       }};
  });
}

SinkPtr forked_sink(SinkPtr first, SinkPtr second) {
  return sink_from(
      [first = std::move(first), second = std::move(second)](Binding& binding, const SinkInput& input) {
        const CheckedSink one = first->bind(binding, input);
        return fork_of(one, second->bind(binding, input), binding);
      });
}

SinkPtr sink_through(const Pipeline& operation, SinkPtr next) {
  return sink_from([operation, next = std::move(next)](Binding& binding, const SinkInput& input) {
    const ResolvedStep& step = *operation.steps().resolved(input.type, input.number).at(0).step;
    const CheckedSink rest = next->bind(binding, {step.declared.gives, input.shape, input.number});
    return CheckedSink{[&step, rest](OpenNodes& nodes) {
                         nodes.add_point_step(step);
                         return rest.on_cpu(nodes);
                       },
                       [&step, &binding, shape = input.shape, rest] {
                         GridSink sink = rest.on_grid();
                         const DeviceValue applying = step.definition(binding, shape);
                         sink.definition = struct_of(
                             instance("Passing", {applying.type + "::Operation", sink.definition.type}),
                             {applying, sink.definition});
                         return sink;
                       }};
  });
}

SinkPtr ring_sink(Array ring, Index* written) {
  return sink_from([ring = std::move(ring), written](Binding& binding, const SinkInput& input) {
    const Index length = ring.extents[0] / 2;
    const auto slot = [&](Index place) {
      Array frame = ring;
      frame.data += place * ring.strides[0];
      frame.extents[0] = 1;
      return bind_planar(frame, binding, input);
    };
    const CheckedSink first = slot(*written % length), second = slot(*written % length + length);
    binding.require_no_capture("a FrameRing moves on to another slot for each frame");
    binding.count_on_success(*written);
    return fork_of(first, second, binding);
  });
}

}  // namespace isogrid::detail
