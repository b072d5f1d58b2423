/* The exponential of one member, as codelets/schur/taylor.h says; see team.h. */

/* The workspace has five squares. */
STEP struct matrix square_at(const struct member *m, int k)
{
    return k == 0 ? m->w : from(m->other, (k - 1) * m->n, 0);
}

/* Returns whether they are finite. */
STEP bool take_powers(const struct member *m, double norms[TAYLOR_POWERS])
{
    bool are_finite = true;
    for (int k = 0; k < TAYLOR_POWERS; k++) {
        if (k > 0)
            multiply_squares(m, square_at(m, k - 1), square_at(m, k == 3 ? 2 : 0), false,
                             square_at(m, k));
        const REAL norm = one_norm_of(m, square_at(m, k));
        norms[k] = norm;
        are_finite = are_finite && norm <= MOST_REAL;
    }
    return are_finite;
}

/* Leaves it in the last square. */
STEP void take_polynomial(const struct member *m, int halvings)
{
    const double half = ldexp(1.0, -halvings), quarter = half * half, eighth = quarter * half;
    const REAL factors[] = {(REAL)half, (REAL)quarter, (REAL)eighth, (REAL)eighth};
    FOR_BLOCK(m->team, i, m->n, j, m->n) {
        T powers[TAYLOR_POWERS];
        UNROLLED for (int k = 0; k < TAYLOR_POWERS; k++) powers[k] =
            times(factors[k], ENTRY(square_at(m, k), i, j));
        powers[3] = times(factors[3], powers[3]);
        UNROLLED for (int sum = 0; sum < TAYLOR_SUMS; sum++)
        {
            T z = complex_of(i == j && sum == 3 ? (REAL)TAYLOR_SHIFT : 0, 0);
            UNROLLED for (int k = TAYLOR_POWERS - 1; k >= 0; k--) z =
                z + times((REAL)taylor_coefficient(sum, k), powers[k]);
            ENTRY(square_at(m, sum), i, j) = z;
        }
    }
    barrier(m->team);
    multiply_squares(m, square_at(m, 0), square_at(m, 1), true, square_at(m, 2));
    FOR_BLOCK(m->team, i, m->n, j, m->n)
        ENTRY(square_at(m, 3), i, j) = ENTRY(square_at(m, 3), i, j) + ENTRY(square_at(m, 2), i, j);
    barrier(m->team);
    multiply_squares(m, square_at(m, 3), square_at(m, 2), true, square_at(m, 4));
    FOR_TEAM(m->team, k, 0, m->n)
        ENTRY(square_at(m, 4), k, k) = ENTRY(square_at(m, 4), k, k) + complex_of(1, 0);
    barrier(m->team);
}

STEP bool is_triangular(const struct member *m)
{
    REAL above = 0, below = 0;
    FOR_BLOCK(m->team, i, m->n, j, m->n) {
        above = i < j ? with_size(above, ENTRY(m->w, i, j)) : above;
        below = i > j ? with_size(below, ENTRY(m->w, i, j)) : below;
    }
    return largest_in_team(m->team, above, NULL) == 0 || largest_in_team(m->team, below, NULL) == 0;
}

STEP int exponentiate(const struct member *m)
{
    const struct members a = matrix_of(m, GIVEN);
    const bool is_single = sizeof(REAL) == 4;
    const REAL most = load(m, a, GENERAL, m->w);
    if (most > MOST_REAL)
        return m->n + NOT_FINITE_MEMBER;
    const bool knows_diagonal = is_triangular(m);
    double norms[TAYLOR_POWERS];
    int first = 0;
    while (!take_powers(m, norms) && first == 0) {
        first = safe_halvings(most, m->n, is_single) + 1;
        scale(m, (REAL)ldexp(1.0, -first), m->w, m->n, m->n);
    }
    const int halvings = taylor_halvings(norms, is_single);
    take_polynomial(m, halvings);
    int at = 4;
    for (int left = first + halvings;; left--, at = 4 - at) {
        FOR_TEAM(m->team, k, 0, knows_diagonal ? m->n : 0) {
            const struct number z =
                exponential_of(real_times(ldexp(1.0, -left), as_number(get(a, k, k))));
            ENTRY(square_at(m, at), k, k) = complex_of((REAL)z.re, (REAL)z.im);
        }
        barrier(m->team);
        if (left == 0)
            break;
        multiply_squares(m, square_at(m, at), square_at(m, at), false, square_at(m, 4 - at));
    }
    return store(m, square_at(m, at), matrix_of(m, RESULT)) ? 0 : m->n + IN_DOUBT;
}
