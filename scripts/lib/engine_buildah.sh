# shellcheck shell=bash
# The container of scripts/test-image where no engine runs: a chroot that buildah makes, on a base
# from debootstrap. It has a network namespace of its own, wired only to another for the client.

# shellcheck source=scripts/lib/bare.sh
source scripts/lib/bare.sh
require bare image

image=localhost/baize-test
name=baize-test-$$
work=$(mktemp --directory "${TMPDIR:-/var/tmp}/baize-image.XXXXXX")
storage=$(cache_folder)/buildah
buildah=(env BUILDAH_ISOLATION=chroot buildah --storage-driver vfs
  --root "$storage/root" --runroot "$storage/run")

buildah() { as_root "${buildah[@]}" "$@"; }

build_image() {
  local base=localhost/baize-base
  if ! buildah inspect --type image "$base" &>/dev/null; then
    unpack 13 "$work/base"
    buildah from --name "$name-base" scratch >/dev/null
    buildah copy --quiet "$name-base" "$work/base" /
    buildah commit --quiet --rm --format docker "$name-base" "$base" >/dev/null
  fi
  buildah build --pull-never --format docker --file docker/Dockerfile --tag "$image" \
    --build-arg BASE="$base" --build-arg CMAKE_BUILD_PARALLEL_LEVEL="$(build_jobs)" "$@" .
  buildah rmi --prune >/dev/null
}

image_bytes() { as_root du --summarize --bytes --one-file-system "$root" | cut -f1; }

image_setting() {
  buildah inspect --type image --format "{{with .Docker.Config}}$1{{end}}" "$image"
}

make_container() {
  buildah from --pull-never --name "$name" "$image" >/dev/null
  root=$(buildah mount "$name")
  # As Docker does, fill a new volume with what the image has there, owner and all.
  as_root cp --archive "$root/data" "$work/volume"
  volumes=(--volume "$work/volume:/data")
  # buildah has no read-only root, so every other folder that the user could write is mounted so.
  local folder
  while read -r folder; do
    [[ $folder == data ]] || volumes+=(--volume "$root/$folder:/$folder:ro")
  done < <(as_root find "$root" -type d \( -perm -o+w -o ! -user root \) -prune -printf '%P\n')

  local side host=1
  as_root ip netns add "$name-inside"
  as_root ip netns add "$name-outside"
  as_root ip -netns "$name-inside" link add wire type veth peer wire netns "$name-outside"
  for side in inside outside; do
    as_root ip -netns "$name-$side" address add "192.0.2.$((host++))/24" dev wire
    as_root ip -netns "$name-$side" link set wire up
    as_root ip -netns "$name-$side" link set lo up
  done
}

inside() {
  as_root nsenter --net="/run/netns/$name-inside" \
    "${buildah[@]}" run --network host --cap-drop ALL "${volumes[@]}" "$name" "$@"
}

outside() { as_root nsenter --net="/run/netns/$name-outside" "$@"; }

start_container() {
  [[ -n ${root-} ]] || make_container
  local command
  read -ra command <<<"$(image_setting '{{range .Entrypoint}}{{.}} {{end}}{{range .Cmd}}{{.}} {{end}}')"
  # shellcheck disable=SC2016 # The inner shell expands these.
  inside sh -c 'echo "$$" >&2; exec "$@" 2>&1' start "${command[@]}" >"$work/log" 2>"$work/pid" &
  container=$!
  eventually "the container to start" grep -x '[0-9]\+' "$work/pid"
  # shellcheck disable=SC2034 # For the caller.
  address=192.0.2.1:7340
}

# shellcheck disable=SC2034 # `status` is for the caller.
stop_container() {
  as_root kill -s "$1" "$(grep -x '[0-9]\+' "$work/pid")"
  status=0
  wait "$container" || status=$?
  container=
  : >"$work/pid"
}

container_log() { cat "$work/pid" "$work/log"; }

remove_container() {
  set +e
  {
    [[ -z ${container-} ]] || stop_container KILL
    as_root ip netns delete "$name-inside"
    as_root ip netns delete "$name-outside"
    buildah rm "$name" "$name-base"
  } &>/dev/null
  as_root rm -rf --one-file-system "$work"
}
