#!/bin/sh
# Fetches three of OpenArena's pk3 files into build/maps, without installing the game.
set -eu
. tools/packages.sh
mkdir -p build/maps
cd build/maps

for pair in openarena-data:pak0 openarena-081-maps:pak1-maps openarena-081-textures:pak4-textures; do
    package=${pair%:*} pak=${pair#*:}.pk3
    [ ! -f "$pak" ] || continue
    echo "Fetching $pak from the Debian package $package" >&2
    apt-get -qq download "$package" || { as_root apt-get -qq update && apt-get -qq download "$package"; }
    dpkg-deb -x "$package"_*.deb unpacked
    mv "$(find unpacked -type f -path "*/baseoa/$pak")" .
    rm -rf unpacked "$package"_*.deb
done
echo "Try: build/diorama maps/oa_dm3.bsp$(printf ' --mount build/maps/%s' pak*.pk3)"
