#!/bin/sh
# Uses an installed copy as a user would, from an empty folder. The argument is its prefix.
set -eu
PATH=$1/bin:$PATH
export PKG_CONFIG_PATH="$1/lib/pkgconfig"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

[ "$(command -v diorama)" = "$1/bin/diorama" ]
diorama render "$1/share/diorama/scenes/showcase.scn" --set bounced=0 --size 160x90 -o showcase.png
diorama new demo >/dev/null
diorama pack demo --exe -o packed
diorama render demo --size 160x90 -o loose.png
./packed render --size 160x90 -o packed.png
cmp loose.png packed.png

zcat "$1/share/man/man1/diorama.1.gz" | grep -q -F '\-\-size'
bash -c '. "$0"; COMP_WORDS=(diorama render --si) COMP_CWORD=2; _diorama diorama; echo "${COMPREPLY[@]}"' \
    "$1/share/bash-completion/completions/diorama" | grep -q -e --size

for page in "$1"/share/doc/diorama/README.md "$1"/share/doc/diorama/docs/*.md; do
    grep -o '](\([^)#:]*\)[)#]' "$page" | sed 's/^](//; s/.$//' | while read -r link; do
        [ -e "$(dirname "$page")/$link" ] || { echo "$page links to $link, which is missing" >&2; exit 1; }
    done
done

# The C program is the one in the manual.
awk '/^```/ { inside = $0 == "```c"; next } inside' "$1/share/doc/diorama/docs/library.md" >example.c
# shellcheck disable=SC2046 # one word for each flag
cc -Wall -Werror example.c $(pkg-config --cflags --libs diorama) -o example
printf 'backcolour 0.2 0.4 0.6\nend\n' >blue.scn
./example blue.scn | grep -q ff336699
./example demo >/dev/null
echo "The copy under $1 works."
