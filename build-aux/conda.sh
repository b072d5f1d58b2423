# shellcheck shell=bash
# Functions that make and enter a private environment of conda-forge's packages. Its compilers build for
# glibc 2.28, so what they make runs on RHEL 8, Debian 10, Ubuntu 20.04 and all later systems.

conda_tool() {
    local tool
    for tool in "${MAMBA_EXE:-micromamba}" mamba "${CONDA_EXE:-conda}"; do
        command -v "$tool" && return
    done
}

# make_environment FOLDER PACKAGE...: the user's own configuration still names their mirror of the channel.
make_environment() {
    rm -rf "$1"
    CONDA_PKGS_DIRS=${1%/*}/packages "$(conda_tool)" create --yes --quiet --prefix "$1" \
        --override-channels --channel conda-forge "${@:2}"
    # pkg-config would miss what only static linking needs.
    find "$1" -path "$1/lib/pkgconfig/*.pc" -exec sed -i '/^Requires.private/d' {} +
    touch "$1/complete"
}

# It drops the flags of any environment that the user has entered, but not their CFLAGS.
enter_environment() {
    export PATH=$1/bin:$PATH CC=gcc CXX=g++ CPPFLAGS="-isystem $1/include" \
        LDFLAGS="-L$1/lib -Wl,-rpath,$1/lib -Wl,-rpath-link,$1/lib" PKG_CONFIG_LIBDIR=$1/lib/pkgconfig:$1/share/pkgconfig
    unset PKG_CONFIG_PATH CPP FC AR AS LD NM RANLIB STRIP CPATH LIBRARY_PATH host_alias build_alias
}
