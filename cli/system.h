/* A linear system and its solution. */
#ifndef TEGULA_CLI_SYSTEM_H
#define TEGULA_CLI_SYSTEM_H

#include "cli/ranks.h"
#include "cli/report.h"
#include "cli/sparse.h"

#include <float.h>
#include <math.h>

enum method {
    AUTO,
    CHOLESKY,
    LU,
    LU_INCPIV,
    LDL,
    QR,
    SVD,
    DIRECT,
    CG,
    MINRES,
    BICGSTAB,
    IDR,
    GMRES
};
extern const char *const method_names[];

struct system {
    struct dense a, b, x; /* all real or all complex */
    bool single;          /* the precision to solve in */
    struct grid grid;
    struct sparse sparse; /* in the place of A, which then has only its sizes */
};

static inline double epsilon_of(const struct system *s)
{
    return s->single ? FLT_EPSILON : DBL_EPSILON;
}

struct outcome {
    enum method method;
    struct effort effort;
    double condition; /* in the one norm, after equilibrating; for QR, of the triangular factor; for
                         the SVD, in the 2-norm and within the rank */
    int64_t rank;     /* from the SVD */
    int64_t inertia[3]; /* from L D L^H */
    bool is_weighted;   /* X is the answer only for A as it was scaled */
    int refinements;    /* from factors in single precision */
    bool turned_to_qr;  /* because LU's factors were spoilt */
};

static inline bool make_solution(struct system *s, struct problem *problem)
{
    s->x = (struct dense){.rows = s->a.cols,
                          .cols = s->b.cols,
                          .is_complex = s->b.is_complex,
                          .is_vector = s->b.is_vector};
    return dense_allocate(&s->x, problem);
}

/* Sets x. A and B stay as they are. Returns an exit status, having said what went wrong. */
int solve_system(struct system *system, enum method method, struct outcome *outcome);

/* A is solved as 2^rows[i] A(i, j) 2^cols[j]. */
struct scaling {
    int *rows, *cols;
    int64_t length; /* of each */
};

/* AUTO scales nothing. */
bool equilibrate(const struct dense *a, enum method method, struct scaling *scaling,
                 struct problem *problem);
bool scales_anything(const struct scaling *scaling);
void scaling_free(struct scaling *scaling);

/* Meanwhile the ranks other than 0 call the first, which returns when rank 0 calls the second. */
void help_to_solve(void);
void dismiss_helpers(void);

/* Sets b = A (1, ..., 1). */
bool make_right_hand_side(struct system *system, struct problem *problem);

/* Each is the largest over the right-hand sides, with r = b - A x. */
struct accuracy {
    /* |r| / (|A| |x| + |b|) in the infinity norm. A least-squares solution also answers a nearby
     * problem if |A^H r| / (|A| |r|) is small, so for that it is the lesser of the two. */
    double backward_error;
    double residual_norm; /* |r| in the 2-norm */
};

bool measure_accuracy(const struct system *system, bool is_least_squares, struct accuracy *accuracy,
                      struct problem *problem);

#endif
