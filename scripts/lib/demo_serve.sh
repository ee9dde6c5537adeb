# shellcheck shell=bash
# The game that scripts/demo --serve leaves running.
# shellcheck disable=SC2154 # stage.sh sets the stage_ variables, and demo_pile.sh the players.

readonly betting_seconds=20 stakes=(5 5 5 25 25 25 100 100 500)

# one_of WORD... sets `choice`. In a subshell, RANDOM would not move on.
one_of() {
  shift $((RANDOM % $#))
  choice=$1
}

# deal TABLE ZONE... plays rounds for ever. Whoever has the inspector open is a dealer too, and may
# seal a round early or start another, so a refused bet only ends the betting.
deal() {
  local table=$1 round choice zone value
  shift
  RANDOM=$BASHPID
  while [[ $(baize open "$table" --clear --seconds "$betting_seconds" --format json) =~ \"round\":\ ?([0-9]+) ]]; do
    round=${BASH_REMATCH[1]}
    while sleep 0.1; do
      one_of "$@" && zone=$choice
      one_of "${stakes[@]}" && value=$choice
      one_of "${players[@]}"
      baize throw "$table" "$zone" --value "$value" --owner "$choice" --round "$round" \
        --count $((1 + RANDOM % 3)) &>/dev/null || break
    done
    one_of "$@"
    baize seal "$table" --note "$choice wins" >/dev/null
    sleep 3
  done
}

serve_game() {
  local number zones=() layout
  for layout in baccarat roulette; do
    baize create "$layout" --layout "client-sample/layouts/$layout.json" >/dev/null
  done
  lay_out_table >/dev/null
  for number in "${!players[@]}"; do
    random_chips "$number" "${players[number]}" $((pile_chips / ${#players[@]})) |
      baize import demo - >/dev/null
  done
  backstage deal baccarat player player player banker banker banker tie "player pair" "banker pair"
  mapfile -t zones < <(baize show roulette --format json | grep -oP '"(name|zone)": ?"\K[^"]+')
  backstage deal roulette "${zones[@]}"

  [[ $(<"$stage_folder/server.log") =~ http\ on\ ([0-9.]+:[0-9]+) ]] || stage_failed "no HTTP port"
  heading "Baccarat and roulette are being played, until you press Ctrl-C"
  printf '  Open http://%s/ in a browser, or in a second terminal:\n' "${BASH_REMATCH[1]}"
  printf '  %q --server %s watch baccarat\n' "$(realpath "$stage_programs/baize")" "$BAIZE_SERVER"
  wait "$stage_server" || stage_failed "the server failed"
}
