/* libtegula_blas is a copy of OpenBLAS that is Tegula's alone. It is linked from the static library
 * and shows only the names of this folder's headers, so no other BLAS in the process binds into it,
 * or it into another. It has no threads of its own. */
#ifndef TEGULA_BLAS_LIBRARY_H
#define TEGULA_BLAS_LIBRARY_H

#include <stdbool.h>

#pragma GCC visibility push(default)

/* Bracket each call of a routine. The first waits while OpenBLAS has all the callers that it can
 * bear. */
void tegula_blas_enter(void);
void tegula_blas_leave(void);

int tegula_blas_most_callers(void);

/* For people: the version, and the kernels that it has chosen for this processor. */
const char *tegula_blas_description(void);

/* False if OpenBLAS has no buffer, and the limit on the address space leaves no room for one. It
 * would try for ever. */
bool tegula_blas_has_buffer(void);

#pragma GCC visibility pop

#define BLAS_CALL(call)                                                                            \
    do {                                                                                           \
        tegula_blas_enter();                                                                       \
        call;                                                                                      \
        tegula_blas_leave();                                                                       \
    } while (0)

#endif
