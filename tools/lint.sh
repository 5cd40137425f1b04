#!/bin/sh
# Checks the files named, or else the whole project. Runs every linter even if one fails.
set -u
whole_project=$(($# == 0))
if [ $# -eq 0 ]; then
    files=$(find . -name build -prune -o -name .git -prune -o -type f -print | cut -c3- | sort)
else
    files=$(find "$@" -type f)
fi
status=0

# each PATTERN [XARGS_OPTION...] COMMAND...: runs the command on the files that match.
each() {
    pattern=$1
    shift
    echo "$files" | grep -E "$pattern" | xargs -r "$@" || status=1
}

flags="-std=c11 -Iengine -D_GNU_SOURCE -DCGLM_ALL_UNALIGNED
    $(pkg-config --cflags lua5.4 sdl2 libpng freetype2 harfbuzz fribidi | sed 's/-I/-isystem /g')"
if [ "$(uname -m)" = x86_64 ]; then
    flags="$flags -march=skylake-avx512 -DDIO_KERNEL_SET=avx512"
else
    flags="$flags -DDIO_KERNEL_SET=base"
fi
# Pointers and handles are interchangeable there. The libraries' headers are the same as Linux's.
windows_flags="--checks=-performance-no-int-to-ptr -- $flags --target=x86_64-w64-mingw32
    --sysroot=/usr/x86_64-w64-mingw32 -idirafter /usr/include"

tools/layers.sh || status=1
each '\.[ch]$' clang-format --dry-run --Werror
# shellcheck disable=SC2016 # the inner shell expands these
tidy='found=$(clang-tidy --quiet "$@" $0 2>&1) || { echo "$found"; exit 1; }'
each '/windows/.*\.c$' -P "$(nproc)" -n 4 sh -c "$tidy" "$windows_flags"
files=$(echo "$files" | grep -v '/windows/.*\.c$')
each '\.c$' -P "$(nproc)" -n 4 sh -c "$tidy" "-- $flags"
each '\.lua$' luacheck --quiet --formatter plain
each '^dev$|^\.ci/run$|\.(sh|bash)$' shellcheck --external-sources

# Debian does not package LuaLS; conda-forge does.
if [ "$whole_project" = 1 ]; then
    PATH=$PATH:$PWD/build/luals/bin
    if ! command -v lua-language-server >/dev/null && command -v micromamba >/dev/null; then
        micromamba create -qy -p "$PWD/build/luals" -c conda-forge lua-language-server >/dev/null || status=1
    fi
    if ! command -v lua-language-server >/dev/null; then
        echo "lua-language-server is not installed, so Lua's type annotations were not checked" >&2
    elif ! found=$(lua-language-server --check=. --checklevel=Warning --logpath=build/luals-log); then
        echo "$found" | sed 's/.*\r//' # without its progress bar
        status=1
    fi
fi
exit $status
