#include "algorithms/modes/lanczos.h"

#include "algorithms/mirror.h"
#include "algorithms/spectral/eigen.h"

#include <stdlib.h>
#include <string.h>

static int64_t ld_of(const struct lanczos *l)
{
    return l->capacity + l->block;
}

/* A solve serves several vectors for the price of few; a product does not. */
bool lanczos_open(struct lanczos *l, int64_t count)
{
    enum { WIDEST_BLOCK = 8, LEAST_SPARE = 24 };
    l->block = l->factors ? max64(2, min64(count / 3, WIDEST_BLOCK)) : 2;
    l->capacity = min64(l->pair->n, 2 * count + max64(LEAST_SPARE, 6 * l->block));
    l->basis = one_tile(l->graph, l->pair->precision, l->pair->n, ld_of(l));
    prefer_huge_pages(l->basis);
    l->h = scope_memory(l->graph, ld_of(l) * l->capacity, sizeof *l->h);
    l->y = scope_memory(l->graph, l->capacity * l->capacity, sizeof *l->y);
    l->ritz = scope_memory(l->graph, l->capacity, sizeof *l->ritz);
    return !is_abandoned(l->graph);
}

static struct view new_vectors(const struct lanczos *l, int64_t count)
{
    const struct view x = one_tile(l->graph, l->pair->precision, l->pair->n, count);
    prefer_huge_pages(x);
    return x;
}

static int operate(struct lanczos *l, struct view x, struct view y)
{
    if (l->factors)
        return factors_solve(l->graph, l->factors, 'N', true, times_b(l->graph, l->pair, x), y);
    multiply_by_a(l->graph, l->pair, x, y);
    return 0;
}

static int randomize(struct lanczos *l, struct view w)
{
    const struct view random = l->pair->b ? new_vectors(l, w.cols) : w;
    entrywise(l->graph, (struct entry_rule){ENTRY_RANDOM, {.uplo = GENERAL}, .seed = ++l->seed},
              NO_INPUT, random);
    return l->pair->b ? operate(l, random, w) : 0;
}

/* W loses its parts along some columns of the basis. It returns them, and below them W's products
 * with the `extra` columns that follow. */
static struct block project(const struct lanczos *l, struct span cols, int64_t extra, struct view w)
{
    const struct view c = one_tile(l->graph, l->pair->precision, length_of(cols) + extra, w.cols);
    const struct scope scope = scope_open(l->graph);
    task_gemm(l->graph, 1, adjoint(cols_at(l->basis, span(cols.start, cols.end + extra))),
              times_b(l->graph, l->pair, w), 0, c);
    scope_close(l->graph, scope);
    if (length_of(cols) > 0)
        task_gemm(l->graph, -1, cols_at(l->basis, cols), rows_at(c, span(0, length_of(cols))), 1,
                  w);
    return mirror_of(l->graph, c).block;
}

/* Adds such parts of one column to H's, unless that is NULL. Returns the sum of their squares. */
static double note_parts(struct block parts, int64_t j, struct span cols, double complex h[])
{
    double squares = 0;
    for (int64_t i = 0; i < length_of(cols) && parts.data; i++) {
        const struct number z = entry_get(&parts, i, j);
        squares += square_modulus(z);
        if (h)
            h[cols.start + i] += __builtin_complex(z.re, z.im);
    }
    return squares;
}

/* Takes in the basis's next column, unless nothing of it is new. It is orthogonal to those before
 * `first`, but has `lost` so much of its square on the way, of `whole` in all. Where that leaves
 * little, the rounding errors may not be, and it goes round again (Daniel, Gragg, Kaufman and
 * Stewart, 1976). */
static int adopt_column(struct lanczos *l, int64_t first, double lost, double whole,
                        double complex h[], bool *is_new)
{
    enum { MOST_ROUNDS = 4 };
    const int64_t next = l->size + l->pending;
    const struct view v = cols_at(l->basis, span(next, next + 1));
    const double noise = 4 * epsilon_of(l->pair->precision);
    *is_new = false;
    for (int round = 0; round < MOST_ROUNDS && !*is_new; round++, first = 0, lost = 0) {
        const struct block parts = project(l, span(first, next), 1, v);
        if (!parts.data)
            return CALL_HAS_FAILED;
        const double before = entry_get(&parts, next - first, 0).re,
                     along = note_parts(parts, 0, span(first, next), h), left = before - along;
        whole = fmax(whole, before);
        if (!isfinite(left))
            return TEGULA_NOT_FINITE;
        if (before <= noise * noise * whole)
            break;
        if (!(*is_new = left > (lost + along) / 16))
            continue;
        scale(l->graph, region_of(GENERAL, WITH_DIAGONAL), 1 / sqrt(left), v);
        if (h)
            h[next] = sqrt(left);
    }
    l->pending += *is_new;
    return 0;
}

