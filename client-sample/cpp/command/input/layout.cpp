#include "command/input/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <limits>
#include <vector>

#include "command/failure.hpp"
#include "command/input/encoding.hpp"
#include "command/input/json_reader.hpp"
#include "command/input/json_tree.hpp"

namespace baize::command {
namespace {

// Many times what the most zones of a table take, however they are indented.
constexpr std::size_t kMaxMebibytes = 4;

bool starts_with_list(const JsonValue& value) {
  return value.kind == JsonValue::Kind::kList && !value.members.empty() &&
         value.members.front().kind == JsonValue::Kind::kList;
}

}  // namespace

// Each `field` is the protocol's path for the value, from within the body of the request.
class Layout::Reader : private JsonReader {
 public:
  explicit Reader(Layout& layout) : JsonReader(layout.text_), layout_(layout) {}

  void read(const JsonValue& root) {
    check_keys(root, {"zones", "denominations", "bounds", "players", "max", "max_total",
                      "allowances", "record_days", "description"});
    if (const JsonValue* zones = find_member(root, "zones")) {
      note(*zones, "zones");
      for (const JsonValue& zone : list(*zones)) read_zone(zone, layout_.zones_.emplace_back());
    }
    read_settings(root, layout_.settings_);
    if (const JsonValue* description = find_member(root, "description")) text(*description);
  }

 private:
  void read_settings(const JsonValue& root, v1::Settings& settings) {
    note_members(root, "settings");
    if (const JsonValue* denominations = find_member(root, "denominations")) {
      for (const JsonValue& entry : list(*denominations)) {
        read_denomination(entry, *settings.add_denominations());
      }
    }
    if (const JsonValue* bounds = find_member(root, "bounds")) {
      check_keys(*bounds, {"rect", "circle", "polygon"});
      read_shape(*bounds, "settings.bounds", *settings.mutable_bounds());
    }
    if (const JsonValue* players = find_member(root, "players")) {
      read_rights(*players, *settings.mutable_players());
    }
    settings.set_max(limit(root, "max"));
    settings.set_max_total(limit(root, "max_total"));
    if (const JsonValue* allowances = find_member(root, "allowances")) {
      settings.set_allowances(flag(*allowances));
    }
    if (const JsonValue* days = find_member(root, "record_days")) {
      settings.set_record_days(any<std::uint32_t>(*days));
    }
  }

  void read_zone(const JsonValue& value, v1::Zone& zone) {
    check_keys(value, {"name", "rect", "circle", "polygon", "priority", "accepts", "budget",
                       "stack", "min", "max", "max_total", "group"});
    note(value, value.path);
    note_members(value, value.path);
    zone.set_name(text(required(value, "name")));
    read_shape(value, value.path + ".shape", *zone.mutable_shape());
    if (const JsonValue* priority = find_member(value, "priority")) {
      zone.set_priority(any<std::int32_t>(*priority));
    }
    if (const JsonValue* accepts = find_member(value, "accepts")) {
      const std::size_t index = choice(*accepts, {"touch", "center", "inside"});
      zone.set_accepts(static_cast<v1::Contact>(v1::CONTACT_TOUCH + index));
    }
    if (const JsonValue* budget = find_member(value, "budget")) {
      zone.set_budget(any<std::uint32_t>(*budget));
    }
    if (const JsonValue* stack = find_member(value, "stack")) zone.set_stack(flag(*stack));
    zone.set_min(limit(value, "min"));
    zone.set_max(limit(value, "max"));
    zone.set_max_total(limit(value, "max_total"));
    if (const JsonValue* group = find_member(value, "group")) zone.set_group(text(*group));
  }

  void read_denomination(const JsonValue& value, v1::Denomination& denomination) {
    check_keys(value, {"value", "radius"});
    note(value, "settings." + value.path);
    note_members(value, "settings." + value.path);
    denomination.set_value(whole(required(value, "value")));
    denomination.set_radius(number(required(value, "radius")));
  }

