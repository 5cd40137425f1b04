#!/bin/sh
# Checks that each folder of engine/ includes only those before it, and that only platform/ calls the system.
set -eu
cd "$(dirname "$0")/../engine"
later="platform base files image rays asset render light scene input physics audio formats script runtime app tests bench"
headers='#include <(unistd|fcntl|dirent|dlfcn|glob|fnmatch|iconv|libgen|malloc|sched|signal|spawn|sys/[a-z]+)\.h>'
calls='\b(aligned_alloc|v?asprintf|clock_gettime|fmemopen|mem(mem|pcpy|rchr)|open_memstream|realpath|str(casestr|chrnul|sep|tod_l)|uselocale)\('

unstable='\bqsort(_r)?\(' # see base/sort.h

breaches() {
    for folder in $later; do
        [ "$folder" != tests ] || break
        later=${later#"$folder "}
        pattern="#include \"($(echo "$later" | tr ' ' '|'))/"
        [ "$folder" = platform ] || pattern="$pattern|$headers|$calls|$unstable"
        [ "$folder" = app ] || pattern="$pattern|#include <SDL"
        [ "$folder" = script ] || pattern="$pattern|#include <(lua|lauxlib|lualib)\.h>"
        grep -rsnE --include='*.[ch]' "$pattern" "$folder" || true
    done
}

if breaches | grep .; then
    echo "These lines reach into a later folder, or past platform/. See docs/architecture.md." >&2
    exit 1
fi
