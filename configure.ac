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
PKG_CHECK_MODULES([OPENBLAS], [openblas])
TEGULA_OPENBLAS
PKG_CHECK_MODULES([LAPACKE], [lapacke])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([LIBZIP], [libzip])
AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])], [AC_MSG_ERROR([libcsv is needed])])
AC_ARG_WITH([matio], [AS_HELP_STRING([--without-matio], [leave out MATLAB's files])])
AS_IF([test "$with_matio" != no],
      [PKG_CHECK_MODULES([MATIO], [matio >= 1.5.19 hdf5])
       AC_DEFINE([HAVE_MATIO], [1], [The commands know MATLAB's files.])])
AM_CONDITIONAL([MATIO], [test "$with_matio" != no])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([CMOCKA], [test $have_cmocka = yes])

TEGULA_STARPU
TEGULA_CUDA

features="StarPU $starpu_version, OpenBLAS, CUDA $cuda_version, MPI $with_mpi, FxT $with_fxt"
AC_DEFINE_UNQUOTED([BUILD_FEATURES], ["$features"], [What tegula_get says was built in.])

AC_CONFIG_FILES([Makefile tegula.pc tegula_mpi.pc tegula_lapack.pc tegula_plasma.pc])
AC_OUTPUT
AC_MSG_NOTICE([Tegula will be built with: $features])
