/* For the suites of the LAPACK drop-in. TEGULA_DROP_IN names the library. */
#ifndef TEGULA_TESTS_DROP_IN_H
#define TEGULA_TESTS_DROP_IN_H

#include "tests/support/processes.h"

#define PRELOADED "LD_PRELOAD=$TEGULA_DROP_IN "
#define EVERYTHING "TEGULA_LAPACK_MIN=0 TEGULA_TILE=8 TEGULA_VERBOSE=1 " PRELOADED

/* Sets $T to the folder with the test programs. */
#define IN_FOLDER(name) "T=$(echo /usr/lib/*/" name "); "

/* A sanitizer's runtime cannot be preloaded into other programs. */
static inline void need_programs(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    if (!getenv("TEGULA_DROP_IN") ||
        shell("ls /usr/lib/*/lapack/xlintstd /usr/lib/*/blas/xblat3d /usr/lib/*/blas64/xdcblat3")
                .status != 0)
        skip();
}

#endif
