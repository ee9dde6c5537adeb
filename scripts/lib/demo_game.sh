# shellcheck shell=bash
# The part of scripts/demo in which the sample dealer plays baccarat.

# show_game PROGRAMS
show_game() {
  heading "A dealer opens a round, takes 60 bets, seals, announces, pays and sweeps"
  baize create baccarat --layout client-sample/layouts/baccarat.json | indent
  pause 1
  for _ in 1 2 3; do
    "$1/baize-dealer" "$BAIZE_SERVER" baccarat 1 | indent
    pause 1
  done

  heading "The chips are gone, and the totals stand as they did at the last seal"
  baize totals baccarat --round 4 | indent
}
