/* steps.h's work on one front, by a team of threads. A core is a team of one, and on a GPU a team
 * is a block. Its includer defines what codelets/schur/bulges.h needs of T, and these:
 *
 *     FOR_TEAM(i, start, end)     a range among the threads, always in the same way
 *     FOR_COLUMNS(j, start, end)  a range among the warps
 *     FOR_LANES(i, start, end)    a range within a warp
 *     note_size(place, size)      raises a number that other teams may raise too
 *     inner_update(work, front)   where the update of a front that is not outer lies */

struct panel {
    T *a;
    int64_t ld;
    int k, r;
    bool hermitian;
    int32_t *exchanges; /* they count from 1, and the first of a 2 x 2 pivot is negative */
    int32_t *places;
};

#define ENTRY(p, i, j) (p).a[(i) + (j) * (p).ld]
#define NUMBER(x) NARROWED(number(x, 0))

GENERIC const int32_t *list_at(const struct front_work *w, int64_t offset)
{
    return (const int32_t *)w->on[OF_INDEX].data + offset;
}

GENERIC const struct front *front_at(const struct front_work *w, int32_t number)
{
    return (const struct front *)w->on[OF_INDEX].data + number;
}

GENERIC int32_t *exchanges_of(const struct front_work *w, const struct front *f, bool as_places)
{
    return w->task.forest.kind == CHOLESKY_FACTORS
               ? NULL
               : (int32_t *)w->on[OF_PIVOTS].data + as_places * w->task.forest.order + f->first;
}

GENERIC struct panel panel_of(const struct front_work *w, const struct front *f)
{
    const struct block *tile = &w->on[OF_PANELS];
    const struct panel p = {(T *)tile->data + f->panel,
                            w->task.group.is_alone ? tile->ld
                                                   : panel_height(w->task.forest.kind, f),
                            f->pivots,
                            f->rest,
                            w->task.forest.hermitian,
                            exchanges_of(w, f, false),
                            exchanges_of(w, f, true)};
    return p;
}

/* Of a front of the task's group. */
GENERIC struct panel update_of(const struct front_work *w, const struct front *f)
{
    const struct block *tile = &w->on[OF_UPDATES];
    const struct panel u = {f->rest == 0  ? NULL
                            : f->is_outer ? (T *)tile->data + f->update
                                          : inner_update(w, f),
                            w->task.group.is_alone ? tile->ld : f->rest,
                            0,
                            0,
                            false,
                            NULL,
                            NULL};
    return u;
}

GENERIC T conjugate_if(bool is_wanted, T x)
{
    return is_wanted ? conjugate(x) : x;
}

GENERIC double size_of(T x)
{
    return fabs(WIDENED(x).re) + fabs(WIDENED(x).im);
}

GENERIC void exchange(T *a, T *b)
{
    const T own = *a;
    *a = *b;
    *b = own;
}

/* ---- Assembly. Each team has some columns of the front, and with them their mirror images. */

/* A symmetric front's zeros reach above the diagonal, for the products that go by strips. */
GENERIC void begin_columns(const struct front_work *w, const struct front *f, int start, int end)
{
    const struct panel p = panel_of(w, f), u = update_of(w, f);
    const int32_t *starts = list_at(w, w->task.forest.starts + f->first),
                  *rows = list_at(w, w->task.forest.rows);
    const int height = (int)panel_height(w->task.forest.kind, f);
    FOR_COLUMNS(j, start, end) {
        const int own = j < p.k ? j : j - p.k,
                  top = w->task.forest.kind == LU_FACTORS ? 0 : own - own % FRONT_STRIP;
        T *column = j < p.k ? &ENTRY(p, 0, own) : &ENTRY(u, 0, own);
        FOR_LANES(i, top, j < p.k ? height : p.r)
            column[i] = NUMBER(0);
    }
    block_barrier();
    FOR_COLUMNS(j, start, end < p.k ? end : p.k) {
        FOR_LANES(e, starts[j], starts[j + 1])
            ENTRY(p, rows[e], j) = ((const T *)w->on[OF_VALUES].data)[e];
    }
    block_barrier();
}

