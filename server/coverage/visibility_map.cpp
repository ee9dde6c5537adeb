#include "coverage/visibility_map.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "base/assert.hpp"
#include "base/prefetch.hpp"
#include "geometry/contact.hpp"

namespace baize::coverage {
namespace {

using geometry::bounds;

// Testing a vertex against a circle in this slot counts the circle as below both of the vertex's
// chips, even if one of them has slot 0 too. Gaps are tested so in the scratch map and in the real
// one, which therefore agree on the vertices that lie exactly on a gap's rim.
constexpr Slot kBelowAll = slot_at(0);

// The grid files a vertex at its position truncated to the lattice. In each coordinate, that is
// less than this many steps from the true position.
constexpr geometry::Length kVertexReach = 2;

Point lattice_point(geometry::ApproximatePoint point) {
  return {static_cast<geometry::Length>(point.x), static_cast<geometry::Length>(point.y)};
}

}  // namespace

// Whether the vertex lies in a chip with this circle and slot, exactly.
inline bool VisibilityMap::lies_in(const Vertex& vertex, const Circle& circle, Slot slot) const {
  const Face& upper = at(vertex.upper);
  const Face& lower = at(vertex.lower);
  return geometry::contains(circle, geometry::height(slot, upper.slot, lower.slot),
                            {upper.circle, lower.circle, vertex.side});
}

// Whether any vertex in the circle passes test(vertex).
template <typename Test>
bool VisibilityMap::any_vertex_in(const Circle& circle, Slot slot, const Test& test) const {
  const geometry::DiscFilter filter(circle);
  return vertices_.any_near(bounds(circle), [&](const std::vector<Vertex>& cell) {
    return std::any_of(cell.begin(), cell.end(), [&](const Vertex& vertex) {
      return test(vertex) && !filter.surely_outside(vertex.point) &&
             (filter.surely_inside(vertex.point) || lies_in(vertex, circle, slot));
    });
  });
}

// Calls should_erase(vertex) once for each vertex in the circle, and erases those for which it
// gives true. It may change a vertex that it keeps.
template <typename Decide>
void VisibilityMap::erase_vertices_in(const Circle& circle, Slot slot, const Decide& should_erase) {
  const geometry::DiscFilter filter(circle);
  vertices_.edit_near(bounds(circle), [&](std::vector<Vertex>& cell) {
    // The first pass lists candidates without a branch, since the processor cannot predict which
    // vertices lie inside.
    const auto size = static_cast<std::uint32_t>(cell.size());
    if (candidates_.size() < size) candidates_.resize(size);
    std::uint32_t found = 0;
    for (std::uint32_t index = 0; index < size; ++index) {
      candidates_[found] = index;
      found += static_cast<std::uint32_t>(!filter.surely_outside(cell[index].point));
    }
    // The second pass goes backwards, so that filling a hole with the last vertex moves no
    // candidate that is still to come.
    while (found != 0) {
      Vertex& vertex = cell[candidates_[--found]];
      if (!filter.surely_inside(vertex.point) && !lies_in(vertex, circle, slot)) continue;
      if (!should_erase(vertex)) continue;
      --at(vertex.lower).vertex_count;
      --at(vertex.under).vertex_count;
      vertex = cell.back();
      cell.pop_back();
    }
  });
}

void VisibilityMap::drop(const Circle& circle, Slot slot, std::vector<Transition>& transitions) {
  const std::span<const VisibleChip> neighbours = find_neighbours(circle);
  // On a server with many tables, the vertices and faces are seldom in the cache. Asking for them
  // now lets them arrive while the rim is being clipped.
  vertices_.prefetch(bounds(circle));
  for (const VisibleChip& chip : neighbours) prefetch(&at(chip.face));
  clipper_.clip(circle, slot, neighbours);
  erase_vertices_in(circle, slot, [](const Vertex&) { return true; });
  add_rim_vertices(add_face(circle, slot));
  update_chips_below(circle, slot, neighbours, transitions);
}

State VisibilityMap::insert_at_bottom(const Circle& circle, Slot slot) {
  const std::span<const VisibleChip> neighbours = find_neighbours(circle);
  clipper_.clip(circle, slot, neighbours);
  // The chip shows if it contains some background. Then either its rim crosses the background, or
  // it contains a whole hole between higher chips, and with it the hole's vertices.
  const auto is_on_background = [](const Vertex& vertex) { return vertex.under == kBackground; };
  if (!clipper_.lies_on_background() && !any_vertex_in(circle, slot, is_on_background))
    return State::kCovered;
  return at(insert(circle, slot, neighbours)).state();
}

bool VisibilityMap::insert_above_gaps(const Circle& circle, Slot slot, WorkMeter& work) {
  const std::span<const VisibleChip> neighbours = find_neighbours(circle);
  work.scan(chips_scanned_);
  work.meet(1 + neighbours.size());
  const auto is_gap = [slot](const VisibleChip& chip) { return chip.slot < slot; };
  if (std::none_of(neighbours.begin(), neighbours.end(), is_gap)) return false;

  clipper_.clip(circle, slot, neighbours);
  // The chip hides part of a gap if its rim crosses what shows of the gap, or else if it contains a
  // whole piece of that. Such a piece has a vertex, or includes the gap's rightmost point.
  const auto hides_rightmost_of_gap = [&](const VisibleChip& chip) {
    return is_gap(chip) && at(chip.face).rightmost_is_visible &&
           geometry::contains(circle, rightmost_point(chip.circle));
  };
  const auto is_of_gap = [&](const Vertex& vertex) {
    return at(vertex.lower).slot < slot || at(vertex.under).slot < slot;
  };
  if (!clipper_.lies_on_chip() &&
      std::none_of(neighbours.begin(), neighbours.end(), hides_rightmost_of_gap) &&
      !any_vertex_in(circle, slot, is_of_gap)) {
    return false;
  }
  insert(circle, slot, neighbours);
  return true;
}

// Inserts a chip that is known to be visible and has only gaps, if anything, beneath it. Its rim
// must have just been clipped against `neighbours`.
FaceId VisibilityMap::insert(const Circle& circle, Slot slot,
                             std::span<const VisibleChip> neighbours) {
  const FaceId face = add_face(circle, slot);
  for (const VisibleChip& chip : neighbours) {
    if (chip.slot < slot) continue;
    at(face).rightmost_is_visible &= !geometry::contains(chip.circle, rightmost_point(circle));
    at(face).is_exposed &= !geometry::overlaps(chip.circle, circle);
  }
  // The new chip hides a vertex if it is above the lower of the two rims. If it is below both rims
  // and above the face under them, it takes the place of that face.
  erase_vertices_in(circle, slot, [&](Vertex& vertex) {
    if (at(vertex.lower).slot < slot) return true;
    if (vertex.under == kBackground || at(vertex.under).slot < slot) {
      --at(std::exchange(vertex.under, face)).vertex_count;
      ++at(face).vertex_count;
    }
    return false;
  });
  add_rim_vertices(face);
  BAIZE_ASSERT(at(face).is_visible());
  std::vector<Transition> ignored;
  update_chips_below(circle, slot, neighbours, ignored);
  return face;
}

// Gives the visible chips that touch the circle. The result holds until the next call.
std::span<const VisibleChip> VisibilityMap::find_neighbours(const Circle& circle) {
  // The cells are listed first, so that all of them are on their way into the cache at once.
  boost::container::small_vector<std::span<const VisibleChip>, 32> cells;
  chips_scanned_ = 0;
  chips_.for_each_near(bounds(circle), [&](const std::vector<VisibleChip>& cell) {
    prefetch(&cell.front());
    prefetch(&cell.back());
    cells.emplace_back(cell);
    chips_scanned_ += cell.size();
  });
  if (neighbours_.size() < chips_scanned_) neighbours_.resize(chips_scanned_);

  // Every chip is written, and the count moves on only past those that touch, so the loop has no
  // branch to mispredict. The local copies tell the compiler that the writes cannot alias them.
  VisibleChip* const out = neighbours_.data();
  const Circle probe = circle;
  std::size_t found = 0;
  for (const std::span<const VisibleChip> cell : cells) {
    for (const VisibleChip& chip : cell) {
      out[found] = chip;
      found += static_cast<std::size_t>(geometry::touches(chip.circle, probe));
    }
  }
  return {neighbours_.data(), found};
}

// Adds the vertices that the clipper found on a new face's rim. The clipper gives each side on the
// new rim, and the map keeps it on the lower one.
void VisibilityMap::add_rim_vertices(FaceId face) {
  const Circle circle = at(face).circle;
  const Slot slot = at(face).slot;
  for (const RimClipper::Vertex& vertex : clipper_.vertices()) {
    const geometry::ApproximatePoint point{circle.x + vertex.offset.x, circle.y + vertex.offset.y};
    const FaceId other = vertex.neighbour->face;
    add_vertex(vertex.neighbour->slot < slot
                   ? Vertex{point, face, other, vertex.under, geometry::opposite(vertex.side)}
                   : Vertex{point, other, face, vertex.under, vertex.side});
  }
}

// Updates the state of each neighbour below a new chip, and erases the faces of those that are now
// covered. The vertex counts must already be up to date.
void VisibilityMap::update_chips_below(const Circle& circle, Slot slot,
                                       std::span<const VisibleChip> neighbours,
                                       std::vector<Transition>& transitions) {
  for (const VisibleChip& chip : neighbours) {
    if (chip.slot > slot) continue;
    Face& face = at(chip.face);
    face.rightmost_is_visible &= !geometry::contains(circle, rightmost_point(chip.circle));
    if (!face.is_visible()) {
      transitions.push_back({chip.slot, face.state(), State::kCovered});
      erase_face(chip.face);
    } else if (face.is_exposed && geometry::overlaps(circle, chip.circle)) {
      face.is_exposed = false;
      transitions.push_back({chip.slot, State::kExposed, State::kPartial});
    }
  }
}

std::vector<Rect> VisibilityMap::bounds_below(Slot slot) {
  // A face bulges outwards only along its chip's own rim, since higher chips bite into it. So it
  // reaches no further than its vertices and whichever of the rim's four extreme points are
  // visible.
  constexpr geometry::Length kFar = 2 * geometry::kMaxCoordinate;
  constexpr Rect kNothing{kFar, kFar, -kFar, -kFar};
  std::vector<Rect> of_face(faces_.size(), kNothing);
  vertices_.for_each_item([&](const Vertex& vertex) {
    const Rect near = geometry::grown(bounds(lattice_point(vertex.point)), kVertexReach);
    of_face[index_of(vertex.lower)] = geometry::joined(of_face[index_of(vertex.lower)], near);
    of_face[index_of(vertex.under)] = geometry::joined(of_face[index_of(vertex.under)], near);
  });

  std::vector<Rect> found;
  for (std::size_t index = 1; index < faces_.size(); ++index) {
    const Face& face = faces_[index];
    if (face.slot >= slot) continue;
    const Rect box = bounds(face.circle);
    const std::array<Point, 4> extremes{{{box.min_x, face.circle.y},
                                         {box.max_x, face.circle.y},
                                         {face.circle.x, box.min_y},
                                         {face.circle.x, box.max_y}}};
    found.push_back(of_face[index]);
    for (const Point point : extremes) {
      if (!is_covered_at(point, face.slot))
        found.back() = geometry::joined(found.back(), bounds(point));
    }
  }
  return found;
}

Patch VisibilityMap::extract_patch(std::vector<Circle> gaps) && {
  Patch patch{std::move(gaps), {}, {}};
  const std::size_t gap_count = patch.gaps.size();

  // Gaps get no id. Where a gap still shows, no chip lies, so it becomes the background.
  std::vector<Patch::ChipId> ids(faces_.size(), Patch::ChipId::kNone);
  for (std::size_t index = 1; index < faces_.size(); ++index) {
    const Face& face = faces_[index];
    if (face.slot == kNoSlot || face.slot < slot_at(gap_count)) continue;
    patch.chips.push_back({face.circle, slot_at(index_of(face.slot) - gap_count)});
    ids[index] = static_cast<Patch::ChipId>(patch.chips.size());
  }
  const auto id_of = [&ids](FaceId face) { return ids[index_of(face)]; };

  // The scratch map lacks the chips that miss the gaps, so only the vertices inside the gaps are
  // right. Erasing each as it is copied keeps overlapping gaps from copying it twice. A vertex on a
  // gap's own rim is no part of the real pile.
  for (const Circle& gap : patch.gaps) {
    erase_vertices_in(gap, kBelowAll, [&](const Vertex& vertex) {
      if (id_of(vertex.lower) != Patch::ChipId::kNone) {
        patch.vertices.push_back({vertex.point, id_of(vertex.upper), id_of(vertex.lower),
                                  id_of(vertex.under), vertex.side});
      }
      return true;
    });
  }
  return patch;
}

void VisibilityMap::apply_patch(std::span<const Circle> removed, const Patch& patch,
                                std::vector<Transition>& transitions) {
  BAIZE_ASSERT(removed.size() == patch.gaps.size());
  for (const Circle& gap : patch.gaps) {
    erase_vertices_in(gap, kBelowAll, [](const Vertex&) { return true; });
  }
  for (const Circle& circle : removed) erase_face(find_face(circle));

  // These two are indexed by Patch::ChipId. A chip that has no face yet was covered until now.
  std::vector<FaceId> faces{kBackground};
  std::vector<State> before{State::kRemoved};
  for (const Patch::Chip& chip : patch.chips) {
    const FaceId known = find_face(chip.circle);
    BAIZE_ASSERT(known == kBackground || at(known).slot == chip.slot);
    before.push_back(known == kBackground ? State::kCovered : at(known).state());
    faces.push_back(known == kBackground ? add_face(chip.circle, chip.slot) : known);
  }
  const auto face_of = [&faces](Patch::ChipId id) { return faces[static_cast<std::size_t>(id)]; };
  for (const auto& vertex : patch.vertices) {
    add_vertex({vertex.point, face_of(vertex.upper), face_of(vertex.lower), face_of(vertex.under),
                vertex.side});
  }

  // Both flags depend on chips outside the gaps too, so they are worked out in this map.
  for (std::size_t index = 1; index < faces.size(); ++index) {
    Face& face = at(faces[index]);
    face.rightmost_is_visible = !is_covered_at(rightmost_point(face.circle), face.slot);
    face.is_exposed = before[index] == State::kExposed || !is_overlapped(face);
    BAIZE_ASSERT(face.is_visible());
    if (face.state() != before[index])
      transitions.push_back({face.slot, before[index], face.state()});
  }
}

// Whether a chip above `slot` contains the point.
bool VisibilityMap::is_covered_at(Point point, Slot slot) const {
  return chips_.any_near(bounds(point), [&](const std::vector<VisibleChip>& cell) {
    return std::any_of(cell.begin(), cell.end(), [&](const VisibleChip& chip) {
      return chip.slot > slot && geometry::contains(chip.circle, point);
    });
  });
}

// Whether a higher chip shares some area with the face's chip.
bool VisibilityMap::is_overlapped(const Face& face) const {
  return chips_.any_near(bounds(face.circle), [&](const std::vector<VisibleChip>& cell) {
    return std::any_of(cell.begin(), cell.end(), [&](const VisibleChip& chip) {
      return chip.slot > face.slot && geometry::overlaps(chip.circle, face.circle);
    });
  });
}

bool VisibilityMap::touches_more_than(const Circle& circle, std::size_t count, Slot lowest) const {
  // The answer is nearly always no, so cheap upper bounds come before any test of a chip: the size
  // of the map, the fullest that any cell has been, and the sizes of the cells nearby.
  if (size() <= count || !chips_.may_exceed(bounds(circle), count)) return false;
  std::size_t near = 0;
  if (!chips_.any_near(bounds(circle),
                       [&](const auto& cell) { return (near += cell.size()) > count; })) {
    return false;
  }
  WorkMeter ignored;
  return count_touching(circle, count, ignored, lowest) > count;
}

std::size_t VisibilityMap::count_touching(const Circle& circle, std::size_t enough, WorkMeter& work,
                                          Slot lowest) const {
  std::size_t touching = 0;
  chips_.any_near(bounds(circle), [&](const std::vector<VisibleChip>& cell) {
    for (const VisibleChip& chip : cell) {
      touching +=
          static_cast<std::size_t>(chip.slot >= lowest && geometry::touches(chip.circle, circle));
    }
    work.scan(kScansPerCell + cell.size());
    return touching > enough || work.is_over();
  });
  return touching;
}

std::vector<Slot> VisibilityMap::touching(const Circle& circle, WorkMeter& work) const {
  std::vector<Slot> found;
  chips_.any_near(bounds(circle), [&](const std::vector<VisibleChip>& cell) {
    for (const VisibleChip& chip : cell) {
      if (geometry::touches(chip.circle, circle)) found.push_back(chip.slot);
    }
    work.scan(kScansPerCell + 2 * cell.size());
    return work.is_over();
  });
  return found;
}

std::vector<Slot> VisibilityMap::slots() const {
  std::vector<Slot> found;
  found.reserve(size());
  for (const Face& face : faces_) {
    if (face.slot != kNoSlot) found.push_back(face.slot);
  }
  std::sort(found.begin(), found.end());
  return found;
}

void VisibilityMap::renumber(std::span<const Slot> new_slots) {
  chips_.for_each_item([&](VisibleChip& chip) {
    chip.slot = new_slots[index_of(chip.slot)];
    BAIZE_ASSERT(chip.slot != kNoSlot);
    at(chip.face).slot = chip.slot;
  });
}

// Adds the face of an exposed chip, with no vertices yet.
FaceId VisibilityMap::add_face(const Circle& circle, Slot slot) {
  if (free_faces_.empty()) {
    free_faces_.push_back(static_cast<FaceId>(faces_.size()));
    faces_.emplace_back();
  }
  const FaceId face = free_faces_.back();
  free_faces_.pop_back();
  at(face) = {circle, slot, 0, true, true};
  chips_.cell_for_insert(circle, circle.radius).push_back({circle, slot, face});
  return face;
}

// Gives the face of the visible chip with this circle, or kBackground if there is none. There
// cannot be two, since the higher would cover the lower.
FaceId VisibilityMap::find_face(const Circle& circle) const {
  if (const std::vector<VisibleChip>* cell = chips_.find(circle)) {
    for (const VisibleChip& chip : *cell) {
      if (chip.circle == circle) return chip.face;
    }
  }
  return kBackground;
}

void VisibilityMap::erase_face(FaceId face) {
  BAIZE_ASSERT(face != kBackground && at(face).vertex_count == 0);
  chips_.edit(at(face).circle, [face](std::vector<VisibleChip>& cell) {
    const auto is_it = [face](const VisibleChip& chip) { return chip.face == face; };
    const auto found = std::find_if(cell.begin(), cell.end(), is_it);
    BAIZE_ASSERT(found != cell.end());
    *found = cell.back();
    cell.pop_back();
  });
  at(face).slot = kNoSlot;
  free_faces_.push_back(face);
}

void VisibilityMap::add_vertex(const Vertex& vertex) {
  const Point point = lattice_point(vertex.point);
  const geometry::Length scale =
      std::min(at(vertex.upper).circle.radius, at(vertex.lower).circle.radius);
  vertices_.cell_for_insert({point.x, point.y, scale}, kVertexReach).push_back(vertex);
  ++at(vertex.lower).vertex_count;
  ++at(vertex.under).vertex_count;
}

}  // namespace baize::coverage
