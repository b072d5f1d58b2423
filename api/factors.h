/* Sparse factors, for the calls that make them on their way. Each takes the name to report under.
 */
#ifndef TEGULA_API_FACTORS_H
#define TEGULA_API_FACTORS_H

#include "algorithms/direct/factors.h"
#include "api/operands.h"

/* The pattern of A + A^T has 32-bit indices. */
enum { MOST_FACTORED_ENTRIES = 1 << 30 };

struct tegula_factors {
    struct factors own;
    struct front_plan plan;
};

int create_factors(const char *name, tegula_factors **F, struct sparse *a);
int compute_factors(const char *name, tegula_factors *F, struct sparse *a);
int solve_with_factors(const char *name, tegula_factors *F, tegula_trans trans, tegula_matrix *B,
                       tegula_matrix *X);

/* As much of the machine as work on A could use. */
int survey_for_sparse(const char *name, const struct sparse *a, struct machine *machine);

/* Refuses a matrix that cannot be factored. */
void check_factorable(struct call *call, int position, const char *name, const struct sparse *a);

/* Starts a call where the factors are, or are to be. */
bool start_on_factors(struct call *call, tegula_factors *F);

/* Closes it, with an algorithm's status and the cause of a positive one. */
int close_with_outcome(struct call *call, int outcome, const char *cause);

#endif
