# shellcheck shell=bash
# A private server for scripts/demo. However the script ends, its processes and files go with it.

heading() {
  local green='' plain=''
  [[ ! -t 1 || -n ${NO_COLOR-} ]] || green=$'\e[1;32m' plain=$'\e[0m'
  printf '\n%s\n' "$green$*$plain"
}

indent() { sed 's/^./  &/'; }

# pause SECONDS slows the show for a person, and for no one else.
pause() { [[ ! -t 1 ]] || sleep "$1"; }

baize() { "$stage_programs/baize" "$@"; }

# backstage COMMAND... runs it in the background, and keeps its complaints for stage_failed. When
# told to stop, it first lets the program that it is running finish, so that none is orphaned.
backstage() {
  (
    trap 'exit 1' TERM HUP
    "$@"
  ) 2>>"$stage_folder/complaints" &
}

stage_failed() {
  cat "$stage_folder/server.log" "$stage_folder/complaints" >&2
  fail "$@"
}

# await JOB NAME waits for a job that must succeed. One whose reader has gone ends the show quietly.
await() {
  local status=0
  wait "$1" || status=$?
  ((status != 141)) || exit 141
  ((status == 0)) || stage_failed "$2 failed"
}

# open_stage FOLDER [HTTP] starts that folder's server on a free port, and aims `baize` at it.
open_stage() {
  stage_programs=$1
  [[ -x $1/baize-server && -x $1/baize ]] || fail "baize-server or baize is missing from $1"
  # The user's own settings are for another server.
  unset "${!BAIZE_@}"

  stage_folder=
  trap close_stage EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 141' PIPE
  trap 'exit 143' TERM
  stage_folder=$(mktemp -d "${TMPDIR:-/tmp}/baize-demo.XXXXXX")
  touch "$stage_folder/server.log" "$stage_folder/complaints"

  BAIZE_HTTP=${2-off} "$1/baize-server" --listen 127.0.0.1:0 --store memory \
    &>"$stage_folder/server.log" &
  stage_server=$!
  local deadline=$((SECONDS + 60)) listening='listening on ([0-9.]+:[0-9]+)[^0-9]'
  until [[ $(<"$stage_folder/server.log") =~ $listening ]]; do
    if ! kill -0 "$stage_server" 2>/dev/null || ((SECONDS > deadline)); then
      stage_failed "the server did not start"
    fi
    sleep 0.02
  done
  export BAIZE_SERVER=${BASH_REMATCH[1]}
}

close_stage() {
  trap '' HUP INT PIPE TERM
  local job
  # Newest first: a client that lost its server would spend seconds trying to get it back.
  for job in $(jobs -p | tac); do
    kill "$job" 2>/dev/null || true
    # Not `wait`: after a signal, bash can miss a job's end and then wait for the server for ever.
    while kill -0 "$job" 2>/dev/null; do sleep 0.01; done
  done
  [[ -z $stage_folder ]] || rm -rf "$stage_folder"
  trap - EXIT HUP INT PIPE TERM
}
