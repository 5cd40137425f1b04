# 64-bit Windows, for dev: built with MinGW, and tested under Wine.
# shellcheck shell=sh disable=SC2154 # dev sets $out and the lists of packages

export CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix AR=x86_64-w64-mingw32-ar

prepare() {
    need "$windows_packages"
    tools/windows/libraries.sh
    # Header-only, so the same for every system.
    cp -rup /usr/include/cglm "$out/libraries/include"
    echo '1 24 "engine/platform/windows/diorama.manifest"' | x86_64-w64-mingw32-windres -o "$out/manifest.o"
}

# Wine keeps everything under build/, offers no downloads, and leaves the user's menus alone.
start_wine() {
    need "$wine_packages"
    export WINEPREFIX="$PWD/$out/wine" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=
    export WINEPATH="Z:$PWD/$out/emulated" LC_ALL=C.UTF-8
    unset DISPLAY WAYLAND_DISPLAY
    mkdir -p "$WINEPREFIX"
    # It would otherwise start again whenever no program is running.
    wineserver --persistent || :
    trap 'wineserver --kill' EXIT
    wineboot >"$out/wine.log" 2>&1
    for font in NotoSans-Regular.ttf NotoSansArabic-Regular.ttf NotoSansHebrew-Regular.ttf \
        NotoSansDevanagari-Regular.ttf NotoSansThai-Regular.ttf NotoSansCJK-Regular.ttc; do
        cp -u /usr/share/fonts/*/noto/$font "$WINEPREFIX/drive_c/windows/Fonts"
    done
}

run_tests() {
    mkdir -p "$out/emulated"
    cat >"$out/emulated/diorama" <<'END'
#!/bin/sh
exec wine "${0%/*}/../diorama.exe" "$@"
END
    chmod +x "$out/emulated/diorama"
    $CC -O1 -municode -Iengine engine/tests/support/windows/ffmpeg_relay.c -o "$out/emulated/ffmpeg.exe"
    start_wine
    wine "$out/diorama-tests.exe" "$@"
}
