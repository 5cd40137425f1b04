# For the window tests: steps that drive a real window, on a display of the test's own.
# shellcheck shell=sh

# eventually COMMAND...: tries it until it succeeds, for at most half a minute.
eventually() {
    deadline=$(($(date +%s) + 30))
    until "$@"; do
        if [ "$(date +%s)" -gt "$deadline" ]; then
            echo "never happened: $*" >&2
            cat said >&2
            exit 1
        fi
        sleep 0.02
    done
}

# open_window ARGUMENTS...: fills the display. What it prints goes to the file `said`.
open_window() {
    diorama "$@" --size 320x240 >said 2>&1 &
    program=$!
    trap 'kill "$program"' EXIT
    eventually xdotool search --name 'Diorama .F1' windowfocus 2>/dev/null
}

close_window() {
    xdotool keydown Escape keyup Escape
    trap - EXIT
    wait "$program"
}

says() {
    grep -qF -- "$1" said
}

# shows X Y PATTERN: whether that pixel, as RRGGBB, matches.
shows() {
    import -silent -window root -crop "1x1+$1+$2" -depth 8 txt:- | grep -q "#$3"
}

# save TEXT FILE: as an editor does, by renaming.
save() {
    printf '%b' "$1" >saving
    mv saving "$2"
}
