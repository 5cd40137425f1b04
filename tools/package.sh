#!/bin/sh
# Makes a Debian package of what has been built.
set -eu
. tools/packages.sh
work=$PWD/build/package
rm -rf "$work" build/diorama_*.deb
umask 022
mkdir -p "$work/debian" "$work/root/DEBIAN"
DESTDIR=$work/root tools/install.sh /usr

# The dependencies are read from the binaries. The tool that does so insists on a control file.
: >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 root/usr/bin/diorama root/usr/lib/libdiorama.so.0)
# So are the names of the libraries that are loaded only when needed.
for library in $(strings build/diorama | grep -xE 'lib[A-Za-z0-9_.+-]+\.so\.[0-9][0-9a-z.]*' | sort -u); do
    owner=$(dpkg-query -S "*/$(gcc -print-multiarch)/$library" | sed 's/:.*//; q')
    [ -n "$owner" ] || { echo "No package provides $library" >&2; exit 1; }
    case "$depends" in *[=\ ]"$owner"[\ ,]*) ;; *) depends="$depends, $owner" ;; esac
done
for font in $font_packages; do depends="$depends, $font"; done
version=$(build/diorama --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
cat >"$work/root/DEBIAN/control" <<END
Package: diorama
Version: $version
Architecture: $architecture
Maintainer: The Diorama project
Section: graphics
Priority: optional
Installed-Size: $(du -sk "$work/root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: ffmpeg
Description: 3D engine that draws on the CPU
 Turns hand-written scenes, models and Lua walkthroughs into a window, a
 picture or a video. Includes the examples and the C library.
END
echo "activate-noawait ldconfig" >"$work/root/DEBIAN/triggers"

package=build/diorama_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$work/root" "$package" >/dev/null
echo "Made $package. To install it: sudo apt install ./$package"
