/* What the suites that run under mpirun share. Every rank makes the same seeded arrays, and so can
 * judge each result. */
#ifndef TEGULA_TESTS_MPI_RANKS_H
#define TEGULA_TESTS_MPI_RANKS_H

#include "tegula_mpi.h"
#include "tests/support/arrays.h"

/* A rank may not skip a test by itself, so each uses a GPU if it has one. */
// clang-format off
#define RANKS_TEST(body) {#body, body, WHERE_POSSIBLE}
// clang-format on

extern int my_rank, rank_count;

/* A matrix of zeros like the array, or with its entries, until the test ends. DISTRIBUTION in the
 * environment says how it is distributed: "PxQ", "weighted" or "scrambled". */
tegula_matrix *distributed_like(struct array a, int64_t mb, int64_t nb);
tegula_matrix *distributed(struct array a, int64_t mb, int64_t nb);

/* Its entries, on every rank. */
struct array collected(tegula_matrix *A);

int64_t bytes_sent_by_all(void);

/* Has the matrix destroyed when the test ends. */
tegula_matrix *until_test_ends(tegula_matrix *A);

extern const struct suite mpi_routines_suite, mpi_failures_suite, mpi_matrices_suite;

/* The scenario that runs those three. */
int run_on_ranks(void);

#endif
