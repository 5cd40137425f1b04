#!/bin/sh
# wine.sh PROGRAM.exe [ARGUMENTS]: runs it in a Wine that lives in build/windows, which is set up on first use.
set -eu
linux_ffmpeg=$(command -v ffmpeg || :)
PATH=$PATH:/usr/bin # a test may have emptied it, to hide ffmpeg
out=$(realpath "$(dirname "$(realpath "$0")")/../../build/windows")
# Wine is to offer no downloads, and to leave the user's menus alone.
export WINEPREFIX="$out/wine" WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=
export WINEPATH="${linux_ffmpeg:+Z:$out/emulated}" LC_ALL=C.UTF-8
unset WAYLAND_DISPLAY
# Debian's Wine fails to start now and then, when its heap is put at random where Windows keeps a page.
wine=wine
if setarch -R true 2>/dev/null; then wine="setarch -R wine"; fi

if [ ! -f "$WINEPREFIX/ready" ]; then
    DISPLAY='' $wine wineboot </dev/null >"$out/wine.log" 2>&1
    wineserver --wait
    for font in Sans-Regular.ttf SansArabic-Regular.ttf SansHebrew-Regular.ttf SansDevanagari-Regular.ttf \
        SansThai-Regular.ttf SansCJK-Regular.ttc; do
        cp /usr/share/fonts/*/noto/Noto$font "$WINEPREFIX/drive_c/windows/Fonts"
    done
    touch "$WINEPREFIX/ready"
fi

# A running Wine has one display, so a window test, which has its own, starts another on the same drives.
if [ "${SDL_VIDEODRIVER:-}" = x11 ] && [ -n "${DISPLAY:-}" ] && [ -n "${DIORAMA_CACHE:-}" ]; then
    unset SDL_VIDEODRIVER
    WINEPREFIX=$DIORAMA_CACHE-wine$DISPLAY
    if mkdir "$WINEPREFIX" 2>/dev/null; then
        cp "$out"/wine/*.reg "$out/wine/.update-timestamp" "$WINEPREFIX"
        ln -s "$out/wine/drive_c" "$out/wine/dosdevices" "$WINEPREFIX"
    fi
fi
exec $wine "$@"
