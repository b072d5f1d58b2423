/* Solves a sparse system by iteration or by sparse factors. */
#ifndef TEGULA_CLI_ITERATION_H
#define TEGULA_CLI_ITERATION_H

#include "cli/system.h"

/* The command's options; NULL is the default. */
struct iteration_options {
    const char *preconditioner, *tolerance, *max_iterations;
};

/* Refuses a bad value. */
int check_iteration_options(const struct iteration_options *options);

struct iteration {
    char method[16], preconditioner[16], factors[16], reason[256];
    int64_t iterations, factor_entries;
    double tolerance, residual; /* the library's */
    struct effort effort;
};

/* Collective; only rank 0's system has entries. Sets its x. A solve that misses its tolerance is a
 * NUMERICAL_FAILURE that is not complained of. */
int iterate(struct system *system, enum method method, const struct iteration_options *options,
            struct iteration *result);

/* For a sparse file: whether `auto` keeps it sparse, and whether it may then iterate. */
bool is_better_sparse(const struct sparse *header);
bool dense_solve_is_slow(const struct sparse *header);
bool dense_solve_fits(const struct sparse *header);

#endif
