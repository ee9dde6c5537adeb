#include "coverage/checked_pile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <variant>

#include "coverage/direct.hpp"

namespace baize::tests {
namespace {

using coverage::Pile;
using coverage::Transition;

// Stands first in each list of transitions, which the pile must only append to.
constexpr Transition kEarlier{.slot = coverage::kNoSlot};

std::string describe(const geometry::Shape& shape) {
  if (const auto* circle = std::get_if<geometry::Circle>(&shape)) {
    return fmt::format("{{{}, {}, {}}}", circle->x, circle->y, circle->radius);
  }
  const auto& rect = std::get<geometry::Rect>(shape);
  return fmt::format("{{{}, {}, {}, {}}}", rect.min_x, rect.min_y, rect.max_x, rect.max_y);
}

}  // namespace

char letter(coverage::State state) {
  switch (state) {
    case coverage::State::kRemoved:
      return '-';
    case coverage::State::kExposed:
      return 'e';
    case coverage::State::kPartial:
      return 'p';
    case coverage::State::kCovered:
      return 'c';
  }
  return '?';
}

std::string letters(std::span<const coverage::State> states) {
  std::string text;
  for (const coverage::State state : states) text += letter(state);
  return text;
}

CheckedPile::Slot CheckedPile::drop(const Circle& circle) {
  edits_ += fmt::format("  drop({});  // {}\n", describe(circle), chips_.size());
  std::vector<Transition> transitions{kEarlier};
  const Slot slot = pile_.drop(circle, transitions);
  if (slot != chips_.size()) fail(fmt::format("the drop took slot {}", slot));

  for (Chip& chip : chips_) {
    if (chip.direct_state != State::kCovered && direct::touches(chip.circle, circle)) {
      chip.direct_state.reset();
    }
  }
  chips_.push_back({circle, State::kExposed, std::nullopt});
  apply(transitions, slot);
  return slot;
}

bool CheckedPile::remove(const std::vector<Slot>& slots, std::size_t crowd) {
  edits_ += fmt::format("  remove({{{}}}{});\n", fmt::join(slots, ", "),
                        crowd == kAnyCrowd ? "" : fmt::format(", {}", crowd));
  const auto repair = pile_.plan_removal(slots, crowd);
  check_mirror();
  if (!repair) {
    if (crowd == kAnyCrowd) fail("a removal with no limit was refused");
    return false;
  }
  std::vector<Transition> transitions{kEarlier};
  pile_.remove(*repair, transitions);

  for (const Slot slot : slots) {
    chips_[slot].state = State::kRemoved;
    for (Slot beneath = 0; beneath < slot; ++beneath) {
      Chip& chip = chips_[beneath];
      if (chip.direct_state && direct::touches(chip.circle, chips_[slot].circle)) {
        chip.direct_state.reset();
      }
    }
  }
  apply(transitions, static_cast<Slot>(chips_.size()));
  return true;
}

void CheckedPile::compact() {
  edits_ += "  compact();\n";
  pile_.compact();
  forget_removed();
}

void CheckedPile::reload() {
  edits_ += "  reload();\n";
  pile_ = Pile(circles());
  forget_removed();
}

void CheckedPile::check_against_direct() {
  const std::vector<Circle> all = circles();
  std::span<const Circle> above = all;
  for (const Slot slot : slots()) {
    above = above.subspan(1);
    Chip& chip = chips_[slot];
    if (!chip.direct_state) chip.direct_state = direct::state(chip.circle, above);
    if (chip.state != *chip.direct_state) {
      fail(fmt::format("slot {} is '{}', and '{}' by the direct method", slot, letter(chip.state),
                       letter(*chip.direct_state)));
    }
  }
}

void CheckedPile::check_against_drops() const {
  Pile rebuilt;
  std::vector<Transition> transitions;
  for (const Circle& circle : circles()) rebuilt.drop(circle, transitions);
  Slot rebuilt_slot = 0;
  for (const Slot slot : slots()) {
    const State state = rebuilt.state(rebuilt_slot++);
    if (chips_[slot].state != state) {
      fail(fmt::format("slot {} is '{}', and '{}' in a pile made by drops alone", slot,
                       letter(chips_[slot].state), letter(state)));
    }
  }
}

void CheckedPile::check_touching(const geometry::Shape& probe) const {
  std::vector<Slot> expected = slots();
  std::erase_if(expected, [&](Slot slot) { return !direct::touches(chips_[slot].circle, probe); });
  std::vector<Slot> found = pile_.touching(probe);
  std::sort(found.begin(), found.end());
  if (found != expected) {
    fail(fmt::format("touching({}) gave {}, not {}", describe(probe), found, expected));
  }
}

void CheckedPile::check_crowd(const Circle& circle) const {
  const std::size_t met = std::count_if(chips_.begin(), chips_.end(), [&](const Chip& chip) {
    return coverage::is_visible(chip.state) && direct::touches(chip.circle, circle);
  });
  if (pile_.is_crowded(circle, met) || (met > 0 && !pile_.is_crowded(circle, met - 1))) {
    fail(fmt::format("is_crowded({}) does not count {} visible chips", describe(circle), met));
  }
}

std::vector<CheckedPile::Slot> CheckedPile::slots() const {
  std::vector<Slot> result;
  for (Slot slot = 0; slot < chips_.size(); ++slot) {
    if (chips_[slot].state != State::kRemoved) result.push_back(slot);
  }
  return result;
}

std::vector<CheckedPile::Circle> CheckedPile::circles() const {
  std::vector<Circle> result;
  for (const Slot slot : slots()) result.push_back(chips_[slot].circle);
  return result;
}

void CheckedPile::apply(std::span<const Transition> transitions, Slot below) {
  if (transitions.empty() || transitions.front().slot != kEarlier.slot) {
    fail("earlier transitions were overwritten");
  }
  std::set<Slot> seen;
  for (const auto& [slot, from, to] : transitions.subspan(1)) {
    const bool is_change = from != to && from != State::kRemoved && to != State::kRemoved;
    if (!is_change || slot >= below || from != chips_[slot].state || !seen.insert(slot).second) {
      fail(fmt::format("slot {} going from '{}' to '{}' is not its net change", slot, letter(from),
                       letter(to)));
    }
    chips_[slot].state = to;
  }
  check_mirror();
}

void CheckedPile::forget_removed() {
  std::erase_if(chips_, [](const Chip& chip) { return chip.state == State::kRemoved; });
  check_mirror();
}

void CheckedPile::check_mirror() const {
  if (pile_.slots() != chips_.size()) {
    fail(fmt::format("there are {} slots, not {}", pile_.slots(), chips_.size()));
  }
  std::vector<Slot> visible;
  for (Slot slot = 0; slot < chips_.size(); ++slot) {
    const Chip& chip = chips_[slot];
    if (pile_.state(slot) != chip.state) {
      fail(fmt::format("slot {} is '{}', and '{}' by the transitions", slot,
                       letter(pile_.state(slot)), letter(chip.state)));
    }
    if (chip.state != State::kRemoved && pile_.circle(slot) != chip.circle) {
      fail(fmt::format("slot {} holds {}", slot, describe(pile_.circle(slot))));
    }
    if (coverage::is_visible(chip.state)) visible.push_back(slot);
  }
  if (pile_.visible() != visible) {
    fail(fmt::format("visible() gave {}, not {}", pile_.visible(), visible));
  }
}

void CheckedPile::fail(const std::string& what) const {
  throw std::runtime_error(fmt::format("After these edits, in lattice steps:\n{}{}", edits_, what));
}

}  // namespace baize::tests
