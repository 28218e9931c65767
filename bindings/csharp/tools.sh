# shellcheck shell=bash
# Sourced by the C# and Unity scripts.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=.ci/tools.sh
source "$ROOT/.ci/tools.sh"
VERSION=$(sed -n 's/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 MSBUILDDISABLENODEREUSE=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true UseSharedCompilation=${UseSharedCompilation:-false}

need_dotnet() {
    command -v dotnet >/dev/null && return
    need_conda dotnet dotnet-sdk=8.0.408
    export DOTNET_ROOT=$TOOLS/dotnet/lib/dotnet
    PATH=$DOTNET_ROOT:$PATH
}

need_mono() {
    command -v mono >/dev/null && return
    need_conda mono mono=6.12
    PATH=$PATH:$TOOLS/mono/bin
}

# gather_libraries DIR [RID=FILE...]: puts each given library in DIR/RID, and builds this machine's
# unless it was given.
gather_libraries() {
    local into=$1 given rid file
    shift
    for given; do
        rid=${given%%=*} file=${given#*=}
        if [[ ! $given =~ ^[a-z0-9-]+= || ! -f $file ]]; then
            echo "'$given' is not RID=FILE, such as win-x64=arcway.dll, with a file that exists" >&2
            return 2
        fi
        mkdir -p "$into/$rid"
        cp "$file" "$into/$rid/$(library_name "$rid")"
    done
    build_library "$into" "$(host_rid)"
}

# build_library DIR RID CMAKE_OPTION...: does nothing if DIR/RID was given.
build_library() {
    local build=$ROOT/target/dotnet/$2
    [[ ! -d $1/$2 ]] || return 0
    command -v cmake >/dev/null || need_debian cmake
    cmake -S "$ROOT" -B "$build" -DARCWAY_SHARED=ON "${@:3}" >/dev/null
    CARGO_TERM_QUIET=true cmake --build "$build" >/dev/null
    mkdir -p "$1/$2"
    cp "$build/lib/$(library_name "$2")" "$1/$2/"
}

# cross_library DIR RID SYSTEM COMPILER RUST_TARGET: builds it if the tools that .ci/platforms
# installs are here, unless ARCWAY_CROSS is 0.
cross_library() {
    local cargo=$TOOLS/cross/bin/cargo
    [[ ${ARCWAY_CROSS:-1} != 0 && -x $cargo ]] && command -v "$4" >/dev/null || return 0
    PATH=$TOOLS/cross/bin:$PATH build_library "$1" "$2" -DCMAKE_SYSTEM_NAME="$3" \
        -DCMAKE_C_COMPILER="$4" -DARCWAY_CARGO="$cargo" -DARCWAY_RUST_TARGET="$5"
}

# windows_library DIR. conda-forge has no standard library for this target, so it is built too.
windows_library() {
    RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind \
        CARGO_UNSTABLE_BUILD_STD_FEATURES=panic-unwind \
        cross_library "$1" win-x64 Windows x86_64-w64-mingw32-gcc x86_64-pc-windows-gnu
}

library_name() {
    case $1 in
    win-*) echo arcway.dll ;;
    osx*) echo libarcway.dylib ;;
    ios-* | browser-*) echo libarcway.a ;;
    *) echo libarcway.so ;;
    esac
}

# This machine, as .NET names it.
host_rid() {
    local host cpu=x64
    host=$(rustc --print host-tuple)
    [[ $host != aarch64-* ]] || cpu=arm64
    case $host in
    *-windows-*) echo "win-$cpu" ;;
    *-darwin) echo "osx-$cpu" ;;
    *-musl) echo "linux-musl-$cpu" ;;
    *) echo "linux-$cpu" ;;
    esac
}

# build_on_package DIR NAME: builds the project in DIR/NAME on the package in DIR/feed.
build_on_package() {
    cp "$ROOT"/bindings/csharp/{Directory.Build.props,nuget.config} "$1"
    dotnet build "$1/$2" -c Release -v quiet -p:ArcwayVersion="$VERSION" \
        -p:RestoreSources="$1/feed" -p:RestorePackagesPath="$1/packages"
}

# build_benchmark DIR. It has its own copy of the imports, to time the bare calls.
build_benchmark() {
    cp -r "$ROOT/bindings/csharp/Benchmark" "$1"
    cp "$ROOT/bindings/csharp/Arcway/Generated/Native.cs" "$1/Benchmark"
    build_on_package "$1" Benchmark
}

# run_on_both DIR NAME ARGUMENT...: runs what build_on_package built, on .NET and then on Mono.
run_on_both() {
    local built=$1/target/bin/$2 package=$1/packages/arcway/$VERSION name=$2
    shift 2
    dotnet "$built/release_net8.0/$name.dll" "$@"
    cp "$package/lib/netstandard2.1/Arcway.dll" "$package/runtimes/$(host_rid)"/native/* \
        "$built/release_netstandard2.1"
    mono "$built/release_netstandard2.1/$name.dll" "$@"
}
