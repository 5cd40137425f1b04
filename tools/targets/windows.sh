# 64-bit Windows, for dev: built with MinGW, and tested under Wine.
# shellcheck shell=sh disable=SC2154 # dev sets $out and the lists of packages

export CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix AR=x86_64-w64-mingw32-ar

prepare() {
    need "$windows_packages"
    tools/windows/libraries.sh
    cp -rup /usr/include/cglm "$out/libraries/include" # it is only headers
    echo '1 24 "engine/platform/windows/diorama.manifest"' | x86_64-w64-mingw32-windres -o "$out/manifest.o"

    # Tests run the `diorama` that is in this folder, and other programs through `exe`.
    mkdir -p "$out/emulated"
    ln -sfr tools/windows/wine.sh "$out/emulated/exe"
    cat >"$out/emulated/diorama" <<'END'
#!/bin/sh
exec "${0%/*}/exe" "${0%/*}/../diorama.exe" "$@"
END
    chmod +x "$out/emulated/diorama"
}

start_emulator() {
    need "$wine_packages $font_packages"
    "$out/emulated/diorama" --version >/dev/null # sets Wine up
}

run_tests() {
    start_emulator
    $CC -O1 -municode engine/tests/support/windows/ffmpeg_relay.c -o "$out/emulated/ffmpeg.exe"
    DISPLAY='' tools/windows/wine.sh "$out/diorama-tests.exe" "$@"
}

package() {
    build release diorama
    tools/windows/package.sh
}
