#include <baize_pile.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int error) {
  if (error == BAIZE_OK) return;
  fprintf(stderr, "%s\n", baize_pile_error_message(error));
  exit(1);
}

static void update_sprites(const baize_pile* pile) {
  const baize_change* changes;
  size_t count;
  check(baize_pile_changes(pile, &changes, &count));
  for (size_t i = 0; i < count; ++i) {
    const baize_change change = changes[i];
    if (change.state == BAIZE_STATE_COVERED)
      printf("hide chip %" PRIu64 ", which chip %" PRIu64 " has buried\n", change.id, change.buried_by);
    else if (change.previous_state == BAIZE_STATE_COVERED)
      printf("show chip %" PRIu64 "\n", change.id);
  }
}

int main(void) {
  const double chips[3][3] = {{0, 0, 10}, {-10, 0, 16}, {10, 0, 16}}; /* x, y, radius */
  baize_pile* pile = baize_pile_create();
  uint64_t id;
  for (int i = 0; i < 3; ++i) {
    check(baize_pile_drop(pile, chips[i][0], chips[i][1], chips[i][2], &id));
    update_sprites(pile);
  }
  check(baize_pile_remove(pile, &id, 1));
  update_sprites(pile);

  size_t all, visible;
  check(baize_pile_count(pile, &all, &visible));
  printf("%zu chips to draw\n", visible);
  baize_pile_destroy(pile);
  return 0;
}
