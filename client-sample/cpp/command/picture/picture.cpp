#include "command/picture/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "baize/wire/text.hpp"
#include "command/failure.hpp"
#include "command/output/records.hpp"
#include "command/output/text.hpp"
#include "command/picture/chip_art.hpp"
#include "command/picture/frame.hpp"
#include "command/picture/labels.hpp"
#include "command/picture/svg.hpp"
#include "command/picture/zone_art.hpp"

namespace baize::command {
namespace {

// In pixels.
constexpr double kCaptionFontSize = 14;
constexpr double kCaptionLine = 22;

constexpr std::string_view kDocument = R"svg(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">
<title>{title}</title>
<defs>
<radialGradient id="felt" r=".75">
<stop offset="0" stop-color="#17804b"/>
<stop offset="1" stop-color="#0a4a2b"/>
</radialGradient>
{definitions}</defs>
<rect width="{width}" height="{height}" rx="30" fill="#35200f"/>
<rect {felt} rx="18" fill="url(#felt)" stroke="#b8934a" stroke-width="2"/>
<g fill="#fff" fill-opacity=".06" stroke="#f3dc9b" stroke-width="2">
{zones}</g>
<g text-anchor="middle" font-family="Georgia, 'Times New Roman', serif" font-weight="bold" fill="#f8ecc6">
{prints}</g>
<g text-anchor="middle" font-weight="bold" fill="#24242a">
{chips}</g>
<g fill="none" stroke="#f3dc9b" stroke-opacity=".55">
{outlines}</g>
<g text-anchor="middle">
{labels}</g>
<g fill="#f3e6c4">
{caption}</g>
</svg>
)svg";

std::vector<Box> contents_of(const v1::Summary& summary,
                             const std::vector<const v1::Chip*>& chips) {
  std::vector<Box> contents;
  contents.reserve(chips.size() + summary.zones().size());
  for (const v1::Chip* chip : chips) contents.push_back(bounds_of(*chip));
  for (const v1::Zone& zone : summary.zones()) {
    if (const auto bounds = bounds_of(zone.shape())) contents.push_back(*bounds);
  }
  return contents;
}

// Bounds far wider than all that lies within them would shrink it to specks.
std::optional<Box> bounds_to_draw(const v1::Shape& shape, const std::vector<Box>& contents) {
  constexpr double kMaxShrinking = 4;
  const std::optional<Box> bounds = bounds_of(shape);
  if (!bounds || contents.empty()) return bounds;
  const Box all = union_of(contents);
  const bool fits =
      std::max(bounds->width, bounds->height) <= kMaxShrinking * std::max(all.width, all.height);
  return fits ? bounds : std::nullopt;
}

// A table that has only ever been in its first round is not played in rounds.
std::vector<std::string> game_entries(const v1::Summary& summary, bool bounds_drawn) {
  std::vector<std::string> entries;
  const v1::Round& round = summary.round();
  if (round.number() > 1 || round.sealed()) entries.push_back(describe_round(round));
  if (round.has_result()) entries.push_back("Result: " + quote(round.result()));
  if (summary.settings().has_bounds() && !bounds_drawn) {
    entries.push_back("Bounds: " + describe_shape(summary.settings().bounds()));
  }
  if (const std::string rules = describe_rules(summary.settings()); !rules.empty()) {
    entries.push_back("House rules: " + rules);
  }
  return entries;
}

// Writes the entries in columns under the felt, and moves `baseline` down to their last line.
std::string draw_entries(const std::vector<std::string>& entries, const Box& felt,
                         double& baseline) {
  const double room = felt.width - 2 * kRailWidth;
  double widest = 1;
  for (const std::string& entry : entries) {
    widest = std::max(widest, text_width(entry, kCaptionFontSize));
  }
  const auto columns = std::max<std::size_t>(1, static_cast<std::size_t>(room / widest));
  std::string svg;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (index % columns == 0) baseline += kCaptionLine;
    const double share = static_cast<double>(index % columns) / static_cast<double>(columns);
    svg += draw_text(
        felt.left + kRailWidth + room * share, baseline,
        kCaptionFontSize * std::min(1.0, room / text_width(entries[index], kCaptionFontSize)), "",
        entries[index]);
    svg += '\n';
  }
  return svg;
}

}  // namespace

std::string draw_table(std::string_view name, const v1::Summary& summary,
                       const std::vector<const v1::Chip*>& chips) {
  std::vector<Box> contents = contents_of(summary, chips);
  const v1::Shape& bounds = summary.settings().bounds();
  const std::optional<Box> fence = bounds_to_draw(bounds, contents);
  if (fence) contents.push_back(*fence);
  const Frame frame(contents);
  const Box& felt = frame.felt();

  std::string drawn_chips;
  for (const v1::Chip* chip : chips) {
    drawn_chips += draw_chip(*chip, frame.to_pixels(bounds_of(*chip)));
  }

  const ZoneArt zones = draw_zones(summary, frame);
  const std::string outlines = (fence ? draw_bounds(bounds, frame) : "") + zones.outlines;

  const std::string title = wire::printable(name) + ": " + describe_counts(summary.counts());
  double baseline = felt.bottom() + 4;
  std::string caption = draw_entries({title}, felt, baseline);
  caption += draw_entries(game_entries(summary, fence.has_value()), felt, baseline);
  caption += draw_entries(zones.unlabelled, felt, baseline);

  using fmt::arg;
  return fmt::format(fmt::runtime(kDocument), arg("width", felt.right() + kRailWidth),
                     arg("height", baseline + kRailWidth), arg("title", xml_escape(title)),
                     arg("definitions", chip_definitions()), arg("felt", attributes(felt)),
                     arg("zones", zones.areas), arg("prints", zones.prints),
                     arg("chips", drawn_chips), arg("outlines", outlines),
                     arg("labels", zones.plates), arg("caption", caption));
}

}  // namespace baize::command