GENERIC int places_before(const int32_t *places, int count, int bound)
{
    int low = places[count - 1] < bound ? count : 0, high = bound > 0 ? count : 0;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (places[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The extend-add. */
GENERIC void add_child(const struct front_work *w, const struct front *f, const struct front *child,
                       struct panel from, int start, int end)
{
    const struct panel p = panel_of(w, f), u = update_of(w, f);
    const int32_t *places = list_at(w, w->task.forest.places + child->places);
    const bool is_whole = w->task.forest.kind == LU_FACTORS;
    const int r = child->rest, among_pivots = is_whole ? places_before(places, r, p.k) : 0;
    FOR_COLUMNS(j, places_before(places, r, start), places_before(places, r, end)) {
        const int place = places[j], skipped = place < p.k ? 0 : p.k;
        T *to = skipped ? &ENTRY(u, 0, place - p.k) : &ENTRY(p, 0, place);
        const T *column = &ENTRY(from, 0, j);
        FOR_LANES(i, !is_whole ? j : skipped ? among_pivots : 0, r)
            to[places[i] - skipped] = to[places[i] - skipped] + column[i];
        FOR_LANES(i, among_pivots, is_whole && !skipped ? r : 0)
            to[p.r + places[i]] = to[p.r + places[i]] + ENTRY(from, j, i);
    }
    block_barrier();
}

GENERIC void assemble(const struct front_work *w, const struct front *f, int start, int end)
{
    const bool is_inner = w->task.step == ELIMINATE;
    const int32_t first = is_inner ? w->task.group.start : w->task.source.start,
                  last = is_inner ? w->task.group.end : w->task.source.end;
    if (is_inner ? !f->is_open : w->task.begins)
        begin_columns(w, f, start, end);
    for (int32_t c = f->child; c != NO_FRONT; c = front_at(w, c)->sibling) {
        const struct front *child = front_at(w, c);
        if (c < first || c >= last || child->rest == 0)
            continue;
        struct panel from = update_of(w, is_inner ? child : f);
        if (!is_inner) {
            from.a = (T *)w->on[OF_OTHERS].data + child->update;
            from.ld = w->task.source.is_alone ? w->on[OF_OTHERS].ld : child->rest;
        }
        add_child(w, f, child, from, start, end);
    }
}

/* ---- D */

GENERIC bool begins_pair(struct panel p, int j)
{
    return j >= 0 && p.exchanges && p.exchanges[j] < 0;
}

GENERIC struct number diagonal_entry(struct panel p, int j)
{
    const struct number z = WIDENED(ENTRY(p, j, j));
    return number(z.re, p.hermitian ? 0 : z.im);
}

GENERIC struct number determinant_of_pair(struct panel p, int j, T below)
{
    return less_product(product_of(diagonal_entry(p, j), diagonal_entry(p, j + 1)), WIDENED(below),
                        WIDENED(conjugate_if(p.hermitian, below)));
}

struct inverse {
    T first, above, below, second;
};

GENERIC struct inverse invert_pair(struct panel p, int j, T below)
{
    const struct number unit = quotient(number(1, 0), determinant_of_pair(p, j, below));
    const T negative = NARROWED(real_times(-1, unit));
    const struct inverse d = {NARROWED(product_of(unit, diagonal_entry(p, j + 1))),
                              negative * conjugate_if(p.hermitian, below), negative * below,
                              NARROWED(product_of(unit, diagonal_entry(p, j)))};
    return d;
}

GENERIC T invert_pivot(struct panel p, int j)
{
    return NARROWED(quotient(number(1, 0), diagonal_entry(p, j)));
}

GENERIC void multiply_pair(struct inverse d, T *x, T *y)
{
    const T first = *x * d.first + *y * d.below;
    *y = *x * d.above + *y * d.second;
    *x = first;
}

/* Replaces the pivots that are zero, and leaves L's triangle clear: a pair's entry goes above it.
 */
GENERIC void settle_pivots(const struct front_work *w, struct panel p)
{
    const enum precision precision = w->on[OF_PANELS].precision;
    FOR_TEAM(j, 0, p.k) {
        if (begins_pair(p, j)) {
            const bool is_zero = size_of(ENTRY(p, j + 1, j)) <= least_pivot(precision);
            ENTRY(p, j, j + 1) = is_zero ? NUMBER(0) : ENTRY(p, j + 1, j);
            ENTRY(p, j + 1, j) = NUMBER(0);
            if (is_zero)
                ENTRY(p, j, j) = ENTRY(p, j + 1, j + 1) = NUMBER(stand_in_pivot(precision));
        } else if (!begins_pair(p, j - 1) && size_of(ENTRY(p, j, j)) <= least_pivot(precision)) {
            ENTRY(p, j, j) = NUMBER(stand_in_pivot(precision));
        }
        int place = j;
        for (int step = 0; step < p.k && step <= place; step++) {
            const int other = abs(p.exchanges[step]) - 1;
            place = place == step ? other : place == other ? step : place;
        }
        p.places[j] = place;
    }
    block_barrier();
}

/* These two are for some of the other rows, each of which keeps to its thread. */

GENERIC void permute_rest(const struct front_work *w, struct panel p, int start, int end)
{
    const int top = p.k + (w->task.forest.kind == LU_FACTORS ? p.r : 0);
    for (int j = 0; j < p.k && p.exchanges; j++) {
        const int other = abs(p.exchanges[j]) - 1;
        FOR_TEAM(i, start, other != j ? end : 0)
            exchange(&ENTRY(p, top + i, j), &ENTRY(p, top + i, other));
    }
}

GENERIC void divide_rest(struct panel p, int start, int end)
{
    for (int j = 0; j < p.k; j += 1 + begins_pair(p, j)) {
        T *column = &ENTRY(p, p.k, j);
        if (begins_pair(p, j)) {
            const struct inverse d = invert_pair(p, j, ENTRY(p, j, j + 1));
            FOR_TEAM(i, start, end)
                multiply_pair(d, &column[i], &column[i + p.ld]);
        } else {
            const T d = invert_pivot(p, j);
            FOR_TEAM(i, start, end)
                column[i] = column[i] * d;
        }
    }
}

GENERIC void take_exchanges(const struct front_work *w, const struct front *f)
{
    const struct panel p = panel_of(w, f);
    FOR_TEAM(j, 0, p.k)
        p.exchanges[j] = ((const int32_t *)w->on[OF_VALUES].data)[j];
    block_barrier();
    settle_pivots(w, p);
}

/* ---- Looks */

GENERIC double or_infinity(double size)
{
    return size < INFINITY ? size : INFINITY;
}

/* An exchange of L U's rows turns the sign. */
GENERIC struct number pivot_at(enum factor_kind kind, struct panel p, int j)
{
    const struct number z = diagonal_entry(p, j);
    if (kind != LDL_FACTORS)
        return kind == LU_FACTORS ? real_times(p.exchanges[j] == j + 1 ? 1 : -1, z)
                                  : number(z.re > 0 ? z.re * z.re : 0, 0);
    const int first = j - begins_pair(p, j - 1);
    if (!begins_pair(p, first) || size_of(ENTRY(p, first, first + 1)) == 0)
        return z;
    const T below = ENTRY(p, first, first + 1);
    const double size = size_of(below);
    return j == first ? number(size, 0)
                      : real_times(1 / size, determinant_of_pair(p, first, below));
}

GENERIC void survey_front(const struct front_work *w, const struct front *f)
{
    const struct panel p = panel_of(w, f);
    const struct block *details = &w->on[OF_DETAILS];
    double *sizes = (double *)w->on[OF_SIZES].data;
    FOR_TEAM(j, 0, p.k) {
        const struct number z = pivot_at(w->task.forest.kind, p, j);
        const double size = or_infinity(fabs(z.re) + fabs(z.im));
        note_size(&sizes[WORST_PIVOT], size < INFINITY ? 1 / size : size);
        if (p.exchanges && size == stand_in_pivot(w->on[OF_PANELS].precision))
            note_size(&sizes[IS_PERTURBED], 1);
        if (!details->data)
            continue;
        double growth = 0, *row = (double *)details->data + f->first + j;
        for (int i = 0; i < p.r && p.exchanges; i++)
            growth = fmax(growth, or_infinity(size_of(ENTRY(p, p.k + i, j))));
        row[PIVOT_RE * details->ld] = z.re;
        row[PIVOT_IM * details->ld] = z.im;
        row[PIVOT_GROWTH * details->ld] = growth;
        row[PIVOT_PLACE * details->ld] = f->first + (p.places ? p.places[j] : j);
    }
}

/* Of A's rows for the right-hand sides, and of its columns for the solution. */
GENERIC const double *scales_for(const struct front_work *w, bool of_solution)
{
    const bool of_columns = w->task.forest.kind == LU_FACTORS && of_solution != w->task.transposed;
    return (const double *)w->on[OF_SCALES].data + of_columns * w->on[OF_SCALES].ld;
}

GENERIC T *column_of(const struct front_work *w, enum front_operand which, int64_t column)
{
    return (T *)w->on[which].data + column * w->on[which].ld;
}

GENERIC void measure_rows(const struct front_work *w, int64_t column, int start, int end)
{
    for (int which = 0; which < SCALED_SIZES; which++) {
        const bool is_x = which == SIZE_OF_X;
        const T *v = column_of(w,
                               is_x                 ? OF_SOLUTION
                               : which == SIZE_OF_R ? OF_OTHERS
                                                    : OF_SIDES,
                               column);
        const double *scales = scales_for(w, is_x);
        double plain = 0, scaled = 0,
               *sizes = (double *)w->on[OF_SIZES].data + column * w->on[OF_SIZES].ld;
        FOR_TEAM(i, start, end) {
            const double size = or_infinity(size_of(v[i])),
                         weighted = is_x ? size / scales[i] : size * scales[i];
            plain = size > plain ? size : plain;
            scaled = weighted > scaled ? weighted : scaled;
        }
        note_size(&sizes[which], plain);
        note_size(&sizes[SCALED_SIZES + which], scaled);
    }
}

/* ---- Solves. Each front has a vector, whose first k entries are in the order of the pivots. */

GENERIC T *vector_of(const struct front_work *w, const struct front *f, int64_t column)
{
    return (T *)w->on[OF_VECTORS].data + column * w->task.forest.vector_length + f->first +
           f->places;
}

/* NULL if that side of the solve has no exchanges. */
GENERIC const int32_t *places_for(const struct front_work *w, const struct front *f,
                                  bool of_solution)
{
    return w->task.forest.kind == LU_FACTORS && of_solution != w->task.transposed
               ? NULL
               : exchanges_of(w, f, true);
}

GENERIC int placed(const int32_t *places, int k, int row)
{
    return places && row < k ? places[row] : row;
}

GENERIC const int32_t *origins_for(const struct front_work *w, const struct front *f,
                                   bool of_solution)
{
    const struct forest *forest = &w->task.forest;
    return list_at(w, forest->origins + (of_solution != w->task.transposed) * forest->order +
                          f->first);
}

GENERIC T rescaled(const struct front_work *w, bool of_solution, int32_t origin, T x)
{
    const double scale = w->task.is_scaled ? 1 : scales_for(w, of_solution)[origin];
    return NARROWED(real_times(of_solution ? w->task.sign * scale : scale,
                               WIDENED(conjugate_if(w->task.conjugated, x))));
}

GENERIC void gather_sides(const struct front_work *w, const struct front *f, int64_t column)
{
    const int32_t *places = places_for(w, f, false), *origins = origins_for(w, f, false);
    const int k = f->pivots;
    const T *b = column_of(w, OF_SIDES, column);
    T *v = vector_of(w, f, column);
    FOR_TEAM(i, 0, k)
        v[placed(places, k, i)] = rescaled(w, false, origins[i], b[origins[i]]);
    FOR_TEAM(i, 0, f->rest)
        v[k + i] = NUMBER(0);
    block_barrier();
    for (int32_t c = f->child; c != NO_FRONT; c = front_at(w, c)->sibling) {
        const struct front *child = front_at(w, c);
        const int32_t *rows = list_at(w, w->task.forest.places + child->places);
        const T *from = vector_of(w, child, column) + child->pivots;
        FOR_TEAM(i, 0, child->rest) {
            T *to = &v[placed(places, k, rows[i])];
            *to = *to + from[i];
        }
        block_barrier();
    }
}

/* Divides by D too. */
GENERIC void gather_known(const struct front_work *w, const struct front *f, struct panel p,
                          int64_t column)
{
    T *v = vector_of(w, f, column);
    FOR_TEAM(j, 0, w->task.forest.kind == LDL_FACTORS ? p.k : 0) {
        if (begins_pair(p, j)) {
            struct inverse d = invert_pair(p, j, ENTRY(p, j, j + 1));
            exchange(&d.above, &d.below);
            multiply_pair(d, &v[j], &v[j + 1]);
        } else if (!begins_pair(p, j - 1)) {
            v[j] = v[j] * invert_pivot(p, j);
        }
    }
    if (p.r > 0) {
        const struct front *parent = front_at(w, f->parent);
        const int32_t *places = places_for(w, parent, true),
                      *rows = list_at(w, w->task.forest.places + f->places);
        const T *from = vector_of(w, parent, column);
        FOR_TEAM(i, 0, p.r)
            v[p.k + i] = from[placed(places, parent->pivots, rows[i])];
    }
    block_barrier();
}

GENERIC void deliver(const struct front_work *w, const struct front *f, int64_t column)
{
    const int32_t *places = places_for(w, f, true), *origins = origins_for(w, f, true);
    const T *v = vector_of(w, f, column);
    T *x = column_of(w, OF_SOLUTION, column);
    FOR_TEAM(i, 0, f->pivots) {
        const T z = rescaled(w, true, origins[i], v[placed(places, f->pivots, i)]);
        x[origins[i]] = w->task.adds ? x[origins[i]] + z : z;
    }
}

/* An entry of a factor's triangle, and the start of a column of its rest. */
GENERIC T triangle_at(struct panel p, struct front_factor factor, int i, int j)
{
    return conjugate_if(factor.is_conjugated,
                        factor.is_transposed ? ENTRY(p, j, i) : ENTRY(p, i, j));
}

GENERIC T *rest_at(struct panel p, struct front_factor factor, int j)
{
    return &ENTRY(p, p.k + (factor.is_transposed ? p.r : 0), j);
}
