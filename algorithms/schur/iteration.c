/* The multishift QR iteration with aggressive early deflation, by Braman, Byers and Mathias (2002).
 * The host takes the Schur form of a window at the bottom of the unreduced block. That deflates
 * what has converged, and its other eigenvalues are the shifts of the next sweep.
 *
 * A GPU would be idle meanwhile. So in a long block a sweep sets out with shifts from before the
 * last one, and the host deflates until the bulges come near. That takes a tenth more sweeps. */
#include "algorithms/schur/routines.h"
#include "codelets/schur/windows.h"

struct iteration {
    struct schur all;
    bool wants_t;
    struct schur_blocking sizes;
    int64_t end;         /* of the rows that have not converged */
    int in_vain;         /* windows since the last deflation */
    int64_t left;        /* that may still be tried */
    struct bulges ready; /* for a sweep that need not wait for a window */
};

enum { ROUNDS_IN_FLIGHT = 4 }; /* by so many Z may lag behind */

/* Its block may lose rows at the bottom while it is under way. */
struct sweep {
    struct bulges bulges;
    int chains, round;
    int64_t reached; /* the first row that no bulge has touched */
    struct view u[ROUNDS_IN_FLIGHT];
};

/* Windows count from the start of the matrix that their similarity is to reach. */
static void spread_similarity(struct graph *graph, const struct iteration *it, struct span block,
                              struct view u, struct window windows[], int count)
{
    for (int k = 0; k < count && it->wants_t; k++)
        windows[k].start += (int)block.start, windows[k].end += (int)block.start;
    transform_beside(graph,
                     it->wants_t ? it->all : (struct schur){at(it->all.t, block, block), NO_INPUT},
                     u, windows, count);
}

static void begin_sweep(struct graph *graph, const struct iteration *it, struct sweep *s)
{
    struct bulges *b = &s->bulges;
    s->chains = (int)divide_up(b->count, it->sizes.per_chain);
    b->per_chain = (int)divide_up(b->count, s->chains);
    b->advance = (int)it->sizes.chain_window - 3 * b->per_chain - 1;
    for (int k = 0; k < ROUNDS_IN_FLIGHT; k++)
        s->u[k] = one_tile(graph, precision_of(it->all.t), window_of(b),
                           (int64_t)s->chains * window_of(b));
}

/* Takes the rounds that touch no row from `limit` on. */
static void sweep_until(struct graph *graph, const struct iteration *it, struct span block,
                        int64_t limit, struct sweep *s)
{
    struct bulges *b = &s->bulges;
    for (b->order = (int)length_of(block);; s->round++) {
        struct window windows[MOST_CHAINS];
        const struct view u = s->u[s->round % ROUNDS_IN_FLIGHT];
        b->first_step = s->round * b->advance;
        const int64_t reach = block.start + window_at(b, 0).end;
        if (reach > limit || head_of(b, s->chains - 1) - 3 * (b->per_chain - 1) > b->order - 3)
            break;
        s->reached = max64(s->reached, reach);
        for (int k = 0; k < s->chains; k++)
            windows[k] = window_at(b, k);
        task_bulges(graph, b, at(it->all.t, block, block), u);
        spread_similarity(graph, it, block, u, windows, s->chains);
    }
}

/* A real matrix's bulge has a conjugate pair, or two real shifts. */
static void pair_shifts(const struct iteration *it, struct deflation found, struct bulges *b)
{
    const bool is_real = !is_complex(precision_of(it->all.t));
    const struct number *waiting = NULL;
    for (const struct number *z = found.shifts;
         z < found.shifts + found.shift_count && b->count < it->sizes.bulges; z++) {
        const bool is_pair = is_real && z->im != 0;
        if (!is_pair && !waiting) {
            waiting = z;
            continue;
        }
        b->shifts[b->count][0] = is_pair ? *z++ : *waiting;
        b->shifts[b->count++][1] = *z;
        waiting = is_pair ? waiting : NULL;
    }
}

