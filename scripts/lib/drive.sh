# shellcheck shell=bash
# What the benchmarks with a driver in tests/bench/drivers share. Source it after common.sh.

[[ ${1-} != -h && ${1-} != --help ]] || usage "$1"

# build_programs TARGET...
build_programs() {
  require build node bench drivers
  configure release -DBAIZE_TESTS=OFF -DBAIZE_BENCHMARKS=ON
  compile release --target "$@"
}

install_colyseus() {
  require node
  local folder=tests/bench/colyseus
  [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] || return 0
  say "Installing Colyseus into $folder"
  env -C "$folder" npm ci --omit=dev --no-audit --no-fund >&2
}

# drive NAME [OPTION...]
drive() { exec /usr/bin/python3 -B "tests/bench/drivers/$1.py" "${@:2}"; }
