# TEGULA_STARPU_HAS(MACRO, VARIABLE): sets VARIABLE to whether starpu_config.h defines MACRO.
AC_DEFUN([TEGULA_STARPU_HAS], [
  tegula_save_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $STARPU_CFLAGS"
  AC_CHECK_DECL([$1], [$2=yes], [$2=no], [[#include <starpu_config.h>]])
  CPPFLAGS=$tegula_save_CPPFLAGS
])

# TEGULA_STARPU: finds StarPU and what it was built with.
AC_DEFUN([TEGULA_STARPU], [
  PKG_CHECK_MODULES([STARPU], [starpu-1.4 >= 1.4.7 hwloc], [],
    [AC_MSG_ERROR([StarPU 1.4.7 or a later 1.4 is needed: set PKG_CONFIG_PATH, or run ./bootstrap build])])
  starpu_version=`$PKG_CONFIG --modversion starpu-1.4`
  STARPU_CFLAGS=`echo " $STARPU_CFLAGS" | sed 's/ -I/ -isystem /g'`
  AS_CASE([$STARPU_LIBS], [*-L*], [
    starpu_libdir=`$PKG_CONFIG --variable=libdir starpu-1.4`
    LDFLAGS="$LDFLAGS -L$starpu_libdir -Wl,-rpath,$starpu_libdir -Wl,-rpath-link,$starpu_libdir"])

  TEGULA_STARPU_HAS([STARPU_USE_CUDA], [starpu_cuda])
  TEGULA_STARPU_HAS([STARPU_USE_OPENCL], [starpu_opencl])
  TEGULA_STARPU_HAS([STARPU_HAVE_HWLOC], [starpu_hwloc])
  TEGULA_STARPU_HAS([STARPU_NON_BLOCKING_DRIVERS], [starpu_polls])
  AS_IF([test $starpu_hwloc$starpu_polls != yesyes],
    [AC_MSG_ERROR([StarPU must be built with hwloc and without --enable-blocking-drivers])])
  AS_IF([test $starpu_cuda$starpu_opencl = yesyes],
    [AC_MSG_ERROR([a StarPU with CUDA must be built with --disable-opencl: otherwise we cannot keep
its start-up from resetting the GPUs])])

  AC_ARG_WITH([fxt], [AS_HELP_STRING([--without-fxt], [leave execution traces out])])
  TEGULA_STARPU_HAS([STARPU_USE_FXT], [starpu_fxt])
  TEGULA_OPTIONAL([fxt], [$starpu_fxt], [a StarPU built with FxT], [traces])
  AC_DEFINE_UNQUOTED([WITH_FXT], [`test $with_fxt = yes && echo 1 || echo 0`], [1 if runs can be traced.])

  AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [leave MPI out])])
  AC_ARG_VAR([MPI_MODULE], [the pkg-config name of the MPI that StarPU was built with (default: mpi-c, ompi or mpich)])
  for module in mpi-c ompi mpich; do
    AS_IF([test -z "$MPI_MODULE"], [PKG_CHECK_EXISTS([$module], [MPI_MODULE=$module])])
  done
  PKG_CHECK_MODULES([MPI], [starpumpi-1.4 ${MPI_MODULE:-mpi-c}], [starpu_mpi=yes], [starpu_mpi=no])
  TEGULA_OPTIONAL([mpi], [$starpu_mpi], [MPI, and a StarPU built with it], [clusters])
  AS_IF([test $with_mpi = yes], [AC_DEFINE([HAVE_MPI], [1], [Define if libtegula_mpi is built.])], [MPI_CFLAGS= MPI_LIBS=])
  AM_CONDITIONAL([MPI], [test $with_mpi = yes])
])
