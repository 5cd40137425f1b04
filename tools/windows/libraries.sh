#!/bin/sh
# Builds the libraries for Windows from Debian's source packages, into build/windows/libraries.
set -eu
recipes=$(realpath "$(dirname "$0")/libraries.mk")
sources=$PWD/build/sources
mkdir -p "$sources/apt/lists/partial" "$sources/apt/cache"

# apt with lists of its own, so that the machine's configuration stays as it is.
own_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$sources/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$sources/apt/lists" -o Dir::Cache="$sources/apt/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

missing=
for package in $(make -s -f "$recipes" list); do
    [ -f "$(echo "$sources/$package"_*.dsc)" ] || missing="$missing $package"
done
if [ -n "$missing" ]; then
    echo "Fetching Debian's source packages:$missing" >&2
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Origin: Debian' 'Component: main' 'Identifier: Packages' | sort -u >"$sources/apt/sources.list"
    if [ ! -s "$sources/apt/sources.list" ]; then
        echo "apt knows of no Debian archive. This needs Debian 12, after 'apt-get update'." >&2
        exit 1
    fi
    own_apt update
    # shellcheck disable=SC2086 # one word for each package
    (cd "$sources" && own_apt source --only-source --download-only $missing)
fi

if ! cmp -s "$recipes" build/windows/libraries/libraries.mk; then
    echo "Building the libraries for Windows, which takes a few minutes..." >&2
    rm -rf build/windows/libraries build/windows/objects
    mkdir -p build/windows/libraries
    make -s -j"$(nproc)" -C build/windows/libraries -f "$recipes" downloads="$sources" unpack
    make -s -j"$(nproc)" -C build/windows/libraries -f "$recipes"
    cp "$recipes" build/windows/libraries
fi
