# shellcheck shell=bash
# The part of scripts/demo in which players pile chips on a table while a watcher tells of it.
# shellcheck disable=SC2154 # stage.sh sets the stage_ variables.

readonly players=(ann bob cho dev) pile_chips=2000 handful=10 chips_between_lines=125

lay_out_table() {
  baize create demo
  baize zone set demo player rect -32 -12 24 24
  baize zone set demo banker rect 8 -12 24 24
  baize zone set demo tie circle 0 -5.5 6.5
  baize zone set demo pair circle 0 7.5 4.5
}

# random_chips SEED OWNER [COUNT] prints a handful as CSV: each aimed at a zone, by an unsteady hand.
random_chips() {
  LC_ALL=C awk -v seed="$1" -v owner="$2" -v count="${3-$handful}" '
    function near(middle, reach) { return middle + reach * (rand() + rand() + rand() - 1.5) / 1.5 }
    BEGIN {
      srand(seed)
      split("1 5 5 10 25 25 100 500", values)
      split("0.8 0.9 0.9 0.9 1 1 1.1 1.2", radii)
      print "x,y,radius,value,owner"
      while (count-- > 0) {
        aim = rand()
        if (aim < 0.40)      { x = near(-20, 12); y = near(0, 12) }
        else if (aim < 0.84) { x = near(20, 12);  y = near(0, 12) }
        else if (aim < 0.95) { x = near(0, 6);    y = near(-5.5, 6) }
        else                 { x = near(0, 4);    y = near(7.5, 4) }
        kind = 1 + int(rand() * 7.999)
        printf "%.2f,%.2f,%s,%s,%s\n", x, y, radii[kind], values[kind], owner
      }
    }'
}

# play NUMBER drops one player's share of the pile.
play() {
  local turn
  RANDOM=$1
  for ((turn = 0; turn < pile_chips / handful / ${#players[@]}; turn++)); do
    random_chips "$RANDOM$1" "${players[$1]}" >"$stage_folder/hand-$1.csv"
    baize import demo "$stage_folder/hand-$1.csv" >/dev/null
    pause 0.1
  done
}

# tell DROPPED BURIED TEXT
tell() {
  local visible=$((($1 - $2) * 20 / pile_chips)) all=$(($1 * 20 / pile_chips)) bar='' cell
  for ((cell = 0; cell < 20; cell++)); do
    if ((cell < visible)); then bar+='#'; elif ((cell < all)); then bar+=.; else bar+=' '; fi
  done
  printf '  %5d  %7d  [%s]  %s\n' "$1" "$(($1 - $2))" "$bar" "$3"
}

# Reads `baize watch` in CSV until the table is deleted, and tells of a few of the changes.
narrate() {
  local cells index id dropped=0 buried=0 told=0 bets=()
  local -A at
  IFS=, read -ra cells
  for index in "${!cells[@]}"; do at[${cells[index]}]=$index; done

  while IFS=, read -ra cells; do
    id=${cells[at[id]]-}
    case ${cells[at[event]]} in
      caught_up)
        printf '  CHIPS  VISIBLE   # visible  . buried    A SAMPLE OF THE CHANGES\n'
        touch "$stage_folder/watching"
        ;;
      dropped)
        bets[id]="${cells[at[owner]]}'s ${cells[at[value]]} on ${cells[at[zone]]:-no zone}"
        ((++dropped > 3)) || tell "$dropped" "$buried" "chip $id lands: ${bets[id]}"
        ;;
      covered)
        if ((++buried == 1 || dropped >= told + chips_between_lines)); then
          tell "$dropped" "$buried" "chip ${cells[at[by]]} buries $id, ${bets[id]}"
          told=$dropped
        fi
        ;;
      deleted)
        tell "$dropped" "$buried" "in all, $dropped drops and $buried burials"
        return
        ;;
    esac
  done
  return 1
} <"$stage_folder/events"

# show_pile PICTURE
show_pile() {
  heading "A server on $BAIZE_SERVER, and a table with two rects and two circles"
  lay_out_table | indent
  pause 1

  heading "${#players[@]} clients drop $pile_chips chips side by side, while another watches"
  mkfifo "$stage_folder/events"
  backstage narrate
  local watcher=$! number playing=() summary drawn
  # Not backstage, since a watch never finishes by itself: close_stage must reach the program.
  "$stage_programs/baize" watch demo --format csv >"$stage_folder/events" \
    2>>"$stage_folder/complaints" &
  until [[ -e $stage_folder/watching ]]; do
    kill -0 "$watcher" 2>/dev/null || await "$watcher" "the watcher"
    sleep 0.02
  done
  for number in "${!players[@]}"; do
    backstage play "$number"
    playing+=($!)
  done
  for number in "${playing[@]}"; do await "$number" "a client"; done

  summary=$(baize show demo)
  drawn=$(baize render demo -- "$1")
  # The deletion follows every drop in the stream, so the watcher ends having seen them all.
  baize delete demo >/dev/null
  await "$watcher" "the watcher"

  heading "Buried chips need no drawing, and still count for their zones"
  printf '%s\n\n%s\n' "$summary" "$drawn" | indent
}
