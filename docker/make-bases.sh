#!/usr/bin/env bash
# Makes the two base images on a machine that can pull none: weiss-base-runtime and weiss-base-build.
# Run it as root, from the repository's root. It needs debootstrap, and takes this machine's Rust toolchain.
# The build base holds every crate and wheel, so that building from it needs no network.
set -euo pipefail

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
pack() { tar -C "$root" -c . | docker import "${@:2}" - "$1"; }

debootstrap --variant=minbase --include=python3 bookworm "$root" >/dev/null
rm -rf "$root"/var/cache/apt/archives/*.deb
pack weiss-base-runtime

chroot "$root" sh -c 'apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev python3-venv' >/dev/null
sysroot=$(rustc --print sysroot)
mkdir -p "$root"/opt/rust/bin "$root"/.cargo
cp "$sysroot"/bin/{cargo,rustc} "$root"/opt/rust/bin
cp -a "$sysroot"/lib "$root"/opt/rust
cargo vendor --quiet --locked --manifest-path engine/Cargo.toml "$root"/opt/crates
printf '[source.crates-io]\nreplace-with = "local"\n[source.local]\ndirectory = "/opt/crates"\n' >"$root"/.cargo/config.toml
mapfile -t needs < <(python3 -c '
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))
print(*project["project"]["dependencies"], *project["build-system"]["requires"], sep="\n")')
python3 -m pip download --quiet --only-binary :all: --python-version 3.11 --constraint constraints.txt \
  --dest "$root"/opt/wheels "${needs[@]}"
pack weiss-base-build --change 'ENV PATH=/opt/rust/bin:/usr/sbin:/usr/bin PIP_NO_INDEX=1 PIP_FIND_LINKS=/opt/wheels'
