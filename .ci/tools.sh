# shellcheck shell=bash
# Sourced by every CI script. Installs the tools that a script names, if they are missing.

TOOLS=${ARCWAY_TOOLS:-$HOME/.cache/arcway-tools}

# need_debian PACKAGE...
need_debian() {
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# need_conda NAME SPEC...: installs into $TOOLS/NAME. A spec is PACKAGE or PACKAGE=VERSION.
need_conda() {
    local prefix=$TOOLS/$1 spec record verb=create
    shift
    [[ ! -d $prefix/conda-meta ]] || verb=install
    for spec; do
        record="$spec-[0-9]*"
        [[ $spec != *=* ]] || record="${spec/=/-}[.-]*"
        if ! compgen -G "$prefix/conda-meta/$record.json" >/dev/null; then
            micromamba "$verb" -q -y -p "$prefix" -c conda-forge "$@" >&2
            return
        fi
    done
}

# has_notices PACKAGE_FOLDER CRATE_FOLDER: the package's notices open with the crate's current ones.
has_notices() {
    local notices
    notices=$("$(dirname "${BASH_SOURCE[0]}")/../licences/notices" "$2")
    [[ -f $1/LICENSE-APACHE && $(<"$1/THIRD-PARTY.txt") == "$notices"* ]] ||
        { echo "FAILED: $1 lacks the current licence notices: run make notices" >&2 && return 1; }
}

# The oldest Rust that arcway supports, with every target it is built for, in $TOOLS/cross.
need_cross_rust() {
    local version=1.93.1
    need_conda cross {rust,rust-src}=$version rust-std-wasm32-unknown-unknown=$version \
        rust-std-aarch64-{unknown-linux-gnu,linux-android,apple-ios,apple-darwin}=$version \
        rust-std-x86_64-pc-windows-msvc=$version
}
