# shellcheck shell=bash
# The container of scripts/test-image, under Docker. Its port is published on loopback alone.

image=baize-test
name=baize-test-$$

build_image() {
  docker build --file docker/Dockerfile --tag "$image" --build-arg CMAKE_BUILD_PARALLEL_LEVEL "$@" .
}

image_bytes() { docker image inspect --format '{{.Size}}' "$image"; }

# image_setting TEMPLATE prints a part of the image's configuration.
image_setting() { docker image inspect --format "{{with .Config}}$1{{end}}" "$image"; }

# start_container starts a new container on the test's one volume, and sets `address`.
start_container() {
  docker rm --force "$name" &>/dev/null || true
  docker run --detach --name "$name" --read-only --cap-drop ALL --security-opt no-new-privileges \
    --volume "$name:/data" --publish 127.0.0.1::7340 "$image" >/dev/null
  # shellcheck disable=SC2034 # For the caller.
  address=$(docker port "$name" 7340/tcp)
}

# stop_container SIGNAL waits for the end, and sets `status`.
stop_container() {
  docker kill --signal "$1" "$name" >/dev/null
  # shellcheck disable=SC2034 # For the caller.
  status=$(docker wait "$name")
}

container_log() { docker logs "$name" 2>&1; }
inside() { docker exec "$name" "$@"; }
outside() { "$@"; }

remove_container() {
  docker rm --force "$name" &>/dev/null || true
  docker volume rm "$name" &>/dev/null || true
}
