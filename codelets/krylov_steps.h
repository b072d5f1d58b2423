/* The scalar steps of the Krylov methods: from sums over the vectors to the next coefficients. They
 * run where the vectors are, in double precision. algorithms/krylov/methods.c has the rest of each
 * method, and so the order of the sums. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_KRYLOV_STEPS_H
#define TEGULA_CODELETS_KRYLOV_STEPS_H

#include "codelets/entry_rules.h"

enum verdict {
    UNFINISHED,
    CONVERGED,
    BREAKDOWN,
    INDEFINITE,
    INDEFINITE_PRECONDITIONER,
    DIVERGENCE,
    NOT_A_NUMBER,
    /* The host gives these. */
    STAGNATION,
    STOPPED,
    NOT_HERMITIAN,
    NO_PRECONDITIONER,
};

enum { HISTORY = 64 };

/* `capacity` coefficients follow it, and then as many sums. */
struct krylov_state {
    int64_t limit; /* iterations from this one on do nothing */
    int64_t done, verdict;
    double start, target; /* the residual's first norm, and the one to reach */
    double curvature;     /* CG's last */
    struct number rho;
    double history[HISTORY]; /* the norm after each of the last iterations */
};

ANYWHERE struct number *coefficients_in(struct krylov_state *state)
{
    return (struct number *)(state + 1);
}

ANYWHERE struct number *sums_in(struct krylov_state *state, int capacity)
{
    return coefficients_in(state) + capacity;
}

/* Three arrays of `size` coefficients follow these. */
enum coefficient { ALPHA, BETA, OMEGA, GAMMA, DELTA, ARRAYS };

enum step_kind {
    NO_STEP,
    ONLY_SUM,
    BEGIN,
    KEEP_RHO,
    CG_ALPHA,
    CG_BETA,
    MINRES_BEGIN,
    MINRES_ALPHA,
    MINRES_BETA,
    BICGSTAB_ALPHA,
    BICGSTAB_OMEGA,
    BICGSTAB_BETA,
    PROJECT,
    NORMALIZE,
    ARNOLDI,
    GMRES_SOLVE,
    IDR_BEGIN,
    IDR_BETA,
    IDR_OMEGA,
    IDR_SMOOTH,
};

struct krylov_step {
    enum step_kind kind;
    int k;              /* a column of the basis; for CG, whether it is preconditioned */
    int size, capacity; /* the first is IDR's s, or GMRES's restart */
    int64_t iteration;  /* -1 outside them */
    double epsilon;
    double reduction; /* BEGIN's: of the residual, and the most iterations for that */
    int64_t limit;
};

ANYWHERE int coefficient_array(int which, int size)
{
    return ARRAYS + which * size;
}

/* A step's operands. */
struct scalars {
    const struct krylov_step *step;
    struct krylov_state *state;
    struct number *c, *table;
    const struct number *sums;
};

/* The present iteration is finished, or else dropped. */
ANYWHERE void halt(const struct scalars *x, enum verdict verdict, bool finishes)
{
    x->state->verdict = verdict;
    x->state->limit = x->step->iteration < 0 ? 0 : x->step->iteration + finishes;
}

/* Ends an iteration, and returns whether there may be another. */
ANYWHERE bool note_residual(const struct scalars *x, double norm)
{
    const enum verdict verdict = norm != norm                                ? NOT_A_NUMBER
                                 : norm <= x->state->target                  ? CONVERGED
                                 : norm * x->step->epsilon > x->state->start ? DIVERGENCE
                                                                             : UNFINISHED;
    x->state->history[x->step->iteration % HISTORY] = norm;
    x->state->done = x->step->iteration + 1;
    if (verdict != UNFINISHED)
        halt(x, verdict, true);
    return verdict == UNFINISHED;
}

/* Drops the iteration unless a divisor is above the least. */
ANYWHERE bool can_divide(const struct scalars *x, double size, double least)
{
    if (!(size > least && size < INFINITY))
        halt(x, size < INFINITY ? BREAKDOWN : NOT_A_NUMBER, false);
    return size > least && size < INFINITY;
}

ANYWHERE struct number ratio(struct number a, struct number b)
{
    return modulus(b) > 0 ? quotient(a, b) : number(0, 0);
}

ANYWHERE void begin(const struct scalars *x)
{
    struct krylov_state *s = x->state;
    s->limit = x->step->limit;
    s->done = s->verdict = UNFINISHED;
    s->start = sqrt(x->sums[0].re);
    s->target = s->start * x->step->reduction;
    s->curvature = 0;
    can_divide(x, s->start, 0);
}