/* W becomes the pending block. A column that has nothing new gives way to a random one; if that has
 * not either, the space is spent. H gets W's parts, unless it is NULL. */
static int append(struct lanczos *l, struct view w, double complex h[])
{
    const struct span old = span(0, l->size);
    const struct block none = {0}, first = l->size ? project(l, old, 0, w) : none,
                       second = l->size ? project(l, old, 0, w) : none;
    int status = 0;
    for (int64_t j = 0; j < w.cols && !status; j++) {
        double complex *own = h ? h + j * ld_of(l) : NULL;
        const double whole = note_parts(first, j, old, own), lost = note_parts(second, j, old, own);
        const struct view next =
            cols_at(l->basis, span(l->size + l->pending, l->size + l->pending + 1));
        bool is_new = false;
        lacpy(l->graph, GENERAL, cols_at(w, span(j, j + 1)), next);
        status = adopt_column(l, l->size, lost, whole, own, &is_new);
        if (!status && !is_new && l->size + l->pending < l->pair->n &&
            !(status = randomize(l, next)))
            status = adopt_column(l, 0, 0, 0, NULL, &is_new);
        l->pending = min64(l->pending, l->pair->n - l->size);
    }
    return status;
}

static int extend_basis(struct lanczos *l)
{
    const struct scope scope = scope_open(l->graph);
    const struct span last = span(l->size, l->size + l->pending);
    const struct view w = new_vectors(l, l->pending);
    int status = operate(l, cols_at(l->basis, last), w);
    l->size = last.end, l->pending = 0, l->steps++;
    status = status ? status : append(l, w, l->h + last.start * ld_of(l));
    scope_close(l->graph, scope);
    return status;
}

static int by_rank(const void *first, const void *second)
{
    const struct ritz_pair *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->column > b->column) - (a->column < b->column);
}

static struct ritz_pair ritz_pair(const struct lanczos *l, double theta, int64_t column)
{
    const double value = l->factors ? l->shift + 1 / theta : theta;
    return (struct ritz_pair){theta, value,
                              l->which == TEGULA_NEAREST   ? fabs(value - l->target)
                              : l->which == TEGULA_LOWEST  ? value
                              : l->which == TEGULA_HIGHEST ? -value
                                                           : -fabs(value),
                              column};
}

/* H's upper triangle has all that Gram-Schmidt has found. */
static bool find_ritz_pairs(struct lanczos *l)
{
    const int64_t n = l->size;
    const struct scope scope = scope_open(l->graph);
    const enum precision precision = double_precision(l->pair->precision);
    const struct mirror h = mirror_of_zeros(l->graph, precision, n, n);
    struct eigenpairs pairs = {true, .values = one_tile(l->graph, DOUBLE, n, 1),
                               .vectors = one_tile(l->graph, precision, n, n)};
    for (int64_t j = 0; j < n && h.block.data; j++)
        for (int64_t i = j; i < n; i++)
            entry_put(
                &h.block, i, j,
                number(creal(l->h[j + i * ld_of(l)]), i == j ? 0 : -cimag(l->h[j + i * ld_of(l)])));
    heevx(l->graph, h.view, (struct selection){.indices = span(0, n)}, &pairs);
    const struct block values = mirror_of(l->graph, pairs.values).block,
                       vectors = mirror_of(l->graph, pairs.vectors).block;
    for (int64_t j = 0; j < n && values.data && vectors.data; j++) {
        l->ritz[j] = ritz_pair(l, entry_get(&values, j, 0).re, j);
        l->largest = fmax(l->largest, fabs(l->ritz[j].theta));
        for (int64_t i = 0; i < n; i++)
            l->y[i + j * l->capacity] =
                __builtin_complex(entry_get(&vectors, i, j).re, entry_get(&vectors, i, j).im);
    }
    qsort(l->ritz, (size_t)n, sizeof *l->ritz, by_rank);
    scope_close(l->graph, scope);
    return values.data && vectors.data;
}

/* The last multiplication of an inverted operator's vector divides its residual by theta once more.
 */
