# TEGULA_CUDA: finds the CUDA toolkit and chooses the architectures. Call it after TEGULA_STARPU.
AC_DEFUN([TEGULA_CUDA], [
  AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda], [use CPU cores only])])
  AC_ARG_WITH([cuda-arch], [AS_HELP_STRING([--with-cuda-arch="80 90"],
    [compute capabilities to build for, in rising order; the last but 90 also as PTX (default: all that nvcc knows)])])
  AC_ARG_ENABLE([cuda-stand-in], [AS_HELP_STRING([--enable-cuda-stand-in],
    [for tests only: run the GPU's paths on the host, without a GPU])])
  AC_ARG_ENABLE([kernel-optimization], [AS_HELP_STRING([--disable-kernel-optimization],
    [for tests without a GPU: compile slow kernels, in a fifth of the time])])
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_PATH_PROG([NVCC], [nvcc], [no], [$PATH$PATH_SEPARATOR${CUDA_HOME:-/usr/local/cuda}/bin])

  cuda_found=no
  AS_IF([test "$NVCC" != no], [
    cuda_home=`dirname "$NVCC"`/..
    test -f "$cuda_home/include/cuda_runtime_api.h" || cuda_home=`readlink -f "$NVCC" | sed 's,/bin/nvcc$,,'`
    cuda_home=`cd "$cuda_home" && pwd`
    AS_IF([test -d "$cuda_home/lib64"], [CUDA_LDFLAGS="-L$cuda_home/lib64"])
    test "$cuda_home" = /usr || CUDA_CFLAGS="-isystem $cuda_home/include"
    tegula_save_LDFLAGS=$LDFLAGS
    LDFLAGS="$LDFLAGS $CUDA_LDFLAGS"
    AC_CHECK_LIB([cusolver], [cusolverDnXpotrf], [cuda_found=$starpu_cuda], [], [-lcublas -lcudart])
    LDFLAGS=$tegula_save_LDFLAGS
    test -z "$CUDA_LDFLAGS" || LDFLAGS="$LDFLAGS -Wl,-rpath,$cuda_home/lib64"
  ])
  TEGULA_OPTIONAL([cuda], [$cuda_found], [nvcc, cuBLAS, cuSOLVER and a StarPU built with CUDA], [GPUs])

  cuda_version=no
  AS_IF([test $with_cuda = yes], [
    cuda_version=`"$NVCC" --version | sed -n 's/.*release \([[0-9.]]*\),.*/\1/p'`
    AS_VERSION_COMPARE([$cuda_version], [12.5], [AC_MSG_ERROR([$NVCC is of CUDA $cuda_version, but 12.5 or later is needed:
set NVCC to a newer one, or configure --without-cuda])])
    CUDA_LIBS="$CUDA_LDFLAGS -lcudart_static -lrt"
    cuda_known=`"$NVCC" --list-gpu-arch | tr '\n' ' '`
    # Code for the first of a generation runs on all of it. The eleventh comes only with Arm's cores.
    cuda_firsts=`"$NVCC" --list-gpu-arch | sed -n 's/^compute_\([[0-9]]*\)$/\1/p' | sort -n |
      awk -v cpu="$host_cpu" '{ generation = int($[]1 / 10) }
        generation >= 7 && generation != last && (generation != 11 || cpu == "aarch64"); { last = generation }'`
    for arch in `echo ${with_cuda_arch:-$cuda_firsts} | tr , " "`; do
      AS_CASE([" $cuda_known"], [*" compute_$arch "*], [
        cuda_target=`echo $arch | sed 's/^90$/90a/'` # with the instructions that only Hopper has
        NVCC_ARCHITECTURES="$NVCC_ARCHITECTURES -gencode=arch=compute_$cuda_target,code=sm_$cuda_target"
        # For later cards. Hopper's would take a compilation of its own.
        test $arch = 90 || cuda_newest=$arch])
    done
    AS_IF([test -z "$NVCC_ARCHITECTURES"], [AC_MSG_ERROR([$NVCC knows none of these architectures])])
    test -z "$cuda_newest" ||
      NVCC_ARCHITECTURES="$NVCC_ARCHITECTURES -gencode=arch=compute_$cuda_newest,code=compute_$cuda_newest"
    # That takes a third off the wheel's kernels. Some of CUDA 12's drivers cannot read it.
    AS_VERSION_COMPARE([$cuda_version], [12.99], [], [], [NVCC_ARCHITECTURES="$NVCC_ARCHITECTURES --compress-mode=size"])
    AS_IF([test "$enable_kernel_optimization" = no && "$NVCC" --help | grep -q Ofast-compile],
      [NVCC_ARCHITECTURES="$NVCC_ARCHITECTURES --Ofast-compile=max" cuda_version="$cuda_version, not optimized"])
    AC_DEFINE([HAVE_CUDA], [1], [Define if GPUs are supported.])
  ], [test $starpu_cuda = yes], [
    # StarPU still counts the GPUs, and so must we.
    CUDA_LIBS="$CUDA_LDFLAGS -lcudart_static -lrt"
  ], [CUDA_CFLAGS=])
  AS_IF([test "$enable_cuda_stand_in" = yes], [
    test $with_cuda = yes || AC_MSG_ERROR([the stand-in for CUDA needs CUDA's headers])
    tegula_save_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $CUDA_CFLAGS"
    AC_COMPUTE_INT([CUBLAS_MAJOR], [CUBLAS_VER_MAJOR], [#include <cusolverDn.h>])
    AC_COMPUTE_INT([CUSOLVER_MAJOR], [CUSOLVER_VER_MAJOR], [#include <cusolverDn.h>])
    CPPFLAGS=$tegula_save_CPPFLAGS
    AC_SUBST([CUBLAS_MAJOR])
    AC_SUBST([CUSOLVER_MAJOR])
    AC_DEFINE([HAVE_CUDA_STAND_IN], [1], [Define if the tests' stand-in takes CUDA's place.])
    # Tegula takes the libraries that are loaded. tests/stand_in/starpu.c has the wrapper.
    LDFLAGS="$LDFLAGS -Wl,--no-as-needed -Wl,--wrap=job_run"
    CUDA_LIBS='$(STAND_IN)' cuda_version=stand-in
  ])
  AM_CONDITIONAL([STAND_IN], [test "$enable_cuda_stand_in" = yes])
  AM_CONDITIONAL([NVCC], [test $with_cuda = yes && test "$enable_cuda_stand_in" != yes])
  AC_SUBST([CUDA_CFLAGS])
  AC_SUBST([CUDA_LIBS])
  AC_SUBST([NVCC_ARCHITECTURES])
  AM_CONDITIONAL([CUDA], [test $with_cuda = yes])
])
