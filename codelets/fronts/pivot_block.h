/* The factorization of a small front's k x k pivots, column by column. A column is divided by its
 * pivot only at the end, which saves the team a meeting in each step. It follows team.h, and its
 * includer also defines best_in_team, which gives all threads the best of their picks. */

/* The largest entry from row `first` on of a column, or of a symmetric one beside its diagonal. */
GENERIC struct pick search_column(struct panel p, bool is_symmetric, int first, int j)
{
    struct pick best = {0, j};
    FOR_TEAM(i, first, p.k) {
        const double size = !is_symmetric || i > j ? size_of(ENTRY(p, i, j))
                            : i < j                ? size_of(ENTRY(p, j, i))
                                                   : 0;
        if (size > best.size)
            best.size = size, best.row = i;
    }
    return best_in_team(best);
}

/* With row j, which is not the later. */
GENERIC void exchange_rows(struct panel p, bool is_symmetric, int j, int other, int sign)
{
    FOR_TEAM(i, 0, 1)
        p.exchanges[j] = sign * (other + 1);
    FOR_TEAM(i, 0, other != j ? p.k : 0) {
        if (!is_symmetric || i < j) {
            exchange(&ENTRY(p, j, i), &ENTRY(p, other, i));
        } else if (i == j) {
            exchange(&ENTRY(p, j, j), &ENTRY(p, other, other));
            ENTRY(p, other, j) = conjugate_if(p.hermitian, ENTRY(p, other, j));
        } else if (i < other) {
            const T own = ENTRY(p, i, j);
            ENTRY(p, i, j) = conjugate_if(p.hermitian, ENTRY(p, other, i));
            ENTRY(p, other, i) = conjugate_if(p.hermitian, own);
        } else if (i > other) {
            exchange(&ENTRY(p, i, j), &ENTRY(p, i, other));
        }
    }
    block_barrier();
}

/* The rook's search. A 2 x 2 pivot that it takes has a determinant of the size of its largest
 * entry's square, which is negative if the matrix is Hermitian. Returns the pivot's order. */
GENERIC int choose_symmetric_pivot(struct panel p, int j, double least)
{
    const double threshold = 0.3;
    int own = j, earlier = -1;
    for (double bound = 0;;) {
        const double diagonal = size_of(ENTRY(p, own, own));
        const struct pick best = search_column(p, true, j, own);
        if (!(diagonal < threshold * best.size) || best.size <= least) {
            exchange_rows(p, true, j, own, 1);
            return 1;
        }
        if (best.size <= bound)
            break;
        bound = best.size, earlier = own, own = best.row;
    }
    exchange_rows(p, true, j, earlier, -1);
    exchange_rows(p, true, j + 1, own == j ? earlier : own, 1);
    return 2;
}

/* A pivot that is zero has a column of zeros, which is dropped. */
GENERIC T invert_or_drop(struct panel p, int j, double least)
{
    return size_of(ENTRY(p, j, j)) <= least ? NUMBER(0) : invert_pivot(p, j);
}

GENERIC void eliminate_column(struct panel p, bool is_symmetric, int j, double least)
{
    const T d = invert_or_drop(p, j, least), *column = &ENTRY(p, 0, j);
    FOR_COLUMNS(c, j + 1, p.k) {
        const T factor = d * (is_symmetric ? conjugate_if(p.hermitian, column[c]) : ENTRY(p, j, c));
        T *to = &ENTRY(p, 0, c);
        FOR_LANES(i, is_symmetric ? c : j + 1, p.k)
            to[i] = to[i] - column[i] * factor;
    }
}

GENERIC void eliminate_pair(struct panel p, int j)
{
    const struct inverse d = invert_pair(p, j, ENTRY(p, j + 1, j));
    const T *first = &ENTRY(p, 0, j), *second = &ENTRY(p, 0, j + 1);
    FOR_COLUMNS(c, j + 2, p.k) {
        const T x = conjugate_if(p.hermitian, first[c]), y = conjugate_if(p.hermitian, second[c]),
                of_first = d.first * x + d.above * y, of_second = d.below * x + d.second * y;
        T *to = &ENTRY(p, 0, c);
        FOR_LANES(i, c, p.k)
            to[i] = to[i] - (first[i] * of_first + second[i] * of_second);
    }
}

GENERIC void divide_columns(struct panel p, double least)
{
    FOR_COLUMNS(j, 0, p.k) {
        T *column = &ENTRY(p, 0, j);
        if (begins_pair(p, j)) {
            const struct inverse d = invert_pair(p, j, column[j + 1]);
            FOR_LANES(i, j + 2, p.k)
                multiply_pair(d, &column[i], &column[i + p.ld]);
        } else if (!begins_pair(p, j - 1)) {
            const T d =
                p.exchanges ? invert_or_drop(p, j, least) : NUMBER(1 / sqrt(WIDENED(column[j]).re));
            FOR_LANES(i, j + 1, p.k)
                column[i] = column[i] * d;
        }
    }
    block_barrier();
    FOR_TEAM(j, 0, p.exchanges ? 0 : p.k)
        ENTRY(p, j, j) = NUMBER(sqrt(WIDENED(ENTRY(p, j, j)).re));
}

GENERIC void factor_pivot_block(const struct front_work *w, struct panel p)
{
    const enum factor_kind kind = w->task.forest.kind;
    const double least = kind == CHOLESKY_FACTORS ? 0 : least_pivot(w->on[OF_PANELS].precision);
    for (int j = 0, order = 1; j < p.k; j += order) {
        if (kind == LU_FACTORS)
            exchange_rows(p, false, j, search_column(p, false, j, j).row, 1);
        else if (kind == LDL_FACTORS)
            order = choose_symmetric_pivot(p, j, least);
        if (order == 2)
            eliminate_pair(p, j);
        else
            eliminate_column(p, kind != LU_FACTORS, j, least);
        block_barrier();
    }
    divide_columns(p, least);
}
