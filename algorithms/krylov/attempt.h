/* One method with one preconditioner, in cycles. Each ends with the true residual, which alone
 * decides on success. */
#ifndef TEGULA_ALGORITHMS_KRYLOV_ATTEMPT_H
#define TEGULA_ALGORITHMS_KRYLOV_ATTEMPT_H

#include "algorithms/krylov/methods.h"

struct krylov_options {
    enum method_kind method;
    enum preconditioner_kind preconditioner;
    bool on_left;
    double tolerance;
    int64_t max_iterations;
    bool has_own_limit; /* the caller's, for all attempts together; the default is for each */
    bool is_brief;      /* only the first, cheap attempt is made */
    int s, restart, jacobi_block;
    struct operator_functions solve; /* of CALLBACK_PRECONDITIONER */
    tegula_progress_function *progress;
    void *progress_user;
    struct observer observer;
};

/* One right-hand side. x is the best so far: by its residual, or by CG's own measure. */
struct krylov_problem {
    struct graph *graph;
    const struct linear_operator *a;
    const struct krylov_options *options;
    struct view b, x;
    double b_norm, residual; /* the second is x's, relative to the first */
    int64_t iterations;
    bool is_hermitian;
};

struct attempt {
    enum method_kind method;
    enum preconditioner_kind preconditioner;
    bool is_patient; /* it goes on while there is any progress, or to the caller's limit */
};

/* `m` is NULL unless the preconditioner is made from a sparse matrix. */
enum verdict attempt(struct krylov_problem *problem, struct attempt how,
                     const struct preconditioner *m);

/* Sets SOLUTION to x if it `reloads`, and R to b - A SOLUTION. Returns that one's norm, or
 * NaN if SOLUTION is not finite. */
double find_residual(struct system *s, const struct krylov_problem *problem, bool reloads);

#endif
