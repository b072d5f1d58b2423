/* The small singular values of a bidiagonal matrix to their own last digits, where divide and
 * conquer has them only to those of the largest. This header is C and CUDA C++. */
#ifndef TEGULA_CODELETS_BISECTION_H
#define TEGULA_CODELETS_BISECTION_H

#include "codelets/secular.h"

#include <string.h>

struct bisection {
    int64_t order;
    const double *d, *e;
    double *values; /* descending; the small ones are overwritten */
    bool single;    /* they are right to, and wanted in, single precision */
};

ANYWHERE double bound_of_small(const struct bisection *b)
{
    return b->values[0] / 64;
}

/* Sturm's count, on the tridiagonal matrix with a zero diagonal whose eigenvalues are the singular
 * values and their negatives. Each rounding changes an entry by a small part of itself (Demmel and
 * Kahan). */
ANYWHERE int64_t count_below(const struct bisection *b, double x)
{
    int64_t count = 1 - b->order;
    double pivot = -x;
    for (int64_t k = 0; k < 2 * b->order - 1; k++) {
        const double entry = (k % 2 ? b->e : b->d)[k / 2];
        pivot = entry == 0 ? -x : -x - entry * (entry / pivot);
        count += pivot < 0;
    }
    return count;
}

/* Positive numbers are ordered like their bits, so those are searched: that finds the exponent as
 * fast as a digit. A step of the grid is a rounding error in the precision. */
ANYWHERE int64_t to_grid(const struct bisection *b, double x)
{
    int64_t bits = 0;
    memcpy(&bits, &x, sizeof x);
    return bits >> (b->single ? DBL_MANT_DIG - FLT_MANT_DIG : 0);
}

ANYWHERE double from_grid(const struct bisection *b, int64_t place)
{
    const int64_t bits = place << (b->single ? DBL_MANT_DIG - FLT_MANT_DIG : 0);
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Each member of the team tries one point. */
ANYWHERE void bisect(const struct bisection *b, struct team team, int64_t k)
{
    const double rough = b->values[k], bound = bound_of_small(b),
                 error = 256 * (b->single ? FLT_EPSILON : DBL_EPSILON) * b->values[0];
    if (!(rough < bound))
        return;
    int64_t low = to_grid(b, fmax(0.0, rough - error)),
            high = to_grid(b, fmin(bound, rough + error)) + 1;
    while (high - low > 1) {
        const int64_t step = (high - low + team.size) / (team.size + 1),
                      mine = low + step * (team.member + 1);
        const bool is_above = mine < high && count_below(b, from_grid(b, mine)) < b->order - k;
        low += step * (int64_t)over_team(team, TEAM_SUM, is_above);
        high = low + step < high ? low + step : high;
    }
    if (team.member == 0)
        b->values[k] = from_grid(b, low);
}

#endif
