# shellcheck shell=bash
# Bare Debian roots, which debootstrap makes, for tests that must find nothing installed.

declare -A suites=([12]=bookworm [13]=trixie)
PATH=$PATH:/usr/sbin

# Every mount is made in a namespace that ends with its processes, so none is ever visible here,
# and deleting a root cannot reach through one.
isolated() { as_root unshare --mount --propagation private --pid --fork --kill-child "$@"; }

# unpack RELEASE FOLDER puts a pristine root in the folder, bootstrapping it the first time.
unpack() {
  local archive
  archive=$(cache_folder)/debian-$1.tar
  as_root mkdir "$2"
  if [[ -f $archive ]]; then
    as_root tar --extract --numeric-owner --file "$archive" --directory "$2"
    return
  fi
  say "Bootstrapping Debian $1, to be kept as $archive"
  isolated debootstrap --variant=minbase "${suites[$1]}" "$2"
  as_root chroot "$2" apt-get clean
  mkdir -p "${archive%/*}"
  as_root tar --create --numeric-owner --one-file-system --directory "$2" . >"$archive.part"
  mv "$archive.part" "$archive"
}

# enter FOLDER COMMAND... runs the command in that root, with only the network's settings.
enter() {
  local name variables=(HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin)
  for name in http_proxy https_proxy no_proxy CMAKE_BUILD_PARALLEL_LEVEL; do
    [[ -z ${!name-} ]] || variables+=("$name=${!name}")
  done
  if [[ -f ${NODE_EXTRA_CA_CERTS-} ]]; then
    as_root cp --dereference "$NODE_EXTRA_CA_CERTS" "$1/etc/proxy-ca.pem"
    variables+=(NODE_EXTRA_CA_CERTS=/etc/proxy-ca.pem)
  fi
  as_root cp --dereference --remove-destination /etc/hosts /etc/resolv.conf "$1/etc/"
  # shellcheck disable=SC2016 # The inner shell expands these.
  isolated bash -ec '
    mount --types proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    chroot "$@"
    exit' enter "$1" env --ignore-environment "${variables[@]}" "${@:2}"
}
