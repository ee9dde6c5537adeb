/* The pile of Baize as a library. It tells a game exactly which of its round chips are hidden by
 * the ones above, so that the game can stop drawing them.
 *
 * Lengths are in the game's own unit. Each is rounded to the nearest 0.0001, and all that follows
 * is exact. Coordinates lie within -100,000 and 100,000, and a chip's radius between 0.0001 and
 * 10,000. Shapes are closed: to touch is to have contact.
 *
 * A function that returns an int gives BAIZE_OK or one of the errors. A call that fails changes
 * nothing, and writes to none of its arguments. No pointer may be null, except an array of length
 * 0.
 *
 * Piles share nothing, so each may be used on a thread of its own. Only one thread at a time may
 * use a given pile. */

#ifndef BAIZE_PILE_H
#define BAIZE_PILE_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */
#include <stdint.h> /* NOLINT(modernize-deprecated-headers) */

/* Only the library's own build defines this, to export the functions. */
#ifndef BAIZE_PILE_API
#define BAIZE_PILE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
  BAIZE_OK = 0,
  BAIZE_ERROR_NULL_POINTER = 1,
  BAIZE_ERROR_NOT_A_NUMBER = 2,
  /* A coordinate, radius, width or height is beyond its limits, or is infinite. */
  BAIZE_ERROR_OUT_OF_RANGE = 3,
  /* No chip of this id is on the pile: it was never dropped, or was removed or forgotten. */
  BAIZE_ERROR_UNKNOWN_ID = 4,
  BAIZE_ERROR_OUT_OF_MEMORY = 5,
  /* A removal names a chip twice. */
  BAIZE_ERROR_REPEATED_ID = 6,
  /* The kind is unknown, or a polygon has no ring, or a ring has fewer than 3 points. */
  BAIZE_ERROR_BAD_SHAPE = 7
};

/* How much of a chip shows. Exposed and partial chips are the visible ones. */
enum {
  /* No chip above shares any area with it. */
  BAIZE_STATE_EXPOSED = 1,
  BAIZE_STATE_PARTIAL = 2,
  /* Every point of it lies in some chip above, though perhaps in no single one. */
  BAIZE_STATE_COVERED = 3
};

/* How a circle meets a shape, from the weakest contact to the strongest. */
enum {
  BAIZE_CONTACT_NONE = 0,
  /* They share a point. */
  BAIZE_CONTACT_TOUCH = 1,
  /* The circle's centre is in the shape. */
  BAIZE_CONTACT_CENTER = 2,
  /* The whole circle is in the shape. */
  BAIZE_CONTACT_INSIDE = 3
};

enum { BAIZE_SHAPE_CIRCLE = 1, BAIZE_SHAPE_RECT = 2, BAIZE_SHAPE_POLYGON = 3 };

/* Only the members that belong to its kind are read. A radius, width or height may be 0. A radius
 * is at most 10,000, and a rect's far corner is held to the limits of a coordinate. */
typedef struct baize_shape {
  int32_t kind;
  /* A polygon's number of rings. */
  uint32_t ring_count;
  /* A circle's centre, or a rect's least corner. */
  double x, y;
  double radius;
  double width, height;
  /* The number of points in each ring of a polygon. A point is in the polygon if it lies on an
   * edge, or inside an odd number of rings. So a ring in a ring is a hole. Either winding will do.
   */
  const uint32_t* ring_sizes;
  /* The points of all rings, one ring after the other, as x, y, x, y and so on. */
  const double* points;
} baize_shape;

typedef struct baize_chip {
  /* These are the rounded lengths. */
  double x, y, radius;
  int32_t state;
} baize_chip;

/* A change in the state of one chip. */
typedef struct baize_change {
  uint64_t id;
  /* If the chip is now covered, the id of the chip that hid the last of it, and otherwise 0. */
  uint64_t buried_by;
  int32_t state;
  int32_t previous_state;
} baize_change;

typedef struct baize_pile baize_pile;

/* Gives an empty pile, or null if there is no memory for it. */
BAIZE_PILE_API baize_pile* baize_pile_create(void);
/* Like free, this does nothing with null. */
BAIZE_PILE_API void baize_pile_destroy(baize_pile* pile);

/* The edits. Each one replaces the list that baize_pile_changes gives. */

/* Drops a chip on top, where it is exposed. Ids count from 1, and a pile never uses one twice. */
BAIZE_PILE_API int baize_pile_drop(baize_pile* pile, double x, double y, double radius,
                                   uint64_t* id);
/* Lifts a chip and drops it on top, with the same id and radius. */
BAIZE_PILE_API int baize_pile_move(baize_pile* pile, uint64_t id, double x, double y);
/* Removes all of these chips, or none. That is quicker than removing them one by one. */
BAIZE_PILE_API int baize_pile_remove(baize_pile* pile, const uint64_t* ids, size_t count);
/* Removes every chip, and frees their memory. */
BAIZE_PILE_API int baize_pile_clear(baize_pile* pile);
/* While `forgets` is not 0, a chip leaves the pile as soon as it is covered, and so do those that
 * are covered already. The list of changes still tells of its burial. Memory then follows the
 * visible chips alone, but no removal or move can bring a forgotten chip back into view. */
BAIZE_PILE_API int baize_pile_forget_covered(baize_pile* pile, int forgets);

/* The queries. */

/* Lists the chips whose state the last successful edit changed, each once and in no order. A chip
 * that it dropped or removed is not listed, but one that it moved can be. The list belongs to the
 * pile, and the pointer is good until the next call of an edit. */
BAIZE_PILE_API int baize_pile_changes(const baize_pile* pile, const baize_change** changes,
                                      size_t* count);
BAIZE_PILE_API int baize_pile_state(const baize_pile* pile, uint64_t id, int* state);
BAIZE_PILE_API int baize_pile_chip(const baize_pile* pile, uint64_t id, baize_chip* chip);
/* Counts all chips on the pile, and the visible ones. */
BAIZE_PILE_API int baize_pile_count(const baize_pile* pile, size_t* chips, size_t* visible);

/* These two write the first `capacity` ids of a list, and set `count` to the length of all of it.
 */

/* Lists the visible chips in the order in which to draw them, bottom first. */
BAIZE_PILE_API int baize_pile_visible(const baize_pile* pile, uint64_t* ids, size_t capacity,
                                      size_t* count);
/* Lists the chips, covered or not, that share a point with the shape, topmost first. For a point,
 * give a circle of radius 0. */
BAIZE_PILE_API int baize_pile_hit(baize_pile* pile, const baize_shape* shape, uint64_t* ids,
                                  size_t capacity, size_t* count);

/* These two need no pile. */

/* Gives the strongest contact that the circle has with the shape. Its radius may be 0. */
BAIZE_PILE_API int baize_pile_contact(const baize_shape* shape, double x, double y, double radius,
                                      int* contact);
/* Describes an error in English. The text is never null, and must not be freed. */
BAIZE_PILE_API const char* baize_pile_error_message(int error);

#ifdef __cplusplus
}
#endif

#endif
