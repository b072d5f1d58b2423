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
