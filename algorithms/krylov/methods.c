/* The methods' statements on vectors. codelets/krylov_steps.h has those on scalars. */
#include "algorithms/krylov/methods.h"

static struct term combination(double factor, int coefficient, int column, int count)
{
    return (struct term){column, count, coefficient, factor};
}

/* Conjugate gradients (Hestenes and Stiefel), in 10 passes over a vector. */
enum { CG_P = OWN, CG_Q, CG_END };

static void cg_begin(struct system *s, int seed)
{
    (void)seed;
    struct passes *p = &s->passes;
    ASSIGN(p, CG_P, term(1, precondition(s, R, Z)));
    dot(p, R, 1);
    conclude(p, KEEP_RHO, 0);
}

static void cg_iterate(struct system *s, int64_t iteration)
{
    (void)iteration;
    struct passes *p = &s->passes;
    multiply(s, p->a->factor, CG_P, CG_Q);
    dot(p, CG_P, 1);
    conclude(p, CG_ALPHA, 0);
    ASSIGN(p, R, term(1, R), minus_times(ALPHA, CG_Q));
    square(p);
    const int z = precondition(s, R, Z);
    dot(p, R, z != R);
    conclude(p, CG_BETA, z != R);
    ASSIGN(p, E, term(1, E), plus_times(ALPHA, CG_P));
    ASSIGN(p, CG_P, term(1, z), plus_times(BETA, CG_P));
}

/* MINRES (Paige and Saunders). Two Lanczos vectors Q and two directions W take turns. V is the
 * newer Q, preconditioned. */
enum { MINRES_V = OWN, MINRES_T, MINRES_Q, MINRES_W = MINRES_Q + 2, MINRES_END = MINRES_W + 2 };

static void minres_start(struct system *s, int seed)
{
    (void)seed;
    struct passes *p = &s->passes;
    ASSIGN(p, MINRES_V, term(1, precondition(s, R, Z)));
    dot(p, R, 1);
    conclude(p, MINRES_BEGIN, 0);
    ASSIGN(p, MINRES_V, plus_times(ALPHA, MINRES_V));
    ASSIGN(p, MINRES_Q, plus_times(ALPHA, R));
    for (int column = MINRES_Q + 1; column < MINRES_END; column++)
        ASSIGN(p, column, (struct term){0});
}

static void minres_iterate(struct system *s, int64_t iteration)
{
    struct passes *p = &s->passes;
    const int newer = (int)(iteration % 2), q = MINRES_Q + 1 - newer, w = MINRES_W + 1 - newer;
    multiply(s, p->a->factor, MINRES_V, MINRES_T);
    ASSIGN(p, q, term(1, MINRES_T), minus_times(BETA, q));
    dot(p, MINRES_V, 1);
    conclude(p, MINRES_ALPHA, 0);
    ASSIGN(p, q, term(1, q), minus_times(OMEGA, MINRES_Q + newer));
    const int z = precondition(s, q, Z);
    if (z == q)
        square(p);
    else
        dot(p, q, 1);
    conclude(p, MINRES_BETA, 0);
    ASSIGN(p, w, plus_times(GAMMA, MINRES_V), minus_times(ARRAYS, w),
           minus_times(ARRAYS + 1, MINRES_W + newer));
    ASSIGN(p, E, term(1, E), plus_times(DELTA, w));
    ASSIGN(p, MINRES_V, plus_times(ALPHA, z));
    ASSIGN(p, q, plus_times(ALPHA, q));
}

/* BiCGSTAB (van der Vorst), in 19 passes. R holds the half step's residual too. */
enum { STAB_P = OWN, STAB_V, STAB_T, STAB_SHADOW, STAB_END };

static void bicgstab_begin(struct system *s, int seed)
{
    struct passes *p = &s->passes;
    if (seed)
        assign_random(p, STAB_SHADOW, seed);
    else
        ASSIGN(p, STAB_SHADOW, term(1, R));
    ASSIGN(p, STAB_P, term(1, R));
    dot(p, STAB_SHADOW, 1);
    conclude(p, KEEP_RHO, 0);
}

/* t = A r, and the sums for the omega that minimizes |r - omega t|. */
static void find_omega(struct system *s, int t, enum step_kind step)
{
    struct passes *p = &s->passes;
    operate(s, R, t);
    square(p);
    dot(p, R, 1);
    select_column(p, R);
    square(p);
    conclude(p, step, 0);
}

static void bicgstab_iterate(struct system *s, int64_t iteration)
{
    (void)iteration;
    struct passes *p = &s->passes;
    operate(s, STAB_P, STAB_V);
    dot(p, STAB_SHADOW, 1);
    square(p);
    conclude(p, BICGSTAB_ALPHA, 0);
    if (s->is_flexible)
        ASSIGN(p, E, term(1, E), plus_times(ALPHA, Z));
    ASSIGN(p, R, term(1, R), minus_times(ALPHA, STAB_V));
    find_omega(s, STAB_T, BICGSTAB_OMEGA);
    if (s->is_flexible)
        ASSIGN(p, E, term(1, E), plus_times(OMEGA, Z));
    else
        ASSIGN(p, E, term(1, E), plus_times(ALPHA, STAB_P), plus_times(OMEGA, R));
    ASSIGN(p, R, term(1, R), minus_times(OMEGA, STAB_T));
    square(p);
    dot(p, STAB_SHADOW, 1);
    conclude(p, BICGSTAB_BETA, 0);
    ASSIGN(p, STAB_P, term(1, R), plus_times(BETA, STAB_P), minus_times(GAMMA, STAB_V));
}

