# shellcheck shell=bash
# The C# client's parts of scripts/package and scripts/test. No other script needs .NET.
# They need pile.sh too.

readonly csharp=client-sample/csharp csharp_output=build/csharp

# Otherwise the SDK leaves build servers running after the script has ended.
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false

require_dotnet() {
  [[ $(dotnet --version 2>/dev/null) =~ ^[1-9][0-9]\. ]] ||
    fail "the C# client needs the .NET SDK 10 or later, with dotnet on the PATH. Debian has none"
}

# Debian 12's Mono is too old for .NET Standard 2.1, so this installs conda-forge's in the cache.
require_mono() {
  [[ -z ${BAIZE_MONO-} ]] || return 0
  local folder
  folder=$(cache_folder)/mono-6.12
  export BAIZE_MONO=$folder/bin/mono
  [[ ! -x $BAIZE_MONO ]] || return 0
  is_found command micromamba ||
    fail "it needs micromamba to install Mono 6.12. If you have that Mono, name it in BAIZE_MONO"
  say "Installing Mono from conda-forge into $folder"
  micromamba create --yes --quiet --prefix "$folder" --channel conda-forge mono=6.12 >&2
}

# Prints the paths of the two packages.
package_csharp() {
  require_dotnet
  require unity
  build_pile_for_csharp
  say "Packaging the C# client"
  rm -rf "$csharp_output"
  dotnet pack "$csharp/Baize.Client" --configuration Release --output "$csharp_output/packages" >&2
  dotnet publish "$csharp/Baize.Client" --configuration Release --no-build \
    --output "$csharp_output/assemblies" >&2
  cp "$csharp"/Baize.Pile/bin/Release/netstandard2.1/Baize.Pile.{dll,xml} \
    build-pile/linux-x64/lib/libbaize_pile.so build-pile/win-x64/bin/baize_pile.dll "$csharp_output/assemblies"
  printf '%s\n' "$csharp_output"/packages/*.nupkg
  /usr/bin/python3 scripts/lib/unity_package.py --source "$csharp/unity/package" \
    --assemblies "$csharp_output/assemblies" --output "$csharp_output/packages"
}

test_csharp() {
  require_dotnet
  require_mono
  require csharp
  if [[ -z ${BAIZE_BIN-} ]]; then
    # The preset of scripts/test, so that neither undoes the other's build.
    require build node test
    say "Building the programs"
    configure test -DBAIZE_BENCHMARKS=OFF
    compile test --target baize baize-server
    export BAIZE_BIN=$PWD/build/bin
  fi

  build_pile_for_csharp
  say "Building the C# projects, under the analysers"
  dotnet build "$csharp/Baize.slnx" --configuration Release
  say "Running their tests"
  dotnet test "$csharp/Baize.slnx" --configuration Release --no-build
  package_csharp >/dev/null

  # These two run side by side, since the tests spend much of their time waiting for servers.
  say "Testing the packages, and checking the format"
  local status=0
  Configuration=Release dotnet format "$csharp/Baize.slnx" --verify-no-changes --no-restore &
  /usr/bin/python3 -B -m pytest -p no:cacheprovider -q tests/e2e/csharp || status=$?
  wait $! || fail "findings from dotnet format"
  return "$status"
}
