/* A = Q T Q^H and T = Z W Z^T, so the eigenvectors are Q Z. All is computed for the matrix scaled
 * by a power of two, so that nothing on the way overflows or vanishes. */
#include "algorithms/spectral/eigen.h"

#include "algorithms/family.h"
#include "algorithms/scalars.h"
#include "algorithms/scaling.h"
#include "algorithms/spectral/divide_and_conquer.h"
#include "algorithms/spectral/hetrd.h"

void report_found(struct graph *graph, const struct eigenpairs *pairs, int64_t count)
{
    if (pairs->found.storage)
        laset(graph, GENERAL, (double)count, (double)count, pairs->found);
}

static void deliver_values(struct graph *graph, struct view values, struct eigenpairs *pairs)
{
    if (pairs->make_room && !is_abandoned(graph))
        pairs->make_room(pairs, values.rows);
    if (is_abandoned(graph))
        return;
    lacpy(graph, GENERAL, values, pairs->values);
    report_found(graph, pairs, values.rows);
}

static void solve_in_two_stages(struct graph *graph, struct view a, struct view factor,
                                struct selection s, struct eigenpairs *pairs)
{
    const enum precision precision = precision_of(a);
    struct two_stage_q q = make_two_stage_q(graph, precision, a.rows, BAND, pairs->with_vectors);
    /* A call on host memory writes nothing before the end, so the drop-in can hand it back. */
    if (pairs->with_vectors && !pairs->make_room && pairs->vectors.cols == a.rows &&
        pairs->vectors.storage->needs_its_gpu)
        keep_panels_in(graph, &q, pairs->vectors);
    const struct view t = hetrd_scaled(graph, a, factor, &q);
    const struct spectrum spectrum = tridiagonal_values(graph, precision, pairs->with_vectors, t);
    const struct view values = unscaled_values(graph, precision, &spectrum, factor);
    if (s.by_value && !(count_up_to(graph, values, s.low, &s.indices.start) &&
                        count_up_to(graph, values, s.high, &s.indices.end)))
        return;
    const bool has_vectors = pairs->with_vectors && length_of(s.indices) > 0;
    const struct view z = has_vectors ? vectors_of(graph, &spectrum, false, s.indices) : NO_INPUT;
    deliver_values(graph, rows_at(values, s.indices), pairs);
    if (has_vectors && !is_abandoned(graph)) {
        apply_two_stage_q(graph, false, &q, z);
        lacpy(graph, GENERAL, z, pairs->vectors);
    }
}

static bool suits_one_stage(struct blocking blocking, struct view a)
{
    const struct axis tiles = diagonal_of(a);
    return blocking.is_in_one_stage && count_spans(&tiles) == 1;
}

static void load_scaled(struct graph *graph, struct view a, struct view factor, struct view copy)
{
    entrywise(graph, (struct entry_rule){ENTRY_COPY, .region = region_of(LOWER, REAL_DIAGONAL)}, a,
              copy);
    apply(graph, ENTRY_MULTIPLY, factor, copy);
}

static void try_one_stage(struct graph *graph, struct view a, struct view factor,
                          struct selection all, struct eigenpairs *pairs)
{
    const int64_t n = a.rows;
    const struct view copy = workspace(graph, precision_of(a), n, n, n, n),
                      values = workspace(graph, real_precision(precision_of(a)), n, 1, n, 1);
    load_scaled(graph, a, factor, copy);
    struct gate attempt = gate_open(graph, FORGIVING);
    task_heevd(graph, pairs->with_vectors, copy, values);
    gate_branch(graph, &attempt, IF_PASSED);
    apply(graph, ENTRY_DIVIDE, factor, values);
    deliver_values(graph, values, pairs);
    if (pairs->with_vectors)
        lacpy(graph, GENERAL, copy, pairs->vectors);
    gate_branch(graph, &attempt, IF_FAILED);
    if (!is_skipping(graph))
        solve_in_two_stages(graph, a, factor, all, pairs);
    gate_close(graph, &attempt);
}

void heevx(struct graph *graph, struct view a, struct selection selection, struct eigenpairs *pairs)
{
    const int64_t n = a.rows;
    report_found(graph, pairs, 0);
    if (n == 0)
        return;
    const struct scope scope = scope_open(graph);
    const struct view factor = unit_factor_of(graph, hermitian_matrix(a));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);
    const struct blocking blocking = blocking_for(graph->plan, precision_of(a), n);
    if (suits_one_stage(blocking, a) && !selection.by_value && length_of(selection.indices) == n)
        try_one_stage(graph, a, factor, selection, pairs);
    else
        solve_in_two_stages(graph, a, factor, selection, pairs);
    gate_close(graph, &finite);
    scope_close(graph, scope);
}

void stedc(struct graph *graph, enum precision precision, struct view d, struct view e,
           bool multiplies, struct view z)
{
    const int64_t n = d.rows;
    if (n == 0)
        return;
    const struct view t = workspace(graph, DOUBLE, n, 2, n, 2);
    lacpy(graph, GENERAL, d, cols_at(t, span(0, 1)));
    lacpy(graph, GENERAL, e, at(t, span(0, n - 1), span(1, 2)));
    const struct view factor = unit_factor_of(graph, whole_matrix(t));
    struct gate finite = if_regular(graph, NOT_FINITE, factor);
    apply(graph, ENTRY_MULTIPLY, factor, t);
    const struct spectrum spectrum = tridiagonal_values(graph, precision, z.storage, t);
    const struct view values = unscaled_values(graph, precision_of(d), &spectrum, factor);
    if (z.storage) {
        const struct view vectors = vectors_of(graph, &spectrum, false, span(0, n)),
                          result = multiplies ? workspace_like(graph, z) : vectors;
        if (multiplies)
            gemm(graph, 1, z, vectors, 0, result);
        lacpy(graph, GENERAL, result, z);
    }
    lacpy(graph, GENERAL, values, d);
    gate_close(graph, &finite);
}

FAMILY(eigen, "syevd heevd syevx heevx sygvd hegvd sygvx hegvx stedc hetrd", SPECTRAL,
       .flops = n * n * (4 * n / 3 + (k > 0) * n + 4.5 * k), .steps = 40 * n,
       .workspace = 3 * n * n, .lapack_passes = 64);