/* A negative definite matrix will do, so it is a change of sign that stops it. */
ANYWHERE void cg_alpha(const struct scalars *x)
{
    const double curvature = x->sums[0].re, last = x->state->curvature;
    if (curvature == 0 || (last != 0 && curvature == curvature && (curvature < 0) != (last < 0)))
        halt(x, x->state->rho.re == 0 ? INDEFINITE_PRECONDITIONER : INDEFINITE, false);
    else if (can_divide(x, fabs(curvature), 0))
        x->c[ALPHA] = number(x->state->rho.re / curvature, 0);
    x->state->curvature = curvature;
}

ANYWHERE void cg_beta(const struct scalars *x)
{
    const struct number rho = x->sums[x->step->k];
    x->c[BETA] = number(rho.re / x->state->rho.re, 0);
    x->state->rho = rho;
    if (note_residual(x, sqrt(x->sums[0].re)) && !(x->c[BETA].re > 0 && x->c[BETA].re < INFINITY))
        halt(x, INDEFINITE_PRECONDITIONER, true);
}

/* MINRES's table has pairs of reals: the last rotation's cosine and sine; what it leaves in the
 * next column, on and above the superdiagonal; the residual's estimate, and that one's unit. */
enum { MINRES_ROTATION, MINRES_COLUMN, MINRES_RESIDUAL };

/* The length of the next Lanczos vector, in the preconditioner's norm; or -1 if it has none. */
ANYWHERE double minres_length(const struct scalars *x)
{
    const double square = x->sums[0].re, length = square < 0 ? -1 : sqrt(square);
    if (square < 0)
        halt(x, INDEFINITE_PRECONDITIONER, false);
    x->c[ALPHA] = number(length > 0 ? 1 / length : 0, 0);
    return length;
}

ANYWHERE void minres_begin(const struct scalars *x)
{
    const double length = minres_length(x);
    if (length < 0 || !can_divide(x, length, 0))
        return;
    x->c[BETA] = x->table[MINRES_COLUMN] = number(0, 0);
    x->table[MINRES_ROTATION] = number(-1, 0);
    x->table[MINRES_RESIDUAL] = number(length, x->state->start / length);
}

/* One more column of the tridiagonal matrix's QR factorization. Its diagonal entry is OMEGA. */
ANYWHERE void minres_beta(const struct scalars *x)
{
    const struct number turn = x->table[MINRES_ROTATION], column = x->table[MINRES_COLUMN];
    struct number *residual = &x->table[MINRES_RESIDUAL];
    const double alpha = x->c[OMEGA].re, beta = minres_length(x),
                 above = turn.re * column.re + turn.im * alpha,
                 diagonal = turn.im * column.re - turn.re * alpha, pivot = hypot(diagonal, beta);
    if (beta < 0 || !can_divide(x, pivot, x->step->epsilon * hypot(alpha, x->c[BETA].re)))
        return;
    x->c[BETA] = number(beta, 0);
    x->c[GAMMA] = number(1 / pivot, 0);
    x->c[DELTA] = number(diagonal / pivot * residual->re, 0);
    x->c[ARRAYS] = number(column.im / pivot, 0);
    x->c[ARRAYS + 1] = number(above / pivot, 0);
    x->table[MINRES_COLUMN] = number(-turn.re * beta, turn.im * beta);
    x->table[MINRES_ROTATION] = number(diagonal / pivot, beta / pivot);
    residual->re *= beta / pivot;
    note_residual(x, residual->re * residual->im);
}

/* Later on the divisor may well be mere rounding, and the method still converge. */
ANYWHERE void bicgstab_alpha(const struct scalars *x)
{
    const double epsilon = x->step->epsilon;
    if (can_divide(x, modulus(x->sums[0]),
                   sqrt(x->sums[1].re) * epsilon * (x->step->iteration == 0 ? 16 : epsilon)))
        x->c[ALPHA] = quotient(x->state->rho, x->sums[0]);
}

/* From t^H t, r^H t and r^H r: what minimizes |r - omega t|, or more if the cosine is below
 * `least`. */
ANYWHERE struct number omega_of(const struct number sums[3], double least)
{
    const double safeguard = 0.7, t = sqrt(sums[0].re), r = sqrt(sums[2].re),
                 size = modulus(sums[1]);
    if (t == 0 || r == 0)
        return number(0, 0);
    if (!(size < least * t * r))
        return number(sums[1].re / sums[0].re, -sums[1].im / sums[0].re);
    return real_times(safeguard * r / t,
                      size > 0 ? number(sums[1].re / size, -sums[1].im / size) : number(1, 0));
}

