# shellcheck shell=bash disable=SC2154 # bootstrap sets top, cache, goal, options and cuda
# Functions of bootstrap that provide the packages, and the libraries that none has.

# shellcheck source=build-aux/packages.sh
. "$top/build-aux/packages.sh"
# shellcheck source=build-aux/conda.sh
. "$top/build-aux/conda.sh"

is_wanted() {
    [[ " ${options[*]} " != *" --without-$1 "* && " ${options[*]} " != *" --with-$1=no "* ]]
}

# Sets Debian's packages that are `required` and `optional`, and conda-forge's for both, `specs`.
list_packages() {
    required=(build-essential autoconf automake libtool pkg-config curl ca-certificates
        libopenblas-pthread-dev libhwloc-dev libscotch-dev zlib1g-dev)
    optional=()
    specs=("sysroot_linux-$(uname -m | sed s/x86_//)=2.28" gcc=13 gxx=13 binutils make patch gawk autoconf automake
        libtool pkg-config curl 'openblas=*=pthreads*' 'libhwloc=*=default*' 'scotch=7' zlib)
    [[ $goal != demo ]] || return 0
    optional+=(liblapacke-dev)
    ! is_wanted fxt || optional+=(gawk)
    ! is_wanted mpi || optional+=(libopenmpi-dev openmpi-bin) specs+=(openmpi=4.1)
    ! is_wanted libzip || optional+=(libzip-dev) specs+=(libzip)
    ! is_wanted libcsv || optional+=(libcsv-dev)
    ! is_wanted matio || optional+=(libmatio-dev libhdf5-dev) specs+=(libmatio 'hdf5=*=nompi*')
    specs+=(gfortran=13 cmocka cmake patchelf python=3.12 pip)
    case $goal in
    check)
        required+=(gfortran liblapacke-dev libcmocka-dev cmake python3-venv)
        optional+=(libscalapack-openmpi-dev liblapack-test libblas-test libblas3 libblas64-test libblas64-3
            libopenblas0-serial libopenblas0-openmp libopenblas64-0-pthread)
        ;;
    install) required+=(patchelf) ;;
    wheel) specs+=('libcurl<8.18' 'libxml2-16=2.15.4=hbdfff7e_*') ;; # those without ICU, which has 35 MB
    esac
}

# locked COMMAND...: one bootstrap at a time fills the cache.
locked() {
    mkdir -p "$cache"
    {
        flock 9
        "$@"
    } 9>"$cache/lock"
}

key_of() {
    sha256sum | cut -c1-12
}

provide_environment() {
    [[ -f $environment/complete ]] ||
        step "Installing conda-forge's packages into $environment" make_environment "$environment" "${specs[@]}"
}

use_conda() {
    conda_tool >/dev/null || fail "This needs micromamba, mamba or conda on the PATH."
    environment=$cache/conda-$(echo "${specs[*]}" | key_of)
    locked provide_environment
    enter_environment "$environment"
}

