/* The limits that users set on the BLAS's threads. They hold for ours too, unless `cpus` is set. */
#ifndef TEGULA_SCHEDULER_MACHINE_THREAD_LIMIT_H
#define TEGULA_SCHEDULER_MACHINE_THREAD_LIMIT_H

/* `threads`, or fewer by OPENBLAS_NUM_THREADS or OMP_NUM_THREADS. */
int within_variables(int threads);

/* The same, and by the present thread count of each OpenBLAS in the process, which threadpoolctl
 * sets. */
int within_thread_limits(int threads);

/* How many may work on the host now, without the runtime. */
int host_threads(void);

#endif
