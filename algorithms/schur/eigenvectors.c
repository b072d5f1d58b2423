/* (T - w I) x = 0 by back substitution, for many w at once. Only the diagonal blocks depend on w,
 * so the rest is products. The left vectors are the right ones of T^H. */
#include "algorithms/schur/eigenvectors.h"

#include "algorithms/schur/routines.h"

bool make_eigenbasis(struct graph *graph, struct schur s, struct eigenbasis *basis)
{
    *basis = (struct eigenbasis){s, fetch_diagonals(graph, s.t).block,
                                 one_tile(graph, COMPLEX_DOUBLE, s.t.rows, 1)};
    deliver_eigenvalues(graph, basis->diagonals, 1, (struct eigenvalues){basis->values, NO_INPUT});
    return basis->diagonals.data;
}

struct span take_vectors(const struct graph *graph, const struct eigenbasis *basis, enum side side,
                         struct span *rest)
{
    const struct view t = basis->s.t;
    const int64_t width =
        min64(length_of(*rest), schur_blocking_for(graph->plan, precision_of(t), t.rows).vectors);
    int64_t cut = side == RIGHT ? rest->end - width : rest->start + width;
    if (cuts_pair(basis->diagonals, cut))
        cut += side == RIGHT ? -1 : 1;
    const struct span taken = side == RIGHT ? span(cut, rest->end) : span(rest->start, cut);
    *rest = side == RIGHT ? span(rest->start, cut) : span(cut, rest->end);
    return taken;
}

struct substitution {
    const struct eigenbasis *basis;
    enum uplo uplo;
    struct view t, x; /* X has all rows, and those columns */
    struct span columns;
    int64_t leaf;
};

/* The vectors that are not zero in those rows. */
static struct span vectors_in(const struct substitution *s, struct span rows)
{
    return s->uplo == UPPER ? span(max64(rows.start, s->columns.start), s->columns.end)
                            : span(s->columns.start, min64(rows.end, s->columns.end));
}

static struct view columns_of(const struct substitution *s, struct span vectors)
{
    return cols_at(s->x, span(vectors.start - s->columns.start, vectors.end - s->columns.start));
}

static void substitute(struct graph *graph, const struct substitution *s, struct span rows)
{
    if (length_of(rows) <= s->leaf) {
        const struct span vectors = vectors_in(s, rows);
        task_schur_step(graph,
                        (struct schur_step){BACK_SUBSTITUTION,
                                            {s->uplo},
                                            .row = rows.start,
                                            .col = vectors.start,
                                            .least = least_safe(precision_of(s->t))},
                        at(s->t, rows, rows), rows_at(s->basis->values, vectors),
                        columns_of(s, vectors));
        return;
    }
    const int64_t middle = middle_of(s->basis->diagonals, rows);
    const struct span halves[] = {span(rows.start, middle), span(middle, rows.end)},
                      first = halves[s->uplo == UPPER], second = halves[s->uplo != UPPER];
    const struct view x = columns_of(s, vectors_in(s, first));
    substitute(graph, s, first);
    task_gemm(graph, -1, at(s->t, second, first), rows_at(x, first), 1, rows_at(x, second));
    substitute(graph, s, second);
}

struct view eigenvectors_at(struct graph *graph, const struct eigenbasis *basis, enum side side,
                            struct span columns)
{
    const struct view t = basis->s.t, z = basis->s.z,
                      x = one_tile(graph, precision_of(t), t.rows, length_of(columns));
    const struct span rows = side == RIGHT ? span(0, columns.end) : span(columns.start, t.rows);
    substitute(graph,
               &(struct substitution){
                   basis, side == RIGHT ? UPPER : LOWER, side == RIGHT ? t : adjoint(t), x, columns,
                   schur_blocking_for(graph->plan, precision_of(t), t.rows).substitution},
               rows);
    if (!z.storage)
        return x;
    const struct view v = one_tile(graph, precision_of(t), z.rows, x.cols);
    task_gemm(graph, 1, cols_at(z, rows), rows_at(x, rows), 0, v);
    return v;
}

void normalize_vectors(struct graph *graph, const struct eigenbasis *basis, bool by_largest,
                       struct span columns, struct view v)
{
    const struct view values = rows_at(basis->values, columns);
    task_schur_step(graph, (struct schur_step){NORMALIZATION, .by_largest = by_largest}, values,
                    values, v);
}

/* `places` says where each vector goes, and so how many are selected before it. */
static void deliver_selected(struct graph *graph, const struct eigenbasis *basis, enum side side,
                             const int64_t places[], struct view to)
{
    for (struct span rest = span(0, basis->s.t.rows); length_of(rest) > 0;) {
        const struct span some = take_vectors(graph, basis, side, &rest);
        if (places[some.end] == places[some.start])
            continue;
        const struct scope scope = scope_open(graph);
        const struct view v = eigenvectors_at(graph, basis, side, some);
        normalize_vectors(graph, basis, true, some, v);
        for (struct span run = span(some.start, some.start); run.end < some.end;
             run.start = ++run.end) {
            while (run.end < some.end && places[run.end + 1] > places[run.end])
                run.end++;
            lacpy(graph, GENERAL, cols_at(v, span(run.start - some.start, run.end - some.start)),
                  cols_at(to, span(places[run.start], places[run.end])));
        }
        scope_close(graph, scope);
        await_workspace(graph);
    }
}

void trevc(struct graph *graph, const int select[], bool multiplies, struct view t,
           const struct view vectors[2], int mm_position, int64_t *count)
{
    const struct view own = triangle_copy(graph, t);
    struct eigenbasis basis;
    if (scale_into_range(graph, own, 1) == 0 ||
        !make_eigenbasis(graph, (struct schur){own, NO_INPUT}, &basis))
        return;
    const bool *selected =
        select ? selection_with_pairs(graph, basis.diagonals, select, count) : NULL;
    int64_t *places = scope_memory(graph, t.rows + 1, sizeof *places);
    if (is_abandoned(graph))
        return;
    for (int64_t k = 0; k < t.rows; k++)
        places[k + 1] = places[k] + (!selected || selected[k]);
    *count = places[t.rows];
    for (int k = 0; k < 2; k++) {
        if (vectors[k].storage && vectors[k].cols < *count)
            graph_agree(
                graph,
                set_error(-mm_position,
                          "argument %d: there is room for %lld vectors, but %lld are selected",
                          mm_position, (long long)vectors[k].cols, (long long)*count));
    }
    for (int k = 0; k < 2 && !is_abandoned(graph); k++) {
        if (!vectors[k].storage)
            continue;
        const struct scope scope = scope_open(graph);
        basis.s.z =
            multiplies ? in_one_tile(graph, cols_at(vectors[k], span(0, t.rows))) : NO_INPUT;
        deliver_selected(graph, &basis, k ? RIGHT : LEFT, places, vectors[k]);
        scope_close(graph, scope);
    }
}
