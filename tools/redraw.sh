#!/bin/sh
# Remakes the files that the engine generates for itself, with the diorama that is on the path.
# usage: tools/redraw.sh textures|kit|archive|tutorials|showcase FOLDER
# FOLDER is the project itself for `./dev redraw`, and an empty one for the tests, which compare the two.
set -eu
mkdir -p "$2/assets" "$2/docs/pictures"
target=$(realpath "$2")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

textures() {
    diorama check scripts/textures.lua --run --frames 1 >"$work/list"
    grep '^[0-9]' "$work/list" | while read -r number name size; do
        diorama render scripts/textures.lua --time "$number" --fps 0.01 --size "$size" --script-time 120 \
            -o "$target/assets/$name.png" >/dev/null
    done
}

# Normal maps get the quality at which JPEG keeps every pixel's colour.
kit() {
    kit=engine/formats/kit
    mkdir -p "$target/$kit"
    diorama check $kit/maps.lua --run --frames 1 | grep -v : | while read -r name size kind; do
        case $kind in
        cutout) set -- --transparent -o "$target/$kit/$name.png" ;;
        normal) set -- --quality 90 -o "$target/$kit/$name.jpg" ;;
        *) set -- --quality 85 -o "$target/$kit/$name.jpg" ;;
        esac
        diorama render $kit/maps.lua --set "map=$name" --size "${size}x$size" --aa 1 --script-time 600 "$@"
    done
}

# The showcase without the tutorials, as a project that runs when it is opened.
archive() {
    cp -R scenes models scripts assets "$work"
    (
        cd "$work"
        rm -f scenes/[0-9]* scripts/[0-9]* scripts/textures.lua models/lander* ./*/moon.* assets/showcase.zip
        mv scenes/showcase.scn main.scn
    )
    diorama pack "$work" --strict -o "$target/assets/showcase.zip"
}

tutorials() {
    for scene in scenes/[0-9]*.scn; do
        name=$(basename "$scene" .scn)
        diorama render "$scene" --strict --time 2.5 --size 480x270 -o "$target/docs/pictures/$name.png"
    done
    diorama render scenes/05-planets.scn --time 2.5 --size 152x270 --rotate 90 -o "$target/docs/pictures/05-rotated.png"

    # The lighthouse's files are the named blocks of its page.
    mkdir "$work/lighthouse"
    awk -v work="$work" '/^```/ { file = $2 ~ /^lighthouse/ ? work "/" $2 : ""; next } file { print >file }' \
        docs/getting-started.md
    diorama render "$work/lighthouse" --time 1.5 --size 480x270 -o "$target/docs/pictures/lighthouse.png"
}

# view NAME SECONDS SIZE. These are photographic, and a sixth of the size as JPEG.
view() {
    diorama render scenes/showcase.scn --strict --time "$2" --size "$3" --aa 8 -o "$work/view.png"
    ffmpeg -v error -y -i "$work/view.png" -pix_fmt yuvj444p -q:v 4 -bitexact "$target/docs/pictures/$1.jpg"
}

showcase() {
    view court 3 1280x720
    view chapel 15.5 640x360
    view cistern 38 640x360
}

case $1 in
textures) textures ;;
kit) kit ;;
archive) archive ;;
tutorials) tutorials ;;
showcase) showcase ;;
*) echo "usage: $0 textures|kit|archive|tutorials|showcase FOLDER" >&2; exit 2 ;;
esac
