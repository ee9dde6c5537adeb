# shellcheck shell=bash
# The pile library's builds for other platforms. Only these need Emscripten, MinGW and Wine.

readonly pile_output=build-pile pile_package=client-sample/web/pile
readonly for_windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix)

# build_folder FOLDER COMMAND... configures with that CMake command and builds. It shows the report of
# the first step only if that fails.
build_folder() {
  local report
  if ! report=$("${@:2}" -B "$1" -G Ninja 2>&1); then
    printf '%s\n' "$report" >&2
    fail "CMake could not configure $1"
  fi
  cmake --build "$1" --parallel "$(build_jobs)" >&2
}

# build_pile NAME COMMAND... builds the library alone, in build-pile/NAME.
build_pile() {
  say "Building the pile library in $pile_output/$1"
  build_folder "$pile_output/$1" "${@:2}" -DBAIZE_PILE_ONLY=ON -DBAIZE_WERROR="${BAIZE_WERROR-OFF}" \
    -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG'
}

# The libraries of the C# packages carry the runtime of C++, since a player's machine may have none.
build_pile_for_csharp() {
  require pile mingw
  [[ $(uname -sm) == 'Linux x86_64' ]] || fail "the C# packages are built on Linux on x86-64"
  # Code that is never called would ask for a newer glibc than the rest does.
  build_pile linux-x64 cmake -DCMAKE_CXX_FLAGS=-ffunction-sections \
    -DCMAKE_SHARED_LINKER_FLAGS='-s -static-libstdc++ -Wl,--gc-sections'
  build_pile_for_windows
}

build_pile_for_windows() { build_pile win-x64 cmake "${for_windows[@]}" -DCMAKE_SHARED_LINKER_FLAGS=-s; }

# Prints the path of the npm package.
package_pile() {
  require pile node protoc wasm
  build_pile web emcmake cmake
  cmake -P client-sample/web/build.cmake >&2
  node "$pile_package/build.js" "$pile_output/web/lib/baize_pile.wasm"
  printf '%s/%s\n' "$pile_output" "$(npm pack --silent --pack-destination "$pile_output" "./$pile_package")"
}

test_pile() {
  require pile json browser
  # Without the macro, the code does its 128-bit arithmetic as it must under Microsoft's compiler.
  say "Building the pile library into a game"
  build_folder "$pile_output/game" cmake -S tests/embed/game -DCHECKOUT="$PWD" \
    -DCMAKE_CXX_FLAGS='-O1 -ffast-math -U__SIZEOF_INT128__' -DCMAKE_UNITY_BUILD=ON
  "$pile_output/game/run-cases" "${BAIZE_CASES-tests/cases}"

  package_pile >/dev/null
  say "Testing the npm package"
  node --test "$pile_package"/test/*.test.js
}

test_pile_under_wine() {
  require pile json mingw wine
  build_pile_for_windows
  local folder=$PWD/$pile_output/win-x64
  cmake --install "$folder" --prefix "$folder/installed" >/dev/null
  build_folder "$folder/game" cmake -S tests/embed/game -DCMAKE_PREFIX_PATH="$folder/installed" \
    "${for_windows[@]}" -DCMAKE_EXE_LINKER_FLAGS=-static
  cp "$folder/installed/bin/baize_pile.dll" "$folder/game"
  WINEPREFIX=$folder/wine WINEDEBUG=-all wine "$folder/game/run-cases.exe" "${BAIZE_CASES-tests/cases}"
}
