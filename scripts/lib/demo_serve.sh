# shellcheck shell=bash
# The game that scripts/demo --serve leaves running.
# shellcheck disable=SC2154 # stage.sh sets the stage_ variables, and demo_pile.sh the players.

readonly betting_seconds=20 stakes=(5 5 5 25 25 25 100 100 500)
# shellcheck disable=SC2034 # deal reads these by name.
readonly baccarat_results=({player,banker,player,banker}" wins" tie) \
  dragon_tiger_results=({dragon,tiger,dragon,tiger}" wins" tie) roulette_results=({0..36})

# one_of WORD... sets `choice`. In a subshell, RANDOM would not move on.
one_of() {
  shift $((RANDOM % $#))
  choice=$1
}

# is_open TABLE ROUND
is_open() { [[ $(baize rounds "$1" --last 1 --format csv) =~ $'\n'$2,[^,]*,, ]]; }

# deal TABLE RESULTS ZONE... plays rounds for ever. RESULTS names an array to draw each result from.
# Whoever has the inspector open is a dealer too, and may seal, announce or open a round first.
deal() {
  local table=$1 round choice zone value
  local -n results=$2
  shift 2
  RANDOM=$BASHPID
  while [[ $(baize open "$table" --clear --seconds "$betting_seconds" --format json) =~ \"round\":\ ?([0-9]+) ]]; do
    round=${BASH_REMATCH[1]}
    while sleep 0.1; do
      one_of "$@" && zone=$choice
      one_of "${stakes[@]}" && value=$choice
      one_of "${players[@]}"
      # A bet that breaks a house rule is refused too, and the betting goes on.
      baize throw "$table" "$zone" --value "$value" --owner "$choice" --round "$round" \
        --count $((1 + RANDOM % 3)) &>/dev/null || is_open "$table" "$round" || break
    done
    one_of "${results[@]}"
    baize announce "$table" "$choice" --round "$round" &>/dev/null || true
    sleep 4
  done
}

serve_game() {
  local number zones=() layout
  for layout in baccarat dragon-tiger roulette; do
    baize create "$layout" --layout "client-sample/layouts/$layout.json" >/dev/null
  done
  lay_out_table >/dev/null
  for number in "${!players[@]}"; do
    random_chips "$number" "${players[number]}" $((pile_chips / ${#players[@]})) |
      baize import demo - >/dev/null
  done
  backstage deal baccarat baccarat_results \
    player player player banker banker banker tie "player pair" "banker pair"
  backstage deal dragon-tiger dragon_tiger_results dragon dragon dragon tiger tiger tiger tie \
    "suited tie" "dragon big" "dragon small" "tiger big" "tiger small"
  mapfile -t zones < <(baize show roulette --format json | grep -oP '"(name|zone)": ?"\K[^"]+')
  backstage deal roulette roulette_results "${zones[@]}"

  [[ $(<"$stage_folder/server.log") =~ http\ on\ ([0-9.]+:[0-9]+) ]] || stage_failed "no HTTP port"
  heading "Baccarat, Dragon Tiger and roulette are being played, until you press Ctrl-C"
  printf '  Open http://%s/ in a browser, or in a second terminal:\n' "${BASH_REMATCH[1]}"
  printf '  %q --server %s watch baccarat\n' "$(realpath "$stage_programs/baize")" "$BAIZE_SERVER"
  wait "$stage_server" || stage_failed "the server failed"
}
