# The Debian packages behind each of dev's commands, and a way to get them.
# shellcheck shell=sh disable=SC2034 # the lists are read by the scripts that include this one

font_packages="fonts-noto-core fonts-noto-cjk"
build_packages="gcc libc6-dev make pkg-config premake4 liblua5.4-dev libcglm-dev libjansson-dev
    libsdl2-dev libpng-dev libwebp-dev libtinyexr-dev libturbojpeg0-dev libphysfs-dev libarchive-dev
    libdeflate-dev libutf8proc-dev libmeshoptimizer-dev libassimp-dev g++ libdraco-dev libsndfile1-dev libsoxr-dev
    libfreetype-dev libharfbuzz-dev libfribidi-dev libfontconfig-dev $font_packages"
opengl_packages="libegl-dev libopengl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri"
test_packages="libcmocka-dev zip p7zip-full $opengl_packages
    chromium ffmpeg xvfb xauth xdotool openbox weston parallel imagemagick assimp-testmodels locales"
bench_packages="libembree-dev libstb-dev zip p7zip-full $opengl_packages"
lint_packages="clang-format clang-tidy lua-check shellcheck mingw-w64-x86-64-dev"
arm_packages="gcc-aarch64-linux-gnu g++-aarch64-linux-gnu qemu-user"
windows_packages="gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev zip"
wine_packages="wine wine64"
port_packages="$arm_packages $windows_packages $wine_packages"
fuzz_packages="clang libclang-rt-dev"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need "PACKAGE...": installs those that are missing.
need() {
    if ! command -v apt-get >/dev/null; then
        [ -d build/objects ] || echo "This needs your system's equivalents of these Debian packages: $1" >&2
        return
    fi
    present=" $(dpkg-query -W -f '${db:Status-Abbrev}${Package} ${Provides}\n' | sed -n 's/^.i //p' | tr ',\n' '  ')"
    missing=
    for package in $1; do
        case $present in *" $package "*) ;; *) missing="$missing $package" ;; esac
    done
    [ -n "$missing" ] || return 0
    echo "Installing Debian packages:$missing" >&2
    as_root apt-get -qq update
    # shellcheck disable=SC2086 # one word for each package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends --no-remove \
        -o DPkg::Lock::Timeout=600 $missing >/dev/null
}
