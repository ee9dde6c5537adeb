// The C functions. Each checks its pointers, and turns an exception into an error's number.

#include "baize_pile.h"

#include <algorithm>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <vector>

#include "embed/arguments.hpp"
#include "embed/error.hpp"
#include "embed/game_pile.hpp"
#include "geometry/contact.hpp"

struct baize_pile : baize::embed::GamePile {};

namespace {

namespace embed = baize::embed;
namespace geometry = baize::geometry;

static_assert(static_cast<int>(geometry::Contact::kNone) == BAIZE_CONTACT_NONE &&
              static_cast<int>(geometry::Contact::kTouch) == BAIZE_CONTACT_TOUCH &&
              static_cast<int>(geometry::Contact::kCenter) == BAIZE_CONTACT_CENTER &&
              static_cast<int>(geometry::Contact::kInside) == BAIZE_CONTACT_INSIDE);

template <typename Work>
int guarded(bool has_pointers, const Work& work) noexcept {
  if (!has_pointers) return BAIZE_ERROR_NULL_POINTER;
  // In a library that was loaded at run time, a thread's first use of exceptions allocates, and
  // glibc ends the process if that fails. So that use must not wait for the first std::bad_alloc.
  static_cast<void>(std::current_exception());
  try {
    work();
    return BAIZE_OK;
  } catch (const embed::Error& error) {
    return error.number;
  } catch (const std::bad_alloc&) {
    return BAIZE_ERROR_OUT_OF_MEMORY;
  } catch (const std::length_error&) {
    return BAIZE_ERROR_OUT_OF_MEMORY;
  }
}

template <typename... Pointers>
bool are_set(const Pointers*... pointers) {
  return ((pointers != nullptr) && ...);
}

bool is_array(const uint64_t* ids, size_t length) { return ids != nullptr || length == 0; }

}  // namespace

baize_pile* baize_pile_create() {
  baize_pile* pile = nullptr;
  guarded(true, [&] { pile = new baize_pile; });
  return pile;
}

void baize_pile_destroy(baize_pile* pile) { delete pile; }

int baize_pile_drop(baize_pile* pile, double x, double y, double radius, uint64_t* id) {
  return guarded(are_set(pile, id), [&] { *id = pile->drop(embed::read_circle(x, y, radius, 1)); });
}

int baize_pile_move(baize_pile* pile, uint64_t id, double x, double y) {
  return guarded(are_set(pile), [&] { pile->move(id, embed::read_point(x, y)); });
}

int baize_pile_remove(baize_pile* pile, const uint64_t* ids, size_t count) {
  return guarded(are_set(pile) && is_array(ids, count), [&] { pile->remove({ids, count}); });
}

int baize_pile_clear(baize_pile* pile) {
  return guarded(are_set(pile), [&] { pile->clear(); });
}

int baize_pile_forget_covered(baize_pile* pile, int forgets) {
  return guarded(are_set(pile), [&] { pile->forget_covered(forgets != 0); });
}

int baize_pile_changes(const baize_pile* pile, const baize_change** changes, size_t* count) {
  return guarded(are_set(pile, changes, count), [&] {
    *changes = pile->changes().data();
    *count = pile->changes().size();
  });
}

int baize_pile_state(const baize_pile* pile, uint64_t id, int* state) {
  return guarded(are_set(pile, state), [&] { *state = static_cast<int>(pile->chip(id).state); });
}

int baize_pile_chip(const baize_pile* pile, uint64_t id, baize_chip* chip) {
  return guarded(are_set(pile, chip), [&] {
    const embed::ChipList::Chip& found = pile->chip(id);
    *chip = {geometry::to_units(found.circle.x), geometry::to_units(found.circle.y),
             geometry::to_units(found.circle.radius), static_cast<int32_t>(found.state)};
  });
}

int baize_pile_count(const baize_pile* pile, size_t* chips, size_t* visible) {
  return guarded(are_set(pile, chips, visible), [&] {
    *chips = pile->chips().size();
    *visible = pile->chips().visible_count();
  });
}

int baize_pile_visible(const baize_pile* pile, uint64_t* ids, size_t capacity, size_t* count) {
  return guarded(are_set(pile, count) && is_array(ids, capacity), [&] {
    pile->list_visible({ids, std::min(capacity, pile->chips().visible_count())});
    *count = pile->chips().visible_count();
  });
}

int baize_pile_hit(baize_pile* pile, const baize_shape* shape, uint64_t* ids, size_t capacity,
                   size_t* count) {
  return guarded(are_set(pile, shape, count) && is_array(ids, capacity), [&] {
    const std::vector<uint64_t> found = pile->hit(embed::read_shape(*shape));
    std::copy_n(found.begin(), std::min(capacity, found.size()), ids);
    *count = found.size();
  });
}

int baize_pile_contact(const baize_shape* shape, double x, double y, double radius, int* contact) {
  return guarded(are_set(shape, contact), [&] {
    const geometry::Shape zone = embed::read_shape(*shape);
    *contact = static_cast<int>(geometry::contact(zone, embed::read_circle(x, y, radius, 0)));
  });
}

const char* baize_pile_error_message(int error) {
  switch (error) {
    case BAIZE_OK:
      return "there was no error";
    case BAIZE_ERROR_NULL_POINTER:
      return "a pointer is null";
    case BAIZE_ERROR_NOT_A_NUMBER:
      return "a length is not a number";
    case BAIZE_ERROR_OUT_OF_RANGE:
      return "a length is out of range: coordinates go from -100,000 to 100,000, a chip's radius "
             "from 0.0001 to 10,000, and no size is negative";
    case BAIZE_ERROR_UNKNOWN_ID:
      return "no chip of that id is on the pile: it was never dropped, or was removed or forgotten";
    case BAIZE_ERROR_OUT_OF_MEMORY:
      return "there is not enough memory";
    case BAIZE_ERROR_REPEATED_ID:
      return "a removal names a chip twice";
    case BAIZE_ERROR_BAD_SHAPE:
      return "a shape must be a circle, a rect, or a polygon whose rings each have 3 or more "
             "points";
    default:
      return "that is not the number of an error";
  }
}
