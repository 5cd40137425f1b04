#!/bin/sh
# Installs what has been built under the prefix given, and that under $DESTDIR if it is set.
set -eu
. tools/packages.sh
prefix=$1
target=${DESTDIR:-}$prefix
version=$(build/diorama --version | cut -d' ' -f2)

# Everything is laid out here first, so that only one copy may need root.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
install -Ds build/diorama "$stage/bin/diorama"
install -Ds -m 644 build/libdiorama.so "$stage/lib/libdiorama.so.0"
install -Ds -m 644 build/libdiorama-draco.so "$stage/lib/diorama/libdiorama-draco.so"
[ ! -f build/windows/diorama.exe ] || install -m 644 build/windows/diorama.exe "$stage/lib/diorama" # for pack
ln -s libdiorama.so.0 "$stage/lib/libdiorama.so"
install -D -m 644 engine/runtime/diorama.h "$stage/include/diorama.h"
install -D -m 644 tools/completion.bash "$stage/share/bash-completion/completions/diorama"
mkdir -p "$stage/lib/pkgconfig" "$stage/share/man/man1" "$stage/share/diorama" "$stage/share/doc/diorama"
cp -R scenes models scripts assets editors "$stage/share/diorama"
cp -R README.md CHANGELOG.md docs "$stage/share/doc/diorama"
for folder in scenes models scripts; do # where the manual's links lead
    ln -s "../../diorama/$folder" "$stage/share/doc/diorama/$folder"
done
chmod -R a+rX "$stage/share"
build/diorama --help | prefix=$prefix version=$version awk -f tools/manual.awk |
    gzip -9n >"$stage/share/man/man1/diorama.1.gz"

# Outside the system's own folder, programs are told where the library is.
[ "$prefix" = /usr ] && run_path= || run_path=" -Wl,-rpath,\${libdir}"
cat >"$stage/lib/pkgconfig/diorama.pc" <<END
prefix=$(printf %s "$prefix" | sed 's/[ #\\]/\\&/g')
libdir=\${prefix}/lib

Name: diorama
Description: A 3D engine that draws on the CPU
Version: $version
Cflags: -I\${prefix}/include
Libs: -L\${libdir} -ldiorama$run_path
END

if mkdir -p "$target" 2>/dev/null && [ -w "$target" ]; then copier="env"; else copier=as_root; fi
$copier mkdir -p "$target"
$copier cp -RP --remove-destination "$stage"/* "$target"
[ -n "${DESTDIR:-}" ] || echo "Installed. Try: $prefix/bin/diorama $prefix/share/diorama/scenes/showcase.scn"
