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

# open_window ARGUMENTS...: fills a new display. What it prints goes to the file `said`.
open_window() {
    # Without -noreset the server restarts whenever a client leaves, and turns the next away.
    Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 320x240x24 3>display 2>said &
    server=$!
    trap 'kill "$server"' EXIT
    eventually test -s display
    DISPLAY=:$(cat display) SDL_VIDEODRIVER=x11
    export DISPLAY SDL_VIDEODRIVER
    echo leak:libdbus-1 >known-leaks # SDL never shuts that library down
    LSAN_OPTIONS=suppressions=known-leaks:print_suppressions=0 diorama "$@" --size 320x240 >said 2>&1 &
    program=$!
    eventually xdotool search --name 'Diorama .F1' windowfocus
}

close_window() {
    xdotool key Escape
    wait "$program" || { cat said >&2 && exit 1; }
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
