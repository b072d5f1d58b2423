/* The OpenBLAS library that the CPU kernels run on. */
#ifndef TEGULA_SCHEDULER_MACHINE_OPENBLAS_H
#define TEGULA_SCHEDULER_MACHINE_OPENBLAS_H

typedef void any_function(void);

/* Looks a Fortran symbol up in OpenBLAS itself, past any library that interposes it. */
any_function *openblas_routine(const char *symbol);

/* Tasks need single-threaded kernels, but the thread count is the whole process's. These two
 * calls nest, from any thread; the last restore gives the application its count back. */
void openblas_use_one_thread(void);
void openblas_restore_threads(void);

#endif