# Sets `environment` to the folder of conda-forge's packages, if those are used.
provide_packages() {
    local route=${TEGULA_PACKAGES:-auto} missing
    environment=
    list_packages
    [[ $goal != wheel ]] || route=conda
    read -ra missing <<<"$(missing_packages "${required[@]}" "${optional[@]}")"
    if [[ $route == auto && ${#missing[@]} -gt 0 ]] && can_use_apt; then
        step "Installing ${missing[*]}" install_with_apt "${missing[@]}"
        read -ra missing <<<"$(missing_packages "${required[@]}")"
    fi
    case $route in
    conda) use_conda ;;
    system) ;;
    list) ((${#missing[@]} == 0)) || fail "These packages are missing: apt-get install ${missing[*]}" ;;
    auto | user)
        if ((${#missing[@]} > 0)) && conda_tool >/dev/null; then
            use_conda
        elif [[ -n $(missing_packages "${required[@]}") ]]; then
            fail "Packages are missing. Do one of these, and run this again:" \
                "  - put micromamba, mamba or conda on the PATH, which needs no root;" \
                "  - on Debian or Ubuntu, have these installed: ${missing[*]}" \
                "  - set TEGULA_PACKAGES=system, if you have what docs/building.md lists."
        elif ((${#missing[@]} > 0)); then
            echo "Going on without ${missing[*]}"
        fi
        ;;
    *) fail "TEGULA_PACKAGES is \"$route\", but must be auto, user, conda, system or list." ;;
    esac
}

# Whether the StarPU that pkg-config finds has our hooks, and what this machine can use.
starpu_suits() {
    pkg-config --exists 'starpu-1.4 >= 1.4.7' || return
    local hook config macro wanted=(HAVE_HWLOC NON_BLOCKING_DRIVERS ${cuda:+USE_CUDA})
    for hook in getenv ${cuda:+cuda}; do
        grep -q "starpu_${hook}_hook" "$(pkg-config --variable=libdir starpu-1.4)/libstarpu-1.4.so" || return
    done
    ! is_wanted fxt || wanted+=(USE_FXT)
    ! has_mpi || wanted+=(USE_MPI)
    config=$(pkg-config --variable=starpu_includedir starpu-1.4)/starpu_config.h
    for macro in "${wanted[@]}"; do
        grep -q "^#define STARPU_$macro " "$config" || return
    done
    (($(grep -cE '^#define STARPU_USE_(CUDA|OPENCL) ' "$config") < 2)) &&
        (($(awk '$2 == "STARPU_MAXCPUS" { print $3 }' "$config") >= ($(nproc) < 256 ? $(nproc) : 256)))
}

has_mpi() {
    is_wanted mpi && command -v mpicc >/dev/null
}

# add_source NAME: adds it to `names` and `tarballs`. Only the wheel must have the optional ones.
add_source() {
    local tarball
    if tarball=$("$top/build-aux/fetch-source.sh" "$1" "$cache/sources" 2>>"$log"); then
        names+=("$1") tarballs+=("$tarball")
    elif [[ $1 == starpu || $goal == wheel ]]; then
        fail "$(tail -n 5 "$log")"
    else
        echo "Going on without $1. $(tail -n 1 "$log")"
    fi
}

build_libraries() {
    local k more
    [[ ! -f $libraries/complete ]] || return 0
    rm -rf "$libraries"
    for k in "${!names[@]}"; do
        more=()
        [[ ${names[k]} != starpu ]] || more=("${starpu_options[@]}")
        step "Building ${names[k]}, once" \
            "$top/build-aux/build-library.sh" "${names[k]}" "${tarballs[k]}" "$libraries" "${more[@]}"
    done
    touch "$libraries/complete"
}

# Sets `libraries` to the prefix of those that we built, if we had to. Its name covers all that went into it.
provide_libraries() {
    local names=() tarballs=() starpu_options=(--disable-cuda --without-fxt --disable-mpi)
    libraries=
    ! starpu_suits || return 0
    ! is_wanted fxt || ! command -v gawk >/dev/null || add_source fxt
    [[ ${names[*]} != fxt ]] || starpu_options[1]=--enable-fxt
    ! is_wanted libcsv || cc -E -include csv.h -x c /dev/null &>/dev/null || add_source libcsv
    add_source starpu
    [[ -z $cuda ]] || starpu_options[0]=--with-cuda-dir=$cuda
    ! has_mpi || starpu_options[2]=--enable-mpi
    libraries=$cache/libraries-$({
        cat "${tarballs[@]}" "$top"/build-aux/starpu/* "$top/build-aux/build-library.sh"
        echo "${starpu_options[*]} $environment"
        [[ -z $cuda ]] || "$cuda/bin/nvcc" --version
    } | key_of)
    export PKG_CONFIG_PATH=$libraries/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    locked build_libraries
}
