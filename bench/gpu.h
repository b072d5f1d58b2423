/* GPU memory for the problem, and the cuSOLVER peer. Failures are complained of, and are exit
 * statuses. */
#ifndef TEGULA_BENCH_GPU_H
#define TEGULA_BENCH_GPU_H

#include "bench/bench.h"
#include "bench/times.h"

/* Pins the host's matrix or allocates one on the GPU, as problem->memory says, and sets problem->a.
 */
int gpu_place(struct problem *problem);
void gpu_unplace(struct problem *problem);

/* Copies the matrix between the host and where it has been placed. */
int gpu_upload(const struct problem *problem);
int gpu_download(const struct problem *problem);

/* Makes a call while a thread polls the GPU's free memory, and sets the most MiB that it took. */
int gpu_watch(contestant *call, struct problem *problem, int64_t *taken);

/* Makes the peer's handles and buffers, which are not timed, and sets *call. */
int cusolver_open(const char *routine, const struct problem *problem, contestant **call);
void cusolver_close(void);

/* cuBLAS is timed on resident data. This brings it the array before, or fetches that after. */
int cublas_move(const struct problem *problem, bool before);

#endif