/* They break the symmetry of a matrix on which the usual ones stall, such as a cyclic shift. */
static void make_up_shifts(const struct iteration *it, struct block diagonals, struct span block,
                           struct bulges *b)
{
    for (int64_t k = block.end - 1; k >= block.start + 2 && b->count < it->sizes.bulges; k -= 2) {
        const double size = larger_part(entry_get(&diagonals, k - 1, BELOW)) +
                            larger_part(entry_get(&diagonals, k - 2, BELOW)),
                     angle = 1 + 0.7 * b->count + 0.3 * it->in_vain;
        const struct number centre = entry_get(&diagonals, k, DIAGONAL);
        for (int side = 0; side < 2; side++)
            b->shifts[b->count][side] = plus(
                centre, real_times(size / 2, number(cos(angle), (side ? -1 : 1) * sin(angle))));
        b->count++;
    }
}

/* Sets the weak couplings to zero, in T too. After long stalling a small norm is enough. */
static void split_blocks(struct graph *graph, const struct iteration *it, struct mirror diagonals)
{
    enum { PATIENCE = 20 };
    const struct block *d = &diagonals.block;
    double largest = 0;
    bool has_changed = false;
    for (int64_t e = 0; e < 3 * d->rows && it->in_vain > PATIENCE; e++)
        largest = fmax(largest, larger_part(entry_get(d, e / 3, e % 3)));
    for (int64_t k = 0; k + 1 < d->rows; k++) {
        const struct number block[] = {entry_get(d, k, DIAGONAL), entry_get(d, k, ABOVE),
                                       entry_get(d, k, BELOW), entry_get(d, k + 1, DIAGONAL)};
        const double size = larger_part(block[2]),
                     around = (k > 0 ? larger_part(entry_get(d, k - 1, BELOW)) : 0) +
                              larger_part(entry_get(d, k + 1, BELOW));
        if (size > 0 && (size < epsilon_of(d->precision) * largest ||
                         is_weak_coupling(block, around, is_single(d->precision)))) {
            entry_put(d, k, BELOW, number(0, 0));
            has_changed = true;
        }
    }
    if (has_changed)
        copy_diagonal(graph, true, at(it->all.t, span(1, d->rows), span(0, d->rows - 1)),
                      at(diagonals.view, span(0, d->rows - 1), span(BELOW, BELOW + 1)));
}

static bool is_split_at(struct block diagonals, int64_t k)
{
    return k == 0 || larger_part(entry_get(&diagonals, k - 1, BELOW)) == 0;
}

/* The last unreduced block, with the ones before it if they fit into one window together. */
static struct span last_block(struct iteration *it, struct block diagonals)
{
    while (it->end > 0 && is_split_at(diagonals, it->end - 1))
        it->end--;
    struct span block = span(it->end, it->end);
    for (int64_t k = it->end - 1; k >= 0; k--) {
        if (block.start < it->end && it->end - k > it->sizes.whole_window)
            break;
        block.start = is_split_at(diagonals, k) ? k : block.start;
    }
    return block;
}

static int64_t width_of_window(const struct iteration *it)
{
    return it->sizes.window + it->in_vain % 5;
}

/* A sweep that is under way, if any, goes part of its way while the host works. */
static bool deflate(struct graph *graph, struct iteration *it, struct span block,
                    struct sweep *under_way, struct deflation *found)
{
    const bool is_whole = length_of(block) <= it->sizes.whole_window && it->in_vain % 2 == 0;
    const int64_t width =
        is_whole ? length_of(block) : min64(length_of(block) - 1, width_of_window(it));
    const struct span rows = span(block.end - width, block.end);
    const struct view window = at(it->all.t, rows, span(rows.start - !is_whole, rows.end));
    const struct mirror u = mirror_of_zeros(graph, precision_of(window), width, width),
                        h = mirror_of(graph, window);
    if (!h.block.data)
        return false;
    const int64_t ahead = (int64_t)(it->sizes.sweep_ahead * (double)length_of(block));
    if (under_way)
        sweep_until(graph, it, block, min64(under_way->reached + ahead, rows.start - 1), under_way);
    graph_agree(graph, deflate_window(h.block, u.block, found));
    if (found->deflated > 0) {
        lacpy(graph, GENERAL, h.view, window);
        spread_similarity(graph, it, block, u.view,
                          &(struct window){(int)(rows.start - block.start), (int)length_of(block)},
                          1);
    }
    it->end -= found->deflated;
    it->in_vain = found->deflated > 0 ? 0 : it->in_vain + 1;
    return !is_abandoned(graph);
}

