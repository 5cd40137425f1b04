#!/bin/sh
# Fuzzes each target for some seconds: fuzz.sh [SECONDS [TARGET...]]. A target is a file extension.
set -eu
seconds=${1:-300}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- scn 3do plg vo gvo bmf h gl mdl bsp shader ase 3ds obj mtl gltf glb tga zip
top=$PWD/build/fuzzing
ours=$top/ours

# The seeds are all our own: the examples, what convert makes of a small model, and what the tests write.
gather_seeds() {
    echo "Gathering seeds..." >&2
    rm -rf "$ours.part"
    mkdir -p "$ours.part"
    env -u DIORAMA_CORPUS -u DIORAMA_MAPS DIORAMA_KEEP_SCRATCH=1 TMPDIR="$ours.part" \
        build/diorama-tests >/dev/null 2>&1 || true
    cp -R scenes models assets engine/tests/script/specs "$ours.part"
    printf 'vert 0 0 0\nvert 1 0 0\nvert 1 1 0\nvert 0 1 1\npoly 4 1 2 3 4\npoly 3 1 2 4\nend\n' >"$ours.part/input.3do"
    for format in plg vo bmf h obj glb; do
        build/diorama convert "$ours.part/input.3do" "$ours.part/input.$format" 2>/dev/null
    done
    mv "$ours.part" "$ours"
}

# prepare TARGET: fills $stage with what the input needs beside it, and sets $input, $open and $kinds.
prepare() {
    input=input.$1 open=input.$1 kinds=$1
    cp "$ours"/input.* "$stage"
    case $1 in
    scn) cp -R models "$stage" ;;
    gl) open=input.h ;;
    mtl) open=input.obj ;;
    gvo) kinds='g?vo' ;;
    gltf) # the longest of each name, since some tests cut theirs short
        find "$ours" -name '*.bin' -printf '%s %p\n' | sort -n | while read -r _ buffer; do cp "$buffer" "$stage"; done
        ;;
    zip) kinds='zip|pk3|pak' ;;
    tga)
        open=main.scn kinds='tga|pcx|bmp|ppm'
        printf 'object box\nimage input.tga\nend\n' >"$stage/main.scn"
        ;;
    shader)
        open=input.bsp input=scripts/input.shader
        shader=$(find "$ours" -name '*.shader' -printf '%s %p\n' | sort -n | tail -n 1 | cut -d' ' -f2-)
        cp -R "${shader%/scripts/*}"/* "$stage"
        rm -f "$stage"/scripts/*
        cp "$(find "$stage" -name '*.bsp' | head -n 1)" "$stage/input.bsp"
        ;;
    esac
}

[ -d "$ours" ] || gather_seeds
stage=
trap 'rm -rf "$stage"' EXIT
status=0
for target; do
    folder=$top/$target
    stage=$(mktemp -d -p /dev/shm)
    mkdir -p "$folder/corpus"
    prepare "$target"
    find "$ours" -type f -size -128k -regextype egrep -iregex ".*\.($kinds)" -exec sha1sum {} + |
        while read -r sum seed; do cp "$seed" "$folder/corpus/$sum"; done
    if DIORAMA_FUZZ_INPUT=$stage/$input DIORAMA_FUZZ_OPEN=$stage/$open build/fuzz/diorama-fuzz \
        -max_total_time="$seconds" -max_len=131072 -timeout=20 -rss_limit_mb=4096 \
        -artifact_prefix="$folder/found-" "$folder/corpus" >"$folder/log" 2>&1; then
        echo "$target: $(grep '^Done' "$folder/log")"
    else
        echo "$target: FAILED: $(grep -m 1 SUMMARY "$folder/log"); see $folder/log"
        status=1
    fi
    rm -rf "$stage"
done
exit $status
