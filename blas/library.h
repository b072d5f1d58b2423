/* libtegula_blas is a copy of OpenBLAS that is Tegula's alone. It is linked from the static library
 * and shows only the names of this folder's headers, so no other BLAS in the process binds into it,
 * or it into another. It starts no thread until it is asked to. */
#ifndef TEGULA_BLAS_LIBRARY_H
#define TEGULA_BLAS_LIBRARY_H

#include <stdbool.h>

#pragma GCC visibility push(default)

/* Bracket each call of a routine. The first waits while OpenBLAS has all the callers that it can
 * bear. */
void tegula_blas_enter(void);
void tegula_blas_leave(void);

int tegula_blas_most_callers(void);

/* The threads that one call can take, the caller's included: at most, and as started so far. The
 * last starts more. They inherit the caller's cores and signal mask. */
int tegula_blas_most_threads(void);
int tegula_blas_started_threads(void);
void tegula_blas_start_threads(int wanted);

/* This thread's calls from now on take so many, whenever no other call is under way. */
void tegula_blas_allow_threads(int threads);

/* How many threads this one's next call would take. */
int tegula_blas_allowed_threads(void);

/* Calls `work` on at most so many of them at once. Their own calls have one thread each. */
void tegula_blas_share(int threads, void (*work)(void *argument), void *argument);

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