/* Makes the last value, column k of a basis, orthonormal to the earlier ones, by classical
 * Gram-Schmidt twice. */
static void orthonormalize(struct passes *p, int basis, int k, enum step_kind last_step)
{
    if (k > 0) {
        dot(p, basis, k);
        conclude(p, PROJECT, k);
        ASSIGN(p, basis + k, term(1, basis + k), combination(-1, ARRAYS, basis, k));
        dot(p, basis, k);
    }
    square(p);
    conclude(p, last_step, k);
    ASSIGN(p, basis + k, plus_times(ALPHA, basis + k), combination(-1, ARRAYS, basis, k));
}

/* GMRES (Saad and Schultz). A cycle ends at the restart. */
enum { GMRES_BASIS = OWN };

static void gmres_begin(struct system *s, int seed)
{
    (void)seed;
    ASSIGN(&s->passes, GMRES_BASIS, term(1, R));
    orthonormalize(&s->passes, GMRES_BASIS, 0, NORMALIZE);
}

static void gmres_iterate(struct system *s, int64_t iteration)
{
    const int k = (int)iteration + 1;
    operate(s, GMRES_BASIS + k - 1, GMRES_BASIS + k);
    orthonormalize(&s->passes, GMRES_BASIS, k, ARNOLDI);
}

static void gmres_end(struct system *s, int64_t iterations)
{
    conclude(&s->passes, GMRES_SOLVE, (int)iterations);
    ASSIGN(&s->passes, E, combination(1, ARRAYS, GMRES_BASIS, (int)iterations));
}

/* IDR(s) in its biorthogonal form (van Gijzen and Sonneveld), with Collignon and van Gijzen's
 * single set of sums for each new direction. An iteration is one product. Y and R are the method's
 * own iterates, and E and SMOOTH the smoothed ones. The shadows P, and G = A U, have s columns
 * each. */
enum { IDR_Y = OWN, IDR_SMOOTHED, IDR_T, IDR_P };

static int idr_g(const struct passes *p)
{
    return IDR_P + p->step.size;
}

static int idr_u(const struct passes *p)
{
    return IDR_P + 2 * p->step.size;
}

static void idr_direction(struct passes *p, int k)
{
    const int s = p->step.size;
    ASSIGN(p, idr_u(p) + k, plus_times(OMEGA, R),
           combination(1, coefficient_array(1, s) + k, idr_u(p) + k, s - k),
           combination(-1, coefficient_array(2, s) + k, idr_g(p) + k, s - k));
}

static void idr_start(struct system *s, int seed)
{
    struct passes *p = &s->passes;
    const int size = p->step.size;
    for (int k = 0; k < size; k++) {
        ASSIGN(p, idr_g(p) + k, (struct term){0});
        ASSIGN(p, idr_u(p) + k, (struct term){0});
        assign_random(p, IDR_P + k, 1 + seed * size + k);
        orthonormalize(p, IDR_P, k, NORMALIZE);
    }
    ASSIGN(p, IDR_Y, (struct term){0});
    ASSIGN(p, IDR_SMOOTHED, term(1, R));
    dot(p, IDR_P, size);
    conclude(p, IDR_BEGIN, 0);
    idr_direction(p, 0);
}

static void idr_iterate(struct system *s, int64_t iteration)
{
    struct passes *p = &s->passes;
    const int size = p->step.size, k = (int)(iteration % (size + 1)), g = idr_g(p), u = idr_u(p);
    if (k < size) {
        operate(s, u + k, g + k);
        dot(p, IDR_P, size);
        conclude(p, IDR_BETA, k);
        if (k > 0) {
            ASSIGN(p, u + k, term(1, u + k), combination(-1, ARRAYS, u, k));
            ASSIGN(p, g + k, term(1, g + k), combination(-1, ARRAYS, g, k));
        }
        ASSIGN(p, IDR_Y, term(1, IDR_Y), plus_times(BETA, u + k));
        ASSIGN(p, R, term(1, R), minus_times(BETA, g + k));
    } else {
        find_omega(s, IDR_T, IDR_OMEGA);
        ASSIGN(p, IDR_Y, term(1, IDR_Y), plus_times(OMEGA, R));
        ASSIGN(p, R, term(1, R), minus_times(OMEGA, IDR_T));
    }
    square(p);
    ASSIGN(p, NOWHERE, term(1, R), term(-1, IDR_SMOOTHED));
    square(p);
    dot(p, IDR_SMOOTHED, 1);
    select_column(p, IDR_SMOOTHED);
    square(p);
    select_column(p, R);
    dot(p, IDR_P, k == size ? size : 0);
    conclude(p, IDR_SMOOTH, k);
    ASSIGN(p, E, plus_times(DELTA, E), plus_times(GAMMA, IDR_Y));
    ASSIGN(p, IDR_SMOOTHED, plus_times(DELTA, IDR_SMOOTHED), plus_times(GAMMA, R));
    if (k + 1 != size)
        idr_direction(p, (k + 1) % (size + 1));
}

const struct method methods[METHOD_KINDS] = {
    [CG] = {CG_END - OWN, 0, false, cg_begin, cg_iterate, NULL},
    [MINRES] = {MINRES_END - OWN, 0, true, minres_start, minres_iterate, NULL},
    [BICGSTAB] = {STAB_END - OWN, 0, false, bicgstab_begin, bicgstab_iterate, NULL},
    [IDR] = {IDR_P - OWN, 3, true, idr_start, idr_iterate, NULL},
    [GMRES] = {1, 1, true, gmres_begin, gmres_iterate, gmres_end},
};
