/* A preconditioned operator on the vectors of an iteration. */
#ifndef TEGULA_ALGORITHMS_KRYLOV_SYSTEM_H
#define TEGULA_ALGORITHMS_KRYLOV_SYSTEM_H

#include "algorithms/krylov/passes.h"
#include "algorithms/krylov/preconditioners.h"

/* The vectors that all methods have: the solution; the residual and the correction of one cycle, in
 * its units; an earlier correction; a preconditioned vector; Jacobi's. The method's own follow. */
enum { SOLUTION, R, E, EARLIER_E, Z, JACOBI_DIAGONAL, OWN };

struct observer {
    tegula_observer_function *see;
    void *user;
};

struct system {
    struct passes passes;
    enum preconditioner_kind kind;
    const struct preconditioner *m;  /* of a sparse matrix */
    struct operator_functions solve; /* or the caller's, */
    double solve_factor;             /* which is scaled like A */
    bool on_left;
    bool is_flexible; /* E gathers preconditioned vectors, so the caller's M may vary */
    const struct observer *observer; /* or NULL */
    struct view whole[2]; /* for functions and dense products, which do not go block by block */
};

/* The passes must be open, and the preconditioner named. */
void system_prepare(struct system *s);

/* to = factor A from, which are different columns. */
void multiply(struct system *s, double factor, int from, int to);

/* Returns the column that has M^-1 from: `to`, or `from` itself if there is no M. */
int precondition(struct system *s, int from, int to);

/* The scaled A with the preconditioner on its side. */
void operate(struct system *s, int from, int to);

/* Shows a column to the observer. It spoils Z. */
void show(struct system *s, int column);

/* A power of two within the precision's range that brings a norm near 1. */
double scale_for(enum precision precision, double norm);

#endif
