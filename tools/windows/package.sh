#!/bin/sh
# Makes the zip for Windows, of what has been built.
set -eu
version=$(sed -n 's/.*DIO_VERSION "\(.*\)"/\1/p' engine/app/version.h)
name=diorama-$version-windows
stage=build/windows/package/$name
rm -rf build/windows/package build/diorama-*-windows.zip
mkdir -p "$stage/licences" "$stage/kit"

x86_64-w64-mingw32-strip -o "$stage/diorama.exe" build/windows/diorama.exe
cp -R README.md CHANGELOG.md docs scenes models scripts assets editors "$stage"
# The program holds the kit. These copies are to read, and to start one's own from.
find engine/formats/kit -type f ! -name '*.[ch]' -exec cp -t "$stage/kit" {} +

cp build/windows/libraries/licences/*.txt "$stage/licences"
rm "$stage/licences/cmocka.txt"
for package in libcglm-dev libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$stage/licences/$package.txt"
done
# Debian's notices refer to these for the full texts.
for text in Apache-2.0 GPL-2 GPL-3 LGPL-2 LGPL-2.1; do
    cp "/usr/share/common-licenses/$text" "$stage/licences/$text.txt"
done
{
    echo "diorama.exe holds these libraries, built from Debian's source packages by tools/windows/libraries.mk."
    echo "'apt-get source NAME=VERSION' fetches one. './dev build windows' links the program with changed ones."
    echo
    grep -v '^cmocka=' build/windows/libraries/versions
} >"$stage/licences/README.txt"

(cd build/windows/package && zip -qrX "../../$name.zip" "$name")
echo "Made build/$name.zip"
