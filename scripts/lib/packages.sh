# shellcheck shell=bash
# What Baize needs from the system, and how it is installed. common.sh sources this file.

# Each line is a group, a Debian package, and how to find the same thing on another system.
readonly packages='
build  g++                 command  c++
build  cmake               command  cmake
build  ninja-build         command  ninja
build  ccache              command  ccache
build  libboost-dev        header   boost/version.hpp
build  libboost-url-dev    header   boost/url.hpp
build  libprotobuf-dev     header   google/protobuf/message.h
build  protobuf-compiler   command  protoc
build  libspdlog-dev       header   spdlog/spdlog.h
build  libfmt-dev          header   fmt/core.h
build  libcli11-dev        header   CLI/CLI.hpp
build  nlohmann-json3-dev  header   nlohmann/json.hpp
build  libsqlite3-dev      header   sqlite3.h
build  libpq-dev           command  pg_config
build  libxxhash-dev       header   xxhash.h
build  libssl-dev          header   openssl/ssl.h
build  libcpp-jwt-dev      header   jwt/jwt.hpp
build  prometheus-cpp-dev  header   prometheus/text_serializer.h
node   npm                 node     18
test   libgtest-dev        header   gtest/gtest.h
test   libgmock-dev        header   gmock/gmock.h
test   python3-pytest      module   pytest
test   python3-protobuf    module   google.protobuf
test   openssl             command  openssl
test   curl                command  curl
test   php-cli             command  php
test   postgresql          command  initdb
test   promtool            command  promtool
test   nginx               command  nginx
test   pgbouncer           command  pgbouncer
test   python3-websocket   module   websocket
test   python3-jwt         module   jwt
release  libfaketime       command  faketime
browser  chromium          command  chromium
fuzz   clang               command  clang++
fuzz   libclang-rt-dev     header   sanitizer/asan_interface.h
fuzz   llvm                command  llvm-symbolizer
bench  libbenchmark-dev    header   benchmark/benchmark.h
lint   git                 command  git
lint   clang-format        command  clang-format
lint   clang-tidy          command  clang-tidy
lint   shellcheck          command  shellcheck
lint   flake8              module   flake8
lint   mypy                module   mypy
plot   gnuplot-nox         command  gnuplot
bare   git                 command  git
bare   debootstrap         command  debootstrap
deb    dpkg-dev            command  dpkg-shlibdeps
deb    file                command  file
unity  python3             module   json
csharp  g++                command  c++
csharp  zlib1g-dev         header   zlib.h
csharp  protobuf-compiler  command  protoc
csharp  python3-protobuf   module   google.protobuf
csharp  python3-pytest     module   pytest
csharp  postgresql         command  initdb
pile   g++                 command  c++
pile   cmake               command  cmake
pile   ninja-build         command  ninja
pile   libboost-dev        header   boost/version.hpp
json   nlohmann-json3-dev  header   nlohmann/json.hpp
protoc  protobuf-compiler  command  protoc
wasm   emscripten          command  emcmake
mingw  g++-mingw-w64-x86-64-posix  command  x86_64-w64-mingw32-g++-posix
wine   wine                command  wine
wine   wine64              command  wine
image  buildah             command  buildah
image  iproute2            command  ip
drivers  python3           module   json
bettor  python3-protobuf   module   google.protobuf
wrk    wrk                 command  wrk
redis  redis-server        command  redis-server
postgres  postgresql       command  initdb
postgres  python3-protobuf  module  google.protobuf
neighbours  openssl        command  openssl
neighbours  python3-protobuf  module  google.protobuf
geos   libgeos-dev         header   geos_c.h
garbage  openssl           command  openssl
'

# Prints 12 or 13 on those releases of Debian, and nothing elsewhere.
debian_release() {
  [[ -r /etc/os-release ]] || return 0
  if grep -qx 'ID=debian' /etc/os-release; then
    sed -n 's/^VERSION_ID="\(1[23]\)"$/\1/p' /etc/os-release
  fi
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# is_found KIND NAME
is_found() {
  case $1 in
    command) PATH=$PATH:/usr/sbin command -v "$2" ;;
    header) "${CXX:-c++}" -std=c++20 -E -x c++ - <<<"#include <$2>" ;;
    node) command -v npm && node --eval "process.exit(parseInt(process.versions.node) < $2 ? 1 : 0)" ;;
    module) /usr/bin/python3 -c "import $2" ;;
  esac &>/dev/null
}

