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

# in_background COMMAND...: runs it until the steps end, however they end.
in_background() {
    "$@" &
    started="$! ${started:-}"
    trap 'kill $started 2>/dev/null || :' EXIT
}

# open_display WxH
open_display() {
    : >said
    # Without -noreset the server restarts whenever a client leaves, and turns the next away.
    in_background Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 "$1x24" 3>display 2>server-said
    eventually test -s display
    DISPLAY=:$(cat display) SDL_VIDEODRIVER=x11
    export DISPLAY SDL_VIDEODRIVER
}

# start ARGUMENTS...: what it prints goes to the file `said`. It is diorama, unless $packed is a command.
start() {
    # SDL never shuts D-Bus down, and unloads a graphics driver before its leaks can be given names.
    echo leak:libdbus-1 >known-leaks
    # shellcheck disable=SC2086 # the command may be several words
    in_background env LSAN_OPTIONS=suppressions=known-leaks:print_suppressions=0 \
        ASAN_OPTIONS="verify_asan_link_order=0:detect_leaks=${find_leaks:-1}" \
        ${hands:+LD_PRELOAD=./hands.so HANDS=$hands} ${packed:-diorama} --size 320x240 "$@" >>said 2>&1
    program=$!
}

focus() {
    eventually xdotool search --onlyvisible --name 'Diorama .F1' windowfocus
}

# open_window ARGUMENTS...: fills a new display.
open_window() {
    open_display 320x240
    start "$@"
    focus
}

# lend_hands SOURCE: before opening the window. Then `hands ORDER` works: see hands.c.
lend_hands() {
    # shellcheck disable=SC2046 # one word for each flag
    cc -shared -fPIC -D_GNU_SOURCE -o hands.so "$1" $(pkg-config --cflags --libs sdl2)
    hands=orders
    mkfifo orders
}

hands() {
    echo "$*" 1<>orders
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

# captures FILE: whether the screen is exactly that picture.
captures() {
    import -silent -window root screen.png && compare -metric AE screen.png "$1" null: 2>/dev/null
}

# save TEXT FILE: as an editor does, by renaming.
save() {
    printf '%b' "$1" >saving
    mv saving "$2"
}