ANYWHERE void bicgstab_beta(const struct scalars *x)
{
    const struct number rho = x->sums[1];
    const double norm = sqrt(x->sums[0].re);
    x->c[GAMMA] = product_of(ratio(rho, x->state->rho), x->c[ALPHA]);
    x->c[BETA] = ratio(x->c[GAMMA], x->c[OMEGA]);
    x->state->rho = rho;
    if (note_residual(x, norm) &&
        (modulus(x->c[BETA]) == 0 || modulus(rho) <= x->step->epsilon * x->step->epsilon * norm))
        halt(x, BREAKDOWN, true);
}

/* Ends the second round of Gram-Schmidt, and returns the norm of what is left. That round takes
 * away so little that Pythagoras gives it. */
ANYWHERE double normalize(const struct scalars *x)
{
    double square = x->sums[x->step->k].re;
    for (int i = 0; i < x->step->k; i++)
        square -= square_modulus(x->sums[i]);
    const double norm = square < 0 ? 0 : sqrt(square), factor = norm > 0 ? 1 / norm : 0;
    x->c[ALPHA] = number(factor, 0);
    for (int i = 0; i < x->step->k; i++)
        x->c[ARRAYS + i] = real_times(factor, x->sums[i]);
    return norm;
}

/* GMRES's table has a column for the right-hand side, the cosines and the sines, and then the
 * triangle that the rotations leave of the Hessenberg matrix. */
enum { GMRES_G, GMRES_COSINES, GMRES_SINES, GMRES_R };

ANYWHERE struct number *table_column(const struct scalars *x, int j)
{
    return x->table + (int64_t)j * (x->step->size + 1);
}

ANYWHERE void arnoldi(const struct scalars *x)
{
    const int j = x->step->k - 1;
    struct number *g = table_column(x, GMRES_G), *cosines = table_column(x, GMRES_COSINES),
                  *sines = table_column(x, GMRES_SINES), *h = table_column(x, GMRES_R + j);
    double above = 0;
    for (int i = 0; i <= j; i++) {
        h[i] = plus(x->c[ARRAYS + i], x->sums[i]);
        above += square_modulus(h[i]);
    }
    const double below = normalize(x);
    for (int i = 0; i < j; i++) {
        const struct number top = h[i];
        h[i] = plus(product_of(conjugate_of(cosines[i]), top), real_times(sines[i].re, h[i + 1]));
        h[i + 1] = plus(product_of(cosines[i], h[i + 1]), real_times(-sines[i].re, top));
    }
    const double pivot = hypot(modulus(h[j]), below);
    if (!can_divide(x, pivot, x->step->epsilon * sqrt(above)))
        return;
    const struct number last = j == 0 ? number(x->state->start, 0) : g[j];
    cosines[j] = real_times(1 / pivot, h[j]);
    sines[j] = number(below / pivot, 0);
    h[j] = number(pivot, 0);
    g[j] = product_of(conjugate_of(cosines[j]), last);
    g[j + 1] = real_times(-sines[j].re, last);
    note_residual(x, modulus(g[j + 1]));
}

ANYWHERE void gmres_solve(const struct scalars *x)
{
    struct number *g = table_column(x, GMRES_G);
    for (int j = x->step->k - 1; j >= 0; j--) {
        const struct number *r = table_column(x, GMRES_R + j), y = quotient(g[j], r[j]);
        x->c[ARRAYS + j] = y;
        for (int i = 0; i < j; i++)
            g[i] = less_product(g[i], r[i], y);
    }
}

/* IDR's table has f = P^H r, and then the lower triangle M = P^H G. */
enum { IDR_F, IDR_M };

/* y = M^-1 b, for the rows and columns from `first` up to `end`. */
ANYWHERE void idr_solve(const struct scalars *x, int first, int end, const struct number *b,
                        struct number *y)
{
    for (int i = first; i < end; i++) {
        struct number sum = b[i];
        for (int j = first; j < i; j++)
            sum = less_product(sum, table_column(x, IDR_M + j)[i], y[j]);
        y[i] = ratio(sum, table_column(x, IDR_M + i)[i]);
    }
}

/* The coefficients of U and G in column k's new direction. */
ANYWHERE void idr_prepare(const struct scalars *x, int k)
{
    const int s = x->step->size;
    struct number *of_u = x->c + coefficient_array(1, s), *of_g = x->c + coefficient_array(2, s);
    idr_solve(x, k, s, table_column(x, IDR_F), of_u);
    for (int i = k; i < s; i++)
        of_g[i] = product_of(x->c[OMEGA], of_u[i]);
}

