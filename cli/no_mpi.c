/* ranks.h for a build without MPI, in which there is always one rank. */
#include "cli/ranks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

void ranks_start(void) {}

int ranks_count(void)
{
    return 1;
}

int ranks_mine(void)
{
    return 0;
}

int ranks_join(void)
{
    return SUCCESS;
}

int ranks_leave(void)
{
    return SUCCESS;
}

void ranks_share(void *bytes, size_t size) {}

void ranks_broadcast(void *bytes, size_t size) {}

void ranks_serve_with(void (*serve)(void)) {}

void ranks_summon(void) {}

void ranks_hand_over(int from, int to, void *bytes, size_t size) {}

void ranks_combine(double values[], int64_t length, bool takes_largest) {}

int64_t ranks_sum(int64_t value)
{
    return value;
}

int64_t ranks_largest(int64_t value)
{
    return value;
}

int ranks_create(tegula_matrix **A, tegula_precision precision, int64_t m, int64_t n,
                 struct grid grid)
{
    return TEGULA_ERROR_CLUSTER;
}

int ranks_scatter(int root, const void *a, int64_t lda, tegula_matrix *A)
{
    return TEGULA_ERROR_CLUSTER;
}

int ranks_gather(int root, tegula_matrix *A, void *a, int64_t lda)
{
    return TEGULA_ERROR_CLUSTER;
}

int ranks_create_sparse(tegula_sparse **A, tegula_precision precision, int64_t rows, int64_t n,
                        tegula_index index, const void *starts, const void *cols,
                        const void *values)
{
    return tegula_sparse_from_csr(A, precision, rows, n, index, starts, cols, values);
}

int ranks_finish(int status)
{
    return status;
}

// NOLINTEND(misc-unused-parameters)
