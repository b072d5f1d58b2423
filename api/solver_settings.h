/* A solver, and its settings as text. */
#ifndef TEGULA_API_SOLVER_SETTINGS_H
#define TEGULA_API_SOLVER_SETTINGS_H

#include "algorithms/krylov/solver.h"
#include "api/factors.h"

struct tegula_solver {
    struct krylov_solver solver;
    struct sparse *sparse; /* a reference; or NULL */
    tegula_matrix *dense;  /* the caller's; or NULL */
    bool has_own_tolerance, has_solved;
    struct krylov_report report;
    tegula_factors *factors;           /* once A has been analysed */
    char no_factors[MESSAGE_SIZE / 2]; /* why those did not serve the last solve, or empty */
};

/* Fails the call for the key at `position` or the value at the next. */
void solver_set(struct call *call, int position, tegula_solver *solver, const char *key,
                const char *value);
void solver_set_defaults(tegula_solver *solver);

/* The last solve's reason as a phrase. */
void describe_reason(const tegula_solver *solver, char *text, size_t size);

#endif
