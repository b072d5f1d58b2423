/* The OpenBLAS library that the CPU kernels run on, however it was built. */
#ifndef TEGULA_SCHEDULER_MACHINE_OPENBLAS_H
#define TEGULA_SCHEDULER_MACHINE_OPENBLAS_H

#include <stdbool.h>

typedef void any_function(void);

/* Looks a Fortran symbol up in OpenBLAS itself, past any library that interposes it. */
any_function *openblas_routine(const char *symbol);

/* Bracket each call of such a routine. The first waits while the library has all the callers that
 * it can bear, and the second takes what it returned. */
int openblas_enter(void);
void openblas_leave(int entered);

#define OPENBLAS_CALL(call)                                                                        \
    do {                                                                                           \
        const int entered = openblas_enter();                                                      \
        call;                                                                                      \
        openblas_leave(entered);                                                                   \
    } while (0)

int openblas_most_callers(void);

/* For people: the version and the kind of build. */
const char *openblas_description(void);

/* Tasks need single-threaded kernels, but with pthreads the count is the whole process's. These two
 * calls nest, from any thread; the last restore gives the application its count back. */
void openblas_use_one_thread(void);
void openblas_restore_threads(void);

/* What some library's openblas_get_num_threads gives; or would give, if we had not borrowed it. */
int openblas_callers_count(int (*get_threads)(void));

/* False if OpenBLAS has no buffer, and the limit on the address space leaves no room for one. It
 * would try for ever. */
bool openblas_has_buffer(void);

#endif
