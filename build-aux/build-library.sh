#!/usr/bin/env bash
# build-library.sh NAME TARBALL PREFIX [CONFIGURE-OPTION...]
# Builds starpu, fxt or libcsv, and installs as much of it as Tegula uses, with its licence.
set -euo pipefail
name=$1 tarball=$2 prefix=$3
options=("--prefix=$prefix" "--libdir=$prefix/lib" --disable-static --disable-dependency-tracking "${@:4}")
changes=$(cd "$(dirname "$0")/starpu" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export MAKEFLAGS CFLAGS='-O2 -w' LDFLAGS="${LDFLAGS:-} -Wl,-rpath,$prefix/lib -Wl,-rpath-link,$prefix/lib"
export CC="${CC:-cc} -Wl,--as-needed" # among the flags, libtool would put it after the libraries
MAKEFLAGS=-j$(nproc)

# add_cuda_stubs TOOLKIT FOLDER FILE: see starpu/cuda-stubs.h.
add_cuda_stubs() {
    local library soname
    grep -rhoE --include='*.[ch]' '\b(cuda|cublas|cusparse|cusolver)[A-Z][A-Za-z0-9_]*' "$2" |
        sed 'p;s/$/_v2/' | sort -u >names
    for library in cudart cublas cublasLt cusparse cusolver; do
        library=$(cc "-B$1/lib64" "-print-file-name=lib$library.so")
        soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
        nm -DP --defined-only "$library" | awk -v soname="$soname" -F '[@ ]' '
            FILENAME == "names" { used[$1]; next }
            $1 in used { print "STUB(\"" soname "\", " $1 ")" }' names -
    done >stubs
    if ! grep -q libcudart stubs; then
        echo "None of CUDA's functions in StarPU's $2 was found in $1." >&2
        return 1
    fi
    cat "$changes/cuda-stubs.h" stubs >>"$3"
}

build_starpu() {
    local file option
    for file in "$changes"/*.patch; do
        echo "Applying $file"
        patch --batch --forward -p1 <"$file"
    done
    for option in "${options[@]}"; do
        [[ $option == --with-cuda-dir=* ]] || continue
        add_cuda_stubs "${option#*=}" src src/common/timing.c
        add_cuda_stubs "${option#*=}" mpi/src mpi/src/starpu_mpi_stats.c
        LDFLAGS+=" -Wl,-rpath,${option#*=}/lib64"
    done
    ./configure --enable-maxcpus=256 --enable-maxcudadev=8 --disable-opencl --disable-hip --disable-openmp \
        --disable-build-examples --disable-build-tests --disable-build-doc --disable-starpufft \
        --disable-socl --disable-starpupy --disable-fortran --disable-mlr --disable-hdf5 --disable-starpurm \
        --disable-glpk --disable-papi --disable-leveldb --disable-nvml --enable-blas-lib=none "${options[@]}"
    # It has no C++ in this configuration, and its old libtool cannot link that with conda-forge's compiler.
    # shellcheck disable=SC2016 # make expands it
    make -C src install 'libstarpu_1.4_la_LINK=$(LINK) $(libstarpu_1.4_la_LDFLAGS)'
    make install-data-am
    if grep -q '^#define STARPU_USE_MPI ' include/starpu_config.h; then
        make -C mpi/src install
        make -C mpi install-data-am
    fi
    if grep -q '^#define STARPU_USE_FXT ' include/starpu_config.h; then
        make -C tools install-binPROGRAMS bin_PROGRAMS=starpu_fxt_tool
    fi
}

cd "$work"
tar -xf "$tarball" --strip-components=1
case $name in
starpu) build_starpu ;;
fxt)
    ./configure "${options[@]}"
    make SUBDIRS=tools
    make install SUBDIRS=tools
    ;;
libcsv)
    ./configure "${options[@]}"
    make install
    ;;
esac
mkdir -p "$prefix/share/licenses/$name"
cp COPYING* "$prefix/share/licenses/$name"
rm "$prefix"/lib/*.la # StarPU's name CUDA's libraries, which libtool would link
