#!/usr/bin/env bash
# Installs into a folder, and builds programs from there as users do: with pkg-config and with CMake,
# in C and in Fortran.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL # under `make -j` ours would print its folder, whatever it is told
top=$(realpath "${srcdir:-.}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# shellcheck disable=SC2016 # make expands it
read -r prefix libdir docdir < <(make -s --eval='folders: ; @echo $(prefix) $(libdir) $(docdir)' folders)
make -s install DESTDIR="$work" >"$work/log" 2>&1 || { cat "$work/log" && exit 1; }
cd "$work"
export PKG_CONFIG_PATH=$work$libdir/pkgconfig LD_LIBRARY_PATH=$work$libdir FFLAGS=${CFLAGS:-}
sed -i "/^[a-z_]*=\//s|=|=$work|" "$PKG_CONFIG_PATH"/*.pc

# shellcheck disable=SC2046,SC2086 # they are lists of words
run() { # COMPILER PACKAGE ARGUMENT...
    "$1" -Wall -Werror ${CFLAGS:-} -Wl,--as-needed "${@:3}" $(pkg-config --cflags --libs $2) -lm -o program
    ./program
}

reaches_tegula() {
    TEGULA_LAPACK_MIN=0 TEGULA_VERBOSE=1 "$1" 2>&1 | grep 'tegula: dgesv'
}

lapacke=lapacke
pkg-config --exists lapacke || lapacke=openblas # which then has it
run cc "tegula_lapack $lapacke" "$top/tests/installed/lapacke.c"
reaches_tegula ./program
gfortran -std=f2008 -Wall -Werror -c "$(pkg-config --variable=fortran_module tegula)"
run gfortran tegula -std=f2008 "$top/tests/installed/module.f90" tegula.o
run gfortran tegula_plasma "$top/tests/installed/plasma.f"
printf 'include "plasmaf.h"\nif (PlasmaLower + PLASMA_ERR_UNEXPECTED /= 12) error stop\nend\n' >free.f90
run gfortran tegula_plasma -Wno-unused-parameter free.f90

{ cmake -S "$top/tests/installed" -B cmake -DCMAKE_PREFIX_PATH="$work$prefix" && cmake --build cmake; } >log 2>&1 ||
    { cat log && exit 1; }
cmake/row_major && cmake/string && cmake/plasma && reaches_tegula cmake/drop_in || exit
[[ -f cmake/distributed || ! -f $PKG_CONFIG_PATH/tegula_mpi.pc ]]

# The manual is whole, and each of its links leads to a file.
diff <(ls "$top/docs") <(ls "$work$docdir/docs")
for page in "$work$docdir"/README.md "$work$docdir"/docs/*.md; do
    { grep -oP '\]\(\K(?!https?:)[^)#]+' "$page" || true; } | (cd "${page%/*}" && xargs -r ls -d >/dev/null)
done
