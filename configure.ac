AC_INIT([Tegula], [0.2.0], [], [tegula])
AC_CONFIG_SRCDIR([include/tegula.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects serial-tests -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
AC_DEFINE([_GNU_SOURCE], [1], [Use POSIX and the GNU C library's extensions.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([sqrt], [m])
TEGULA_OPENBLAS
TEGULA_PEER_BLAS
PKG_CHECK_MODULES([ZLIB], [zlib])
TEGULA_SCOTCH
TEGULA_STARPU
TEGULA_CUDA

PKG_CHECK_MODULES([LIBZIP], [libzip], [found=yes], [found=no])
TEGULA_FILE_LIBRARY([libzip], [NumPy's .npz files])
AC_CHECK_HEADER([csv.h], [found=yes LIBCSV_LIBS=-lcsv], [found=no])
TEGULA_FILE_LIBRARY([libcsv], [reading tables])
PKG_CHECK_MODULES([MATIO], [matio >= 1.5.19 hdf5], [found=yes], [
  PKG_CHECK_MODULES([MATIO], [matio >= 1.5.19],
    [AC_CHECK_HEADER([hdf5.h], [found=yes MATIO_LIBS="$MATIO_LIBS -lhdf5"], [found=no])], [found=no])])
TEGULA_FILE_LIBRARY([matio], [MATLAB's files], [ with HDF5])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([CMOCKA], [test $have_cmocka$with_bench = yesyes])

features="StarPU $starpu_version, OpenBLAS, CUDA $cuda_version, MPI $with_mpi, FxT $with_fxt, libzip $with_libzip, libcsv $with_libcsv, matio $with_matio"
AC_DEFINE_UNQUOTED([BUILD_FEATURES], ["$features"], [What tegula_get says was built in.])

AC_CONFIG_FILES([Makefile tegula.pc tegula_mpi.pc tegula_lapack.pc tegula_plasma.pc tegula_scalapack.pc])
AC_OUTPUT
echo "$tegula_left_out" | tr '|' '\n' | sed '/^$/d; s/^/configure: /'
AC_MSG_NOTICE([Tegula will be built with: $features])
