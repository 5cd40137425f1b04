#!/bin/sh
# Remakes the files that the engine generates for itself, with the diorama that is on the path.
# usage: tools/redraw.sh textures|kit|archive|classic|house|tutorials|showcase FOLDER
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
        rm -f scenes/[0-9]* scripts/[0-9]* scripts/textures.lua assets/showcase.zip ./*/moon.* models/lander*
        rm models/keeper.scn models/limb.scn models/lantern.scn models/materials.scn scripts/gait.lua
        for image in assets/*; do grep -rqF "${image#*/}" scenes models scripts || rm "$image"; done
        mv scenes/showcase.scn main.scn
    )
    diorama pack "$work" --strict --unsolved -o "$target/assets/showcase.zip"
    7z d "$target/assets/showcase.zip" fonts >/dev/null # the system's, which are not ours to keep
}

# Writes the named blocks of some pages as files.
examples() {
    mkdir -p "$work/lighthouse" "$work/cottage"
    awk -v work="$work" '/^```/ { file = $2 ~ /[.]/ ? work "/" $2 : ""; next } file { print >file }' "$@"
}

classic() {
    for scene in scenes/[0-9]*.scn; do
        name=$(basename "$scene" .scn)
        diorama render "$scene" --strict --time 2.5 --size 480x270 -o "$target/docs/pictures/$name.png"
    done
    diorama render scenes/05-planets.scn --time 2.5 --size 152x270 --rotate 90 -o "$target/docs/pictures/05-rotated.png"

    examples docs/getting-started.md
    diorama render "$work/lighthouse" --time 1.5 --size 480x270 -o "$target/docs/pictures/lighthouse.png"
}

# photo NAME FILE [OPTIONS]
photo() {
    name=$1
    shift
    diorama render --size 480x270 --aa 8 --quality 85 --strict -o "$target/docs/pictures/$name.jpg" "$@"
}

house() {
    examples README.md docs/house.md
    cd "$work"
    photo room room.scn --size 560x560
    photo daylight daylight.scn
    photo materials materials.scn
    photo cottage cottage/house.scn
    photo plan cottage/house.scn --camera plan --script cottage/plan.lua --size 420x270
    diorama new kit --template kit >/dev/null
    diorama convert kit/sofa.scn cottage/sofa.glb
    photo furnished cottage/furnished.scn --camera inside
    photo film cottage --time 8.3
}

# Dusk is first: it cannot use the cache, but fills it for the others.
showcase() {
    photo dusk scenes/showcase.scn --time 28 --size 640x360
    photo court scenes/showcase.scn --time 3.5 --size 1280x720
    photo walk scenes/showcase.scn --time 11 --size 640x360
    photo chapel scenes/showcase.scn --time 17.5 --size 640x360
}

case $1 in
textures) textures ;;
kit) kit ;;
archive) archive ;;
classic) classic ;;
house) house ;;
tutorials) classic; house ;;
showcase) showcase ;;
*) echo "usage: $0 textures|kit|archive|classic|house|tutorials|showcase FOLDER" >&2; exit 2 ;;
esac
