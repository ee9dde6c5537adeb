# shellcheck shell=bash
# What all the scripts share. Sourcing it moves to the top of the repository.

set -euo pipefail
unset CDPATH
script_path=$(cd "$(dirname "$0")" && pwd)/${0##*/}
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# usage [ARGUMENT] prints the comment at the top of the script and stops: with status 0 if the
# argument asked for that, and otherwise with 2.
usage() {
  local text
  text=$(sed -n '2,/^$/s/^# \{0,1\}//p' "$script_path")
  if [[ ${1-} == -h || ${1-} == --help ]]; then
    printf '%s\n' "$text"
    exit 0
  fi
  printf '%s\n' "$text" >&2
  exit 2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

cache_folder() { printf '%s\n' "${XDG_CACHE_HOME:-$HOME/.cache}/baize"; }

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# How many compilers may run at once: one a core, while each has the memory that Asio can need.
build_jobs() {
  if [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL-} ]]; then
    printf '%s\n' "$CMAKE_BUILD_PARALLEL_LEVEL"
    return
  fi
  local jobs bytes bytes_a_job=$((1536 * 1024 * 1024))
  jobs=$(cores)
  # A container's limit can be far below what the machine has free.
  for bytes in \
    "$(awk '$1 == "MemAvailable:" { printf "%.0f", $2 * 1024 }' /proc/meminfo 2>/dev/null)" \
    "$(cat /sys/fs/cgroup/memory.max 2>/dev/null)" \
    "$(cat /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null)"; do
    if [[ $bytes =~ ^[0-9]+$ ]] && ((bytes / bytes_a_job < jobs)); then
      jobs=$((bytes / bytes_a_job))
    fi
  done
  printf '%s\n' "$((jobs > 0 ? jobs : 1))"
}

# configure PRESET [CMAKE_ARGUMENT...] shows CMake's report only if it fails.
configure() {
  local report
  if ! report=$(cmake --preset "$@" 2>&1); then
    printf '%s\n' "$report" >&2
    fail "CMake could not configure the preset $1"
  fi
}

# compile PRESET [CMAKE_ARGUMENT...]
compile() { cmake --build --preset "$@" --parallel "$(build_jobs)" >&2; }
