#!/bin/sh
# Checks that a port draws, sounds and calculates exactly as build/diorama does. See `./dev compare`.
# The first argument is a command that runs the port. A second, `full`, adds the showcase's film, with bounced light.
set -eu
port=$1
case ${2:-} in '' | full) ;; *) echo "usage: ./dev compare TARGET [full]" >&2 && exit 2 ;; esac
work=build/same-bytes
rm -rf "$work"
mkdir -p "$work/native" "$work/port"
export DIORAMA_CACHE= # or the port would take the light that was solved for it
patience=--script-time=3600 # for an emulator on a busy machine
status=0

# compare FILE ARGUMENTS...: the file is what the arguments print.
compare() {
    file=$1
    shift
    build/diorama "$@" >"$work/native/$file"
    "$port" "$@" $patience >"$work/port/$file"
    [ -s "$work/native/$file" ] && cmp "$work/native/$file" "$work/port/$file" || status=1
}

# render FILE ARGUMENTS...
render() {
    file=$1
    shift
    build/diorama render "$@" -o "$work/native/$file"
    "$port" render "$@" $patience -o "$work/port/$file"
    cmp "$work/native/$file" "$work/port/$file" || status=1
}

compare numbers.txt check --run engine/tests/ports/numbers.lua
render room.pfm engine/tests/ports/room.scn --size 160x90
for scene in scenes/[0-9]*.scn; do
    render "$(basename "$scene" .scn).ppm" "$scene" --size 192x108 --time 2.5
done
render flight.y4m scenes/04-flight.scn --size 96x54 --fps 2 --duration 3
render showcase.ppm scenes/showcase.scn --set bounced=0 --size 160x90 --time 2.5
[ $# = 1 ] || render showcase.y4m scenes/showcase.scn --size 160x90 --fps 0.25

if [ $status = 0 ]; then
    echo "The port gave the same bytes in $(find "$work/port" -type f | wc -l) files."
else
    echo "The port's results differ. Both are in $work." >&2
fi
exit $status