  void read_shape(const JsonValue& holder, const std::string& field, v1::Shape& shape) {
    const JsonValue* rect = find_member(holder, "rect");
    const JsonValue* circle = find_member(holder, "circle");
    const JsonValue* polygon = find_member(holder, "polygon");
    if (int{rect != nullptr} + int{circle != nullptr} + int{polygon != nullptr} != 1) {
      fail(holder.offset, holder, R"(needs one of "rect", "circle" and "polygon")");
    }
    if (rect != nullptr) {
      const auto sizes = numbers(*rect, field + ".rect", {"x", "y", "width", "height"});
      shape.mutable_rect()->set_x(sizes[0]);
      shape.mutable_rect()->set_y(sizes[1]);
      shape.mutable_rect()->set_width(sizes[2]);
      shape.mutable_rect()->set_height(sizes[3]);
    } else if (circle != nullptr) {
      const auto sizes = numbers(*circle, field + ".circle", {"x", "y", "radius"});
      shape.mutable_circle()->set_x(sizes[0]);
      shape.mutable_circle()->set_y(sizes[1]);
      shape.mutable_circle()->set_radius(sizes[2]);
    } else {
      read_polygon(*polygon, field + ".polygon", *shape.mutable_polygon());
    }
  }

  void read_polygon(const JsonValue& value, const std::string& field, v1::Polygon& polygon) {
    note(value, field);
    if (starts_with_list(value) && starts_with_list(value.members.front())) {
      for (const JsonValue& ring : value.members) add_ring(ring, field, polygon);
    } else {
      add_ring(value, field, polygon);
    }
  }

  void add_ring(const JsonValue& value, const std::string& polygon_field, v1::Polygon& polygon) {
    const std::string field = fmt::format("{}.rings[{}]", polygon_field, polygon.rings_size());
    note(value, field);
    v1::Ring& ring = *polygon.add_rings();
    for (const JsonValue& entry : list(value)) {
      const auto place =
          numbers(entry, fmt::format("{}.points[{}]", field, ring.points_size()), {"x", "y"});
      v1::Point& point = *ring.add_points();
      point.set_x(place[0]);
      point.set_y(place[1]);
    }
  }

  void read_rights(const JsonValue& value, v1::PlayerRights& rights) const {
    for (const JsonValue& right : list(value)) {
      choice(right, {"place", "throw", "move", "remove", "pick"});
      if (right.text == "place") rights.set_may_place(true);
      if (right.text == "throw") rights.set_may_throw(true);
      if (right.text == "move") rights.set_may_move(true);
      if (right.text == "remove") rights.set_may_remove(true);
      if (right.text == "pick") rights.set_may_pick(true);
    }
  }

  std::vector<double> numbers(const JsonValue& value, const std::string& field,
                              const Names& names) {
    if (value.kind != JsonValue::Kind::kList || value.members.size() != names.size()) {
      refuse(value, fmt::format("[{}]", fmt::join(names, ", ")));
    }
    std::vector<double> result;
    for (const JsonValue& member : value.members) {
      note(member, fmt::format("{}.{}", field, names[result.size()]));
      result.push_back(number(member));
    }
    return result;
  }

  // Any whole number that the type holds.
  template <typename Integer>
  Integer any(const JsonValue& value) const {
    using Limits = std::numeric_limits<Integer>;
    return static_cast<Integer>(integer(value, Limits::min(), Limits::max()));
  }

  // A limit that is left out is 0, which the protocol takes for no limit.
  std::uint64_t limit(const JsonValue& object, std::string_view key) const {
    const JsonValue* member = find_member(object, key);
    return member == nullptr ? 0 : whole(*member);
  }

  void note(const JsonValue& value, const std::string& field) {
    layout_.sources_[field] = {value.offset, value.path};
  }

  void note_members(const JsonValue& object, const std::string& field) {
    for (const JsonValue& member : object.members) note(member, field + '.' + member.key);
  }

  Layout& layout_;
};

Layout::Layout(std::string_view bytes) {
  if (bytes.size() > kMaxMebibytes << 20U) {
    throw Failure(fmt::format("the limit is {} MiB for a layout", kMaxMebibytes));
  }
  text_ = decode_text(bytes);
  if (text_.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw Failure("the file is empty; a layout is a JSON object, such as {\"zones\": []}");
  }
  Reader(*this).read(parse_json(text_));
}

std::string Layout::place_of(std::string_view field) const {
  // The path starts with the kind of request, and the rest is the same for both kinds.
  field.remove_prefix(field.find('.') + 1);
  for (;;) {
    const auto found = sources_.find(field);
    if (found != sources_.end()) return place_in(text_, found->second.offset, found->second.path);
    const std::size_t dot = field.rfind('.');
    if (dot == std::string_view::npos) return "";
    field = field.substr(0, dot);
  }
}

}  // namespace baize::command
