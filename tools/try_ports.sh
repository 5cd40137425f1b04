#!/bin/sh
# Builds both ports and tries them under their emulators. `./dev test TARGET` runs all the tests, and takes far longer.
set -eu
cd "$(dirname "$0")/.."
. tools/packages.sh
source=$PWD
need "$build_packages $test_packages $port_packages"

# A project is packed here with the zip's diorama.exe, and started as by a double click.
try_packed_for_windows() (
    PATH=$source/build:$source/build/windows/emulated:$PATH
    work=$source/build/windows/trial
    rm -rf "$work" && mkdir -p "$work/project" && cd "$work"
    export DIORAMA_CACHE="$work/cache"
    # shellcheck source=engine/tests/app/drive.sh
    . "$source/engine/tests/app/drive.sh"

    7z x "$source"/build/diorama-*-windows.zip >/dev/null
    printf 'backcolour 0 1 0\nobject box\ncamera 1 2 3  0 0 -1  0 1 0  60\nend\n' >project/main.scn
    printf 'backcolour 0 0 1\nobject box\ncamera 7 8 9  0 0 -1  0 1 0  60\nend\n' >project/other.scn
    diorama pack project --exe --for windows --runtime diorama-*/diorama.exe -o packed.exe
    open_display 1280x720
    in_background exe ./packed.exe >>said 2>&1
    program=$!
    focus
    eventually shows 900 200 00FF00
    xdotool key Next
    eventually shows 900 200 0000FF
    close_window
    WINEPREFIX=$DIORAMA_CACHE-wine$DISPLAY wineserver --kill || : # or it outlives its display
    echo "A program that was packed for Windows shows its scenes."
)

# The suites are those that lean on the system, on the libraries, or on the vector layer.
./dev test windows windows base archive image font gltf app_panorama pack
./dev compare windows
./dev package windows
try_packed_for_windows

./dev test arm base elementary rays collision clusters canvas texture image gltf sampling render_coverage
./dev compare arm
