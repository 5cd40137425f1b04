# 64-bit Arm Linux, for dev. Debian's arm64 libraries are unpacked under build/, and never installed.
# shellcheck shell=sh disable=SC2154 # dev sets $out and the lists of packages

sysroot=$PWD/$out/sysroot
export CC="aarch64-linux-gnu-gcc --sysroot=$sysroot" CXX="aarch64-linux-gnu-g++ --sysroot=$sysroot"
export AR=aarch64-linux-gnu-ar
export PKG_CONFIG_SYSROOT_DIR="$sysroot"
export PKG_CONFIG_LIBDIR="$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig"

# apt with the system's sources, but with a state of its own.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none \
        -o Dir::State="$PWD/$out/apt" -o Dir::State::status="$PWD/$out/apt/status" \
        -o Dir::Cache="$PWD/$out/apt" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}

fetch_sysroot() {
    echo "Fetching Debian's arm64 libraries into $sysroot" >&2
    rm -rf "$sysroot" "$out/apt"
    mkdir -p "$sysroot" "$out/apt/lists/partial" "$out/apt/archives/partial"
    : >"$out/apt/status"
    arm_apt update
    arm_apt install --download-only --no-install-recommends "$@"
    # Only libraries and headers are wanted. C's own headers come with the compiler, and a GPU's driver is large.
    find "$out/apt/archives" -regex '.*/\(lib\|zlib\|[^/]*-dev_\)[^/]*deb' |
        grep -vE '/linux-|/lib(c6-dev|llvm|z3|gl1-mesa-dri|perl|python|boost|icu-dev|stdc..-.*-dev|gcc-.*-dev|[a-z]*san[0-9])' |
        xargs -P "$(nproc)" -I{} dpkg-deb -x {} "$sysroot"
    find "$sysroot" -lname '/*' | while read -r link; do ln -sfnr "$sysroot$(readlink "$link")" "$link"; done
    rm -rf "$out/apt"
}

prepare() {
    need "$arm_packages"
    # shellcheck disable=SC2046,SC2086 # one word for each package
    set -- $(printf '%s\n' $build_packages libcmocka-dev | grep '^lib')
    [ "$*" != "$(cat "$sysroot/packages" 2>/dev/null)" ] || return 0
    fetch_sysroot "$@"
    echo "$*" >"$sysroot/packages"

    # Tests run the `diorama` that is beside them.
    mkdir -p "$out/emulated"
    cat >"$out/emulated/diorama" <<'END'
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L "${0%/*}/../sysroot" "${0%/*}/../diorama" "$@"
END
    chmod +x "$out/emulated/diorama"
}

run_tests() {
    cp "$out/diorama-tests" "$out/libdiorama-draco.so" "$out/emulated"
    qemu-aarch64 -cpu neoverse-n1 -L "$sysroot" "$PWD/$out/emulated/diorama-tests" "$@"
}
