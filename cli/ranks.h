/* The commands under mpirun. Rank 0 speaks for all. no_mpi.c stands in for a build without MPI. */
#ifndef TEGULA_CLI_RANKS_H
#define TEGULA_CLI_RANKS_H

#include "cli/command.h"

#include <tegula.h>

/* All zeros is automatic. */
struct grid {
    int p, q;
    bool weighted;
};

/* Starts MPI only if a launcher has started several copies of the program. */
void ranks_start(void);
int ranks_count(void);
int ranks_mine(void);

/* The rest are collective. Has the library work across the ranks, if there are several, and ends
 * that. */
int ranks_join(void);
int ranks_leave(void);

/* Both give all ranks rank 0's bytes. While the others wait in the first, rank 0 may summon them to
 * call the function that they serve with. */
void ranks_share(void *bytes, size_t size);
void ranks_broadcast(void *bytes, size_t size);
void ranks_serve_with(void (*serve)(void));
void ranks_summon(void);

/* Only those two call it. */
void ranks_hand_over(int from, int to, void *bytes, size_t size);

/* Gives each rank the sums of all ranks' values, or the largest. */
void ranks_combine(double values[], int64_t length, bool takes_largest);

int64_t ranks_sum(int64_t value);
int64_t ranks_largest(int64_t value);

/* These three return the library's status. The array is the root's. */
int ranks_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                 struct grid grid);
int ranks_scatter(int root, const void *a, int64_t lda, tegula_matrix *A);
int ranks_gather(int root, tegula_matrix *A, void *a, int64_t lda);

/* From each rank's rows in turn, or from all if there is only one. */
int ranks_create_sparse(tegula_sparse **A, tegula_precision precision, int64_t rows, int64_t n,
                        tegula_index index, const void *starts, const void *cols,
                        const void *values);

/* Stops MPI, and returns the highest of the ranks' exit statuses. */
int ranks_finish(int status);

#endif
