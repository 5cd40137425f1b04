#!/bin/sh
# Packs a project that uses every library, and runs it in a root that has only the C and C++ runtimes.
# It needs build/diorama, the packages of ./dev test, and root for chroot.
set -eu
cd "$(dirname "$0")/.."
. tools/packages.sh
source=$PWD
PATH=$source/build:$PATH
export DIORAMA_CACHE=
work=$(mktemp -d)
cd "$work"
# shellcheck source=engine/tests/app/drive.sh
. "$source/engine/tests/app/drive.sh"

mkdir project bare
for library in $(ldd "$source/build/libdiorama-draco.so" | grep -v draco | grep -o '/[^ ]*'); do
    install -D "$library" "bare$library"
    case $library in */libc.so.6) # and the other parts of C's runtime
        for part in pthread.so.0 dl.so.2 rt.so.1 resolv.so.2; do cp "${library%c.so.6}$part" "bare${library%/*}"; done
        ;;
    esac
done
(
    cd project
    sed '/^end/d' "$source/engine/tests/ports/room.scn" >room.scn
    printf 'include room.scn\nsound tone.ogg\nscript tour.lua\nend\n' >main.scn
    echo end >>room.scn
    printf 'caption("שלום office")\nscene.camera:move_by({-0.1, 0, 0}, 60)\n' >tour.lua
    ffmpeg -v error -f lavfi -i sine=d=1:r=22050 tone.ogg
    convert -size 16x16 gradient:red-blue picture.webp
    diorama render "$source/scenes/01-quad.scn" --size 32x16 -o sky.exr
    cp /usr/share/assimp/models/glTF2/draco/* /usr/share/assimp/models/PLY/cube.ply .
    7z a parts.7z cube.ply >/dev/null && rm cube.ply
    cat >models.scn <<'END'
mount parts.7z
lighting physical
environment sky.exr
bounce 0
camera 0 1 9  0 0 -1  0 1 0  60
object 2CylinderEngine.gltf 0 0 0  0 0 0  0.01 0.01 0.01
object cube.ply 0 2 0
object box 2 2 0
    image picture.webp
END
    if [ -n "${DIORAMA_CORPUS:-}" ]; then
        cp "$DIORAMA_CORPUS/gltf/Duck-meshopt.glb" . && echo 'object Duck-meshopt.glb -2 2 0' >>models.scn
    fi
    echo end >>models.scn
)
diorama pack project --exe -o bare/packed 2>notes || { cat notes && exit 1; }

# same FILE ARGUMENTS...
same() {
    file=$1
    shift
    diorama render project --strict --size 160x90 "$@" -o "$file"
    as_root chroot bare /packed render --strict --size 160x90 "$@" -o "$file"
    cmp "$file" "bare/$file"
}
same room.png
same sound.wav --duration 0.5
same models.png --scene models.scn

open_display 320x240
in_background as_root env DISPLAY="$DISPLAY" SDL_AUDIODRIVER=disk chroot bare /packed --size 320x240 >>said 2>&1
program=$!
# Without X11's own files, the window has no title to find it by.
eventually xdotool search --onlyvisible --class . windowfocus
eventually grep -qsP '[^\x00]' bare/sdlaudio.raw
xdotool key Next F2
eventually says 'camera 0 1 9 '
close_window
as_root rm -rf "$work"
echo "A packed program works with only the C and C++ runtimes."
