# TEGULA_OPENBLAS: finds the static OpenBLAS that libtegula_blas is made of.
AC_DEFUN([TEGULA_OPENBLAS], [
  AC_ARG_VAR([OPENBLAS_ARCHIVE], [the path of libopenblas.a: with LAPACK and 32-bit integers, without OpenMP])
  AC_MSG_CHECKING([for a static OpenBLAS])
  for file in "`$PKG_CONFIG --variable=libdir openblas 2>/dev/null`/libopenblas.a" \
      "`$CC $LDFLAGS -print-file-name=libopenblasp.a`" "`$CC $LDFLAGS -print-file-name=libopenblas.a`"; do
    AS_IF([test -z "$OPENBLAS_ARCHIVE" && test -f "$file"], [OPENBLAS_ARCHIVE=$file])
  done
  AC_MSG_RESULT([${OPENBLAS_ARCHIVE:-no}])
  AS_IF([test ! -f "$OPENBLAS_ARCHIVE"],
    [AC_MSG_ERROR([a static OpenBLAS is needed: set OPENBLAS_ARCHIVE, or run ./bootstrap build])])

  AC_MSG_CHECKING([whether it has LAPACK, and needs no OpenMP])
  tegula_save_LIBS=$LIBS
  LIBS="$OPENBLAS_ARCHIVE -pthread -lm"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[void dlaorhr_col_getrfnp2_(void); void _gfortran_concat_string(void) {}]],
                                  [[dlaorhr_col_getrfnp2_();]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_FAILURE([$OPENBLAS_ARCHIVE must be OpenBLAS 0.3.9 or later, with LAPACK, built for pthreads])])
  LIBS=$tegula_save_LIBS
])

# TEGULA_PEER_BLAS: finds the shared OpenBLAS and the LAPACKE that tegula-bench and the tests compare with.
AC_DEFUN([TEGULA_PEER_BLAS], [
  PKG_CHECK_MODULES([OPENBLAS], [openblas], [], [
    OPENBLAS_LIBS=-lopenblas
    test ! -d /usr/include/openblas || OPENBLAS_CFLAGS=-I/usr/include/openblas])
  PKG_CHECK_MODULES([LAPACKE], [lapacke], [], [LAPACKE_LIBS=])
  AC_ARG_WITH([bench], [AS_HELP_STRING([--without-bench], [leave tegula-bench out])])
  tegula_save_CPPFLAGS=$CPPFLAGS tegula_save_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $OPENBLAS_CFLAGS $LAPACKE_CFLAGS" LIBS="$LAPACKE_LIBS $OPENBLAS_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <cblas.h>
                                    #include <lapacke.h>]],
                                  [[return openblas_get_num_procs() + (int)LAPACKE_dlamch('e');]])],
    [found=yes], [found=no])
  CPPFLAGS=$tegula_save_CPPFLAGS LIBS=$tegula_save_LIBS
  TEGULA_OPTIONAL([bench], [$found], [a shared OpenBLAS, and LAPACKE], [tegula-bench and the tests])
  AM_CONDITIONAL([BENCH], [test $with_bench = yes])
])
