#include "algorithms/direct/invariants.h"

#include "algorithms/scalars.h"

/* A singular matrix has at least one zero. */
int factors_inertia(struct graph *graph, struct factors *f, double distance, int64_t counts[3])
{
    const struct scope scope = scope_open(graph);
    struct block details;
    const int status = factors_trusted_pivots(graph, f, distance, &details);
    const double zero =
        status ? fmax(4 * sqrt(epsilon_of(f->matrix->precision)), 1.001 / f->sizes[WORST_PIVOT])
               : 0;
    counts[POSITIVE_COUNT] = counts[NEGATIVE_COUNT] = counts[ZERO_COUNT] = 0;
    for (int64_t k = 0; k < details.rows && details.data; k++) {
        const double pivot = f->fronts.sign * detail(&details, k, PIVOT_RE);
        counts[fabs(pivot) <= zero ? ZERO_COUNT : pivot > 0 ? POSITIVE_COUNT : NEGATIVE_COUNT]++;
    }
    scope_close(graph, scope);
    return status == TEGULA_NUMERICALLY_SINGULAR ? 0 : status;
}

static bool is_odd_permutation(struct graph *graph, const int32_t list[], int32_t n)
{
    bool *is_seen = list ? scope_memory(graph, n, sizeof *is_seen) : NULL, is_odd = false;
    for (int32_t first = 0; first < n && is_seen; first++)
        for (int32_t k = first; !is_seen[k]; is_seen[k] = true, k = list[k])
            is_odd ^= k != first;
    return is_odd;
}

int factors_logdet(struct graph *graph, struct factors *f, double *logdet, double complex *sign)
{
    const struct scope scope = scope_open(graph);
    struct block details;
    const int status =
        factors_trusted_pivots(graph, f, 256 * epsilon_of(f->matrix->precision), &details);
    long double sum = 0;
    double complex phase =
        is_odd_permutation(graph, f->analysis.matched, (int32_t)details.rows) ? -1 : 1;
    for (int64_t k = 0; k < details.rows && !status; k++) {
        const double complex pivot =
            f->fronts.sign *
            __builtin_complex(detail(&details, k, PIVOT_RE), detail(&details, k, PIVOT_IM));
        sum += log(cabs(pivot)) - M_LN2 * (ilogb(f->fronts.scales[k]) + ilogb(column_scales(f)[k]));
        phase *= pivot / cabs(pivot);
    }
    *logdet = (double)sum, *sign = phase / cabs(phase);
    scope_close(graph, scope);
    return status;
}