install_packages() {
  say "Installing with apt: $*"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    fail "there is no sudo. As root, run: apt-get update && apt-get install $*"
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  local install=(install --no-install-recommends "$@")
  # One broken source of the user's fails the update, though Debian's own lists have arrived.
  as_root "${apt[@]}" update >&2 || say "Some package lists did not update; trying with the rest"

  # On Debian 12, Boost 1.81's headers replace those of 1.74. At a terminal, apt asks first.
  local replaced
  replaced=$("${apt[@]}" --simulate "${install[@]}" | awk '$1 == "Remv" { printf " %s", $2 }') || true
  [[ -z $replaced ]] || say "These conflict with them and will be removed:$replaced"
  [[ -n $replaced && -t 0 ]] || install+=(--yes)
  as_root "${apt[@]}" "${install[@]}" >&2 || fail "apt did not install: $*"
}

# service_package RELEASE PROGRAM prints the package that holds the program, if installing that
# package would start a system service. Otherwise it fails.
service_package() {
  case $1:$2 in
    12:promtool) echo prometheus ;;
    *:nginx | *:pgbouncer) echo "$2" ;;
    *) return 1 ;;
  esac
}

lacks_libraries() { [[ $(ldd "$1" 2>/dev/null) == *'not found'* ]]; }

# unpack_program PACKAGE PROGRAM puts that one program into the cache, where the tests look for it,
# and so starts no service. It prints the packages of the shared libraries that are yet to install.
unpack_program() {
  local package=$1 name=$2 cache download library
  cache=$(cache_folder)
  if is_found command "$name"; then return 0; fi
  if [[ -x $cache/$name ]] && ! lacks_libraries "$cache/$name"; then return 0; fi
  say "Unpacking $name from Debian's $package into $cache"
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/download.XXXXXX")
  (
    cd "$download" || exit
    apt-get -q download "$package" ||
      { as_root apt-get -q update || true; apt-get -q download "$package"; }
  ) >&2 || fail "apt did not download $package"
  dpkg-deb --extract "$download"/*.deb "$download"
  mv "$download"/usr/*bin/"$name" "$cache/$name" || fail "$package does not hold $name"
  if lacks_libraries "$cache/$name"; then
    # The names of these packages differ from one release of Debian to the next.
    dpkg-deb --field "$download"/*.deb Depends | tr ',' '\n' | while read -r library _; do
      [[ $library != lib* ]] || is_installed "$library" || echo "$library"
    done
  fi
  rm -r "$download"
}

# require GROUP... installs what is missing of those groups on Debian 12 and 13. Elsewhere it names
# what is missing, and stops.
require() {
  local release group package kind name service libraries missing=()
  release=$(debian_release)
  while read -r group package kind name; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    if [[ $kind == node ]] && is_found node "$name"; then
      # A Node.js from elsewhere serves as well as Debian's, and may conflict with it.
      continue
    elif [[ -z $release && $kind == node ]]; then
      missing+=("Node.js $name or later, with npm (Debian's $package)")
    elif [[ -z $release ]]; then
      is_found "$kind" "$name" || missing+=("the $kind $name (Debian's $package)")
    elif service=$(service_package "$release" "$name"); then
      libraries=$(unpack_program "$service" "$name")
      [[ -z $libraries ]] || mapfile -t -O "${#missing[@]}" missing <<<"$libraries"
    else
      [[ $release:$package != 12:libboost*-dev ]] || package=${package%-dev}1.81-dev
      is_installed "$package" || missing+=("$package")
    fi
  done <<<"$packages"

  ((${#missing[@]} > 0)) || return 0
  if [[ -z $release ]]; then
    fail "set-up is automatic only on Debian 12 and 13. Install these, then run it again:$(
      printf '\n  %s' "${missing[@]}"
    )"
  fi
  install_packages "${missing[@]}"
}