/* For as long as that pays, and the next window would be well clear of the bulges. */
static bool deflate_ahead(struct graph *graph, struct iteration *it, int64_t start, struct sweep *s,
                          struct deflation *found)
{
    enum { CLEARANCE = 3 };
    do {
        if (!deflate(graph, it, span(start, it->end), s, found))
            return false;
    } while (found->deflated >= divide_up(it->sizes.enough, 2) &&
             s->reached + CLEARANCE + max64(width_of_window(it), it->sizes.whole_window) < it->end);
    return true;
}

/* After a window, it leaves none if another window should come first. */
static void choose_shifts(const struct iteration *it, struct block diagonals, struct span block,
                          struct deflation found, struct bulges *b)
{
    enum { EXCEPTIONAL = 5 };
    if (found.deflated >= it->sizes.enough ||
        length_of(block) <= (found.deflated > 0 ? it->sizes.whole_window : 2))
        return;
    if (it->in_vain % EXCEPTIONAL < EXCEPTIONAL - 1)
        pair_shifts(it, found, b);
    if (b->count == 0)
        make_up_shifts(it, diagonals, block, b);
}

static bool deflate_and_sweep(struct graph *graph, struct iteration *it)
{
    const struct span active = span(0, it->end);
    const struct mirror diagonals = fetch_diagonals(graph, at(it->all.t, active, active));
    struct number shifts[LARGEST_WINDOW];
    struct deflation found = {.shifts = shifts};
    if (!diagonals.block.data)
        return false;
    split_blocks(graph, it, diagonals);
    const struct span block = last_block(it, diagonals.block);
    if (it->end == 0)
        return true;
    const bool is_ready = it->ready.count > 0 && length_of(block) >= it->sizes.long_block;
    struct sweep sweep = {is_ready ? it->ready : (struct bulges){0}, .reached = block.start};
    it->ready.count = 0;
    if (!is_ready) {
        if (!deflate(graph, it, block, NULL, &found))
            return false;
        choose_shifts(it, diagonals.block, span(block.start, it->end), found, &sweep.bulges);
    }
    if (sweep.bulges.count == 0)
        return true;
    begin_sweep(graph, it, &sweep);
    if (is_ready && !deflate_ahead(graph, it, block.start, &sweep, &found))
        return false;
    sweep_until(graph, it, span(block.start, it->end), it->end, &sweep);
    /* If nothing deflates the shifts must be fresh, and if much does no sweep may be needed. */
    if (found.deflated > 0 && found.deflated < divide_up(it->sizes.window, 2))
        pair_shifts(it, found, &it->ready);
    return true;
}

bool iterate_to_schur(struct graph *graph, bool wants_t, struct schur s)
{
    const int64_t n = s.t.rows;
    struct iteration it = {s, wants_t || s.z.storage, .end = n, .left = 300 + 30 * n};
    bool goes_on = true;
    while (goes_on && it.end > 0 && it.left-- > 0) {
        const struct scope scope = scope_open(graph);
        it.sizes = schur_blocking_for(graph->plan, precision_of(s.t), it.end);
        goes_on = deflate_and_sweep(graph, &it);
        scope_close(graph, scope);
    }
    if (goes_on && it.end > 0)
        fail_with(graph, NOT_CONVERGED, n);
    return goes_on && it.end == 0;
}

void hseqr(struct graph *graph, bool wants_t, bool multiplies, struct span range, struct view h,
           struct eigenvalues values, struct view z)
{
    const int64_t n = h.rows;
    const struct schur s = {hessenberg_copy(graph, h),
                            multiplies || !z.storage ? in_one_tile(graph, z)
                                                     : one_tile(graph, precision_of(h), n, n)};
    if (n == 0)
        return;
    if (z.storage && !multiplies)
        laset(graph, GENERAL, 0, 1, s.z);
    laset(graph, LOWER, 0, 0, at(s.t, span(1, n), span(0, range.start)));
    laset(graph, LOWER, 0, 0, at(s.t, span(range.end, n), span(range.end - 1, n)));
    const double factor = scale_into_range(graph, s.t, 1);
    if (factor == 0 || !iterate_to_schur(graph, wants_t, s))
        return;
    deliver_eigenvalues(graph, fetch_diagonals(graph, s.t).block, factor, values);
    unscale(graph, factor, s.t);
    if (wants_t)
        lacpy(graph, GENERAL, s.t, h);
    if (z.storage)
        lacpy(graph, GENERAL, s.z, z);
}
