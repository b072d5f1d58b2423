#include "compat/lapack/workspace.h"

#include <limits.h>
#include <math.h>
#include <string.h>

struct workspace for_qr_iteration(enum prefix p, const struct arguments *x)
{
    return (struct workspace){{MAX(1, (has_two_parts(p) ? 2 : 3) * (int64_t)*x->n - 1)}};
}

struct workspace for_divide_and_conquer(enum prefix p, const struct arguments *x)
{
    const int64_t n = *x->n;
    if (n <= 1)
        return (struct workspace){{1, 1, 1}};
    if (!is_letter(x->job, 'V'))
        return (struct workspace){{has_two_parts(p) ? n + 1 : 2 * n + 1, n, 1}};
    return (struct workspace){
        {has_two_parts(p) ? (2 + n) * n : 1 + (6 + 2 * n) * n, 1 + (5 + 2 * n) * n, 3 + 5 * n}};
}

struct workspace for_bisection(enum prefix p, const struct arguments *x)
{
    return (struct workspace){
        {*x->n <= !x->itype ? 1 : (int64_t)*x->n * (has_two_parts(p) ? 2 : 8)}};
}

struct workspace for_representations(enum prefix p, const struct arguments *x)
{
    const int64_t n = *x->n;
    return (struct workspace){
        {MAX(1, (has_two_parts(p) ? 2 : 26) * n), MAX(1, 24 * n), MAX(1, 10 * n)}};
}

struct workspace for_gesdd(enum prefix p, const struct arguments *x)
{
    const int64_t k = MIN(*x->m, *x->n), longer = MAX(*x->m, *x->n), squares = k * k;
    const int job = is_letter(x->job, 'N')   ? 0
                    : is_letter(x->job, 'O') ? 1
                    : is_letter(x->job, 'S') ? 2
                                             : 3;
    const int64_t if_real[] = {3 * k + MAX(longer, 7 * k), 3 * k + MAX(longer, 5 * squares + 4 * k),
                               4 * squares + 7 * k, 4 * squares + 6 * k + longer},
                  if_complex[] = {2 * k + longer, 2 * squares + 2 * k + longer, squares + 3 * k,
                                  squares + 2 * k + longer};
    const int64_t least = has_two_parts(p) ? if_complex[job] : if_real[job];
    return (struct workspace){{MAX(1, least)}};
}

/* For a size that single precision must hold too. */
static double rounded_up(int64_t size)
{
    const float nearest = (float)size;
    return (int64_t)nearest >= size ? nearest : nextafterf(nearest, INFINITY);
}

bool system_can_work(const struct workspace *w)
{
    return sizeof(integer) > sizeof(int) ||
           (rounded_up(w->least[0]) <= INT_MAX && rounded_up(w->least[1]) <= INT_MAX);
}

enum offer judge_offer(const struct workspace *w, const struct arguments *x)
{
    const integer *const sizes[] = {x->lwork, x->lrwork, x->liwork};
    enum offer offer = ENOUGH;
    for (int k = 0; k < 3; k++) {
        if (sizes[k] && *sizes[k] == -1)
            return QUERY;
        if (sizes[k] && system_can_work(w) && *sizes[k] < w->least[k])
            offer = TOO_LITTLE;
    }
    return offer;
}

static void report_size(enum prefix p, int64_t size, size_t parts, void *first)
{
    if (p == S || p == C)
        memcpy(first, (float[]){(float)rounded_up(size), 0}, parts * sizeof(float));
    else
        memcpy(first, (double[]){(double)size, 0}, parts * sizeof(double));
}

void report_sizes(enum prefix p, const struct workspace *w, const struct arguments *x)
{
    const struct workspace asked = system_can_work(w) ? *w : (struct workspace){{1, 1, 1}};
    report_size(p, asked.least[0], 1 + has_two_parts(p), x->work);
    if (x->lrwork)
        report_size(p, asked.least[1], 1, x->rwork);
    if (x->liwork)
        *x->iwork = (integer)asked.least[2];
}