static bool has_converged(const struct lanczos *l, struct ritz_pair pair)
{
    const double eps = epsilon_of(l->pair->precision), theta = fabs(pair.theta);
    double residual = 0;
    for (int64_t i = l->size; i < l->size + l->pending; i++) {
        double complex sum = 0;
        for (int64_t j = max64(0, l->size - l->block); j < l->size; j++)
            sum += l->h[i + j * ld_of(l)] * l->y[j + pair.column * l->capacity];
        residual = hypot(residual, cabs(sum));
    }
    if (!l->factors || residual <= 4 * eps * l->largest)
        return residual <= l->tolerance * l->largest;
    return residual <= theta * fmin(fmax(l->tolerance, pow(eps, 2.0 / 3)),
                                    l->tolerance * theta * (1 + fabs(pair.value)));
}

static void combine(const struct lanczos *l, bool divides, struct view x)
{
    const struct mirror y = mirror_of_zeros(l->graph, l->pair->precision, l->size, x.cols);
    for (int64_t j = 0; j < x.cols && y.block.data; j++)
        for (int64_t i = 0; i < l->size; i++)
            entry_put(&y.block, i, j,
                      number_of(l->y[i + l->ritz[j].column * l->capacity] /
                                (divides ? l->ritz[j].theta : 1)));
    if (x.cols > 0)
        task_gemm(l->graph, 1, cols_at(l->basis, span(0, l->size)), y.view, 0, x);
}

static void restart(struct lanczos *l, int64_t kept)
{
    const struct scope scope = scope_open(l->graph);
    const struct view copy = new_vectors(l, max64(1, kept + l->pending));
    combine(l, false, cols_at(copy, span(0, kept)));
    lacpy(l->graph, GENERAL, cols_at(l->basis, span(l->size, l->size + l->pending)),
          cols_at(copy, span(kept, kept + l->pending)));
    lacpy(l->graph, GENERAL, copy, cols_at(l->basis, span(0, copy.cols)));
    memset(l->h, 0, (size_t)(ld_of(l) * l->capacity) * sizeof *l->h);
    for (int64_t j = 0; j < kept; j++)
        l->h[j + j * ld_of(l)] = l->ritz[j].theta;
    l->size = kept;
    scope_close(l->graph, scope);
}

int lanczos_renew(struct lanczos *l, int64_t kept)
{
    const struct scope scope = scope_open(l->graph);
    const struct view w = new_vectors(l, l->block);
    l->pending = 0;
    l->largest = kept > 0 ? l->largest : 0;
    restart(l, kept);
    int status = randomize(l, w);
    status = status ? status : append(l, w, NULL);
    scope_close(l->graph, scope);
    return status;
}

/* It looks after each step only where that costs little beside a solve. */
int lanczos_run(struct lanczos *l, int64_t count, int64_t most_steps)
{
    for (;;) {
        if (l->size + l->pending > l->capacity)
            restart(l, count + (l->capacity - count - l->block) * 2 / 5);
        const int status = l->pending > 0 ? extend_basis(l) : 0;
        const bool is_full = l->size + l->pending > l->capacity;
        if (status || l->size == 0)
            return status;
        if (!is_full && l->pending > 0 &&
            (!l->factors || l->size < count || l->size * l->size > l->pair->n))
            continue;
        if (!find_ritz_pairs(l))
            return CALL_HAS_FAILED;
        int64_t converged = 0;
        while (converged < min64(count, l->size) && has_converged(l, l->ritz[converged]))
            converged++;
        if (converged == count || l->pending == 0)
            return 0;
        if (is_full && l->steps >= most_steps)
            return TEGULA_NOT_CONVERGED;
    }
}

double lanczos_tie(const struct lanczos *l, int64_t count)
{
    const double eps = epsilon_of(l->pair->precision), last = l->ritz[count - 1].value;
    return l->factors ? fmax(fmax(l->tolerance, pow(eps, 0.4)) * fabs(last - l->shift),
                             256 * eps * (1 + fabs(last)))
                      : 16 * l->tolerance * l->largest;
}

int lanczos_search_further(struct lanczos *l, int64_t count, int64_t most_steps)
{
    for (int status = 0;;) {
        double gain = 0;
        for (int64_t k = 0; k < count; k++)
            gain += l->ritz[k].rank;
        if ((status = lanczos_renew(l, count)) || (status = lanczos_run(l, count + 1, most_steps)))
            return status;
        for (int64_t k = 0; k < count; k++)
            gain -= l->ritz[k].rank;
        if (!(gain > lanczos_tie(l, count) / 2))
            return 0;
    }
}

int lanczos_vectors(struct lanczos *l, struct view x)
{
    const struct scope scope = scope_open(l->graph);
    const struct view ritz = l->factors ? new_vectors(l, x.cols) : x;
    combine(l, l->factors, ritz);
    const int status = l->factors ? operate(l, ritz, x) : 0;
    scope_close(l->graph, scope);
    return status;
}