ANYWHERE void idr_begin(const struct scalars *x)
{
    x->c[OMEGA] = number(1, 0);
    for (int j = 0; j < x->step->size; j++) {
        table_column(x, IDR_F)[j] = x->sums[j];
        for (int i = 0; i < x->step->size; i++)
            table_column(x, IDR_M + j)[i] = number(i == j, 0);
    }
    idr_prepare(x, 0);
}

/* One set of sums, P^H g, gives both what makes g orthogonal to the earlier shadows and its column
 * of M. */
ANYWHERE void idr_beta(const struct scalars *x)
{
    const int k = x->step->k, s = x->step->size;
    struct number *alphas = x->c + ARRAYS, *m = table_column(x, IDR_M + k),
                  *f = table_column(x, IDR_F);
    idr_solve(x, 0, k, x->sums, alphas);
    for (int i = k; i < s; i++) {
        m[i] = x->sums[i];
        for (int j = 0; j < k; j++)
            m[i] = less_product(m[i], table_column(x, IDR_M + j)[i], alphas[j]);
    }
    if (!can_divide(x, modulus(m[k]), 0))
        return;
    x->c[BETA] = quotient(f[k], m[k]);
    for (int i = k + 1; i < s; i++)
        f[i] = less_product(f[i], x->c[BETA], m[i]);
}

/* The smoothed residual s becomes s + gamma t, for t = r - s. Its new norm is a difference, which
 * cannot be trusted below rounding; but it is never above r's. */
ANYWHERE void idr_smooth(const struct scalars *x)
{
    const int k = x->step->k, s = x->step->size;
    const double rr = x->sums[0].re, tt = x->sums[1].re, ss = x->sums[3].re;
    const struct number gamma = ratio(conjugate_of(x->sums[2]), number(-tt, 0));
    const double square = fmax(ss - square_modulus(gamma) * tt, x->step->epsilon * ss);
    x->c[GAMMA] = gamma;
    x->c[DELTA] = number(1 - gamma.re, -gamma.im);
    for (int i = 0; i < s && k == s; i++)
        table_column(x, IDR_F)[i] = x->sums[4 + i];
    if (note_residual(x, sqrt(square < rr ? square : rr)) &&
        sqrt(rr) * x->step->epsilon > x->state->start)
        halt(x, DIVERGENCE, true);
    idr_prepare(x, (k + 1) % (s + 1));
}

ANYWHERE void take_step(const struct krylov_step *step, struct krylov_state *state,
                        struct number *table)
{
    const struct scalars all = {step, state, coefficients_in(state), table,
                                sums_in(state, step->capacity)},
                         *x = &all;
    switch (step->kind) {
    case BEGIN:
        begin(x);
        break;
    case KEEP_RHO:
        state->rho = x->sums[0];
        break;
    case CG_ALPHA:
        cg_alpha(x);
        break;
    case CG_BETA:
        cg_beta(x);
        break;
    case MINRES_BEGIN:
        minres_begin(x);
        break;
    case MINRES_ALPHA:
        x->c[OMEGA] = number(x->sums[0].re, 0);
        break;
    case MINRES_BETA:
        minres_beta(x);
        break;
    case BICGSTAB_ALPHA:
        bicgstab_alpha(x);
        break;
    case BICGSTAB_OMEGA: /* the first half may have solved it */
        x->c[OMEGA] = sqrt(x->sums[2].re) <= state->target ? number(0, 0)
                                                           : omega_of(x->sums, sqrt(step->epsilon));
        break;
    case BICGSTAB_BETA:
        bicgstab_beta(x);
        break;
    case PROJECT:
        for (int i = 0; i < step->k; i++)
            x->c[ARRAYS + i] = x->sums[i];
        break;
    case NORMALIZE:
        normalize(x);
        break;
    case ARNOLDI:
        arnoldi(x);
        break;
    case GMRES_SOLVE:
        gmres_solve(x);
        break;
    case IDR_BEGIN:
        idr_begin(x);
        break;
    case IDR_BETA:
        idr_beta(x);
        break;
    case IDR_OMEGA:
        x->c[OMEGA] = omega_of(x->sums, 0.7);
        can_divide(x, modulus(x->c[OMEGA]), 0);
        break;
    case IDR_SMOOTH:
        idr_smooth(x);
        break;
    default:
        break;
    }
}

#endif
