/* Cholesky, LU and substitution on one member; see team.h. Each returns the member's status. */

/* Without right-hand sides they are the identity. Returns whether they are finite. */
STEP bool load_sides(const struct member *m)
{
    const struct members b = matrix_of(m, SIDES);
    if (b.data)
        return load(m, b, GENERAL, turned(m->other)) <= MOST_REAL;
    FOR_BLOCK(m->team, c, m->n, i, m->n)
        ENTRY(m->other, c, i) = complex_of((REAL)(c == i), 0);
    barrier(m->team);
    return true;
}

/* Of a finite matrix: a checked solution must be finite too. */
STEP int deliver_solution(const struct member *m, bool sides_are_finite)
{
    const bool is_finite = store(m, turned(m->other), matrix_of(m, RESULT));
    return !sides_are_finite                            ? m->n + NOT_FINITE_MEMBER
           : !is_finite && m->run->options & IS_CHECKED ? m->n + IN_DOUBT
                                                        : 0;
}

/* The workspace has L transposed, so that a step reads one row. */
STEP int factor_by_cholesky(const struct member *m)
{
    const struct matrix w = m->w;
    const int n = m->n;
    for (int k = 0; k < n; k++) {
        const REAL pivot = real_of(ENTRY(w, k, k));
        if (!(pivot > 0 && pivot <= MOST_REAL))
            return k + 1;
        const REAL root = SQRT(pivot), inverse = 1 / root;
        FOR_TEAM(m->team, j, k + 1, n)
            ENTRY(w, k, j) = times(inverse, ENTRY(w, k, j));
        barrier(m->team);
        if (is_leader(m->team))
            ENTRY(w, k, k) = complex_of(root, 0);
        subtract_product(m, vector_at(&ENTRY(w, k, k + 1), 1, true),
                         vector_at(&ENTRY(w, k, k + 1), 1, false), from(w, k + 1, k + 1), n - k - 1,
                         n - k - 1, true);
        barrier(m->team);
    }
    return 0;
}

STEP int by_cholesky(const struct member *m)
{
    const int options = m->run->options, n = m->n;
    const struct members a = matrix_of(m, GIVEN), f = matrix_of(m, FACTORS),
                         x = matrix_of(m, RESULT);
    const struct matrix l = turned(m->w);
    if (load(m, a, LOWER, l) > MOST_REAL)
        return n + NOT_FINITE_MEMBER;
    const int status = options & (IS_FACTORED | ONLY_COPIES) ? 0 : factor_by_cholesky(m);
    if (status)
        return status;
    if (f.data) {
        FOR_ENTRIES(m->team, i, j, f)
            if (i >= j || options & (CLEARS_REST | COPIES_REST))
                put(f, i, j, i < j && options & COPIES_REST ? get(a, i, j) : ENTRY(l, i, j));
    }
    if (!x.data)
        return 0;
    const bool is_finite = load_sides(m);
    substitute(m, l, n, true, false, false, m->other, x.cols);
    substitute(m, m->w, n, false, false, true, m->other, x.cols);
    return deliver_solution(m, is_finite);
}

STEP int by_substitution(const struct member *m)
{
    const bool is_upper = m->run->options & IS_UPPER, is_unit = m->run->options & HAS_UNIT_DIAGONAL;
    const struct members x = matrix_of(m, RESULT);
    const struct matrix a = turned(m->w);
    const T alpha = complex_of((REAL)m->run->alpha.re, (REAL)m->run->alpha.im);
    const bool is_finite = load(m, matrix_of(m, GIVEN), is_upper ? UPPER : LOWER, a) <= MOST_REAL;
    const int zero = is_unit ? 0 : first_zero_on_diagonal(m, a, m->n);
    const bool are_finite = load_sides(m) && is_finite;
    if (real_of(alpha) != 1 || imaginary_of(alpha) != 0) {
        FOR_BLOCK(m->team, c, x.cols, i, m->n)
            ENTRY(m->other, c, i) = alpha * ENTRY(m->other, c, i);
        barrier(m->team);
    }
    substitute(m, a, m->n, !is_upper, is_unit, false, m->other, x.cols);
    const int status = deliver_solution(m, are_finite || !(m->run->options & LOOKS_AT_ALL));
    return status ? status : zero;
}

/* Partial pivoting. `order` gets the pivots, counted from 0. Returns the first that is zero. */
STEP int factor_by_lu(const struct member *m)
{
    IN_REGISTERS(return lu_in_registers(m))
    const struct matrix w = m->w;
    int zero = 0;
    for (int k = 0; k < m->m && k < m->n; k++) {
        REAL most = 0;
        int row = k;
        FOR_TEAM(m->team, i, k, m->m) {
            const REAL size = ABS(real_of(ENTRY(w, i, k))) + ABS(imaginary_of(ENTRY(w, i, k)));
            row = size > most ? i : row;
            most = size > most ? size : most;
        }
        most = largest_in_team(m->team, most, &row);
        const T pivot = ENTRY(w, row, k);
        barrier(m->team);
        if (is_leader(m->team))
            m->order[k] = row;
        zero = zero || most > 0 ? zero : k + 1;
        FOR_TEAM(m->team, j, 0, row == k ? 0 : m->n) {
            const T z = ENTRY(w, k, j);
            ENTRY(w, k, j) = ENTRY(w, row, j);
            ENTRY(w, row, j) = z;
        }
        barrier(m->team);
        FOR_TEAM(m->team, i, k + 1, most > 0 ? m->m : 0)
            ENTRY(w, i, k) = divided(ENTRY(w, i, k), pivot);
        barrier(m->team);
        subtract_product(m, vector_at(&ENTRY(w, k + 1, k), w.down, false),
                         vector_at(&ENTRY(w, k, k + 1), 1, false), from(w, k + 1, k + 1),
                         m->m - k - 1, m->n - k - 1, false);
        barrier(m->team);
    }
    return zero;
}

STEP void interchange(const struct member *m, bool backward, struct matrix xt, int sides)
{
    FOR_TEAM(m->team, c, 0, sides) {
        for (int step = 0; step < m->n; step++) {
            const int k = backward ? m->n - 1 - step : step;
            const T z = ENTRY(xt, c, k);
            ENTRY(xt, c, k) = ENTRY(xt, c, m->order[k]);
            ENTRY(xt, c, m->order[k]) = z;
        }
    }
    barrier(m->team);
}

STEP void solve_by_lu(const struct member *m, bool transposes, struct matrix xt, int sides)
{
    const struct matrix a = transposes ? turned(m->w) : m->w;
    if (!transposes)
        interchange(m, false, xt, sides);
    substitute(m, a, m->n, true, !transposes, false, xt, sides);
    substitute(m, a, m->n, false, transposes, false, xt, sides);
    if (transposes)
        interchange(m, true, xt, sides);
}

/* The infinity norm of the matrix that has been equilibrated into the workspace. It replaces the
 * rows' factors by those for the matrix as a whole scaled to about 1, which has the same condition.
 */
STEP REAL norm_before_equilibration(const struct member *m, REAL factor)
{
    REAL most = 0;
    FOR_TEAM(m->team, i, 0, m->n) {
        REAL sum = 0;
        for (int j = 0; j < m->n; j++)
            sum += IS_COMPLEX ? SQRT(square_of_modulus(ENTRY(m->w, i, j)))
                              : ABS(real_of(ENTRY(m->w, i, j)));
        m->e[i] = m->d[i] / factor;
        most = sum / m->e[i] > most ? sum / m->e[i] : most;
    }
    return largest_in_team(m->team, most, NULL);
}

/* The probe's solution nearly always shows that the matrix is far from singular. Otherwise it is
 * largest in a long row of the inverse, which gives the estimate of that one's norm. */
STEP bool is_ill_conditioned(const struct member *m, REAL norm, struct matrix probe)
{
    REAL size = 0, sum = 0;
    int row = 0;
    FOR_TEAM(m->team, i, 0, m->n) {
        row = with_size(0, ENTRY(probe, 0, i)) > size ? i : row;
        size = with_size(size, ENTRY(probe, 0, i));
    }
    size = largest_in_team(m->team, size, &row);
    if (norm * size * PROBE_MARGIN * EPSILON < 1 || size > MOST_REAL)
        return size > MOST_REAL;
    FOR_TEAM(m->team, i, 0, m->n)
        ENTRY(probe, 0, i) = complex_of((REAL)(i == row), 0);
    barrier(m->team);
    solve_by_lu(m, true, probe, 1);
    FOR_TEAM(m->team, i, 0, m->n)
        sum += SQRT(square_of_modulus(times(norm * EPSILON * m->e[i], ENTRY(probe, 0, i))));
    return !(sum_in_team(m->team, sum) < 1);
}

/* With the rows equilibrated, the backward error is about eps times the growth of the pivots. A
 * member in which that is too much is left in doubt, for the checked solve of one matrix. */
STEP int solve_checked(const struct member *m, REAL most)
{
    const int n = m->n, sides = m->run->operand[RESULT].cols;
    const struct matrix xt = m->other;
    if (!load_sides(m))
        return n + NOT_FINITE_MEMBER;
    equilibrate_rows(m, m->w, n, n);
    const REAL norm = norm_before_equilibration(m, unit_factor_for(most));
    barrier(m->team);
    FOR_BLOCK(m->team, c, sides + 1, i, n)
        ENTRY(xt, c, i) =
            c < sides ? times(m->d[i], ENTRY(xt, c, i)) : complex_of(m->e[i] * probe_entry(i), 0);
    const int zero = factor_by_lu(m);
    REAL growth = 0;
    FOR_BLOCK(m->team, i, n, j, n)
        growth = with_size(growth, ENTRY(m->w, i, j));
    if (zero || largest_in_team(m->team, growth, NULL) > (REAL)(ALLOWED_GROWTH + n))
        return zero ? zero : n + IN_DOUBT;
    solve_by_lu(m, false, xt, sides + 1);
    const int status = deliver_solution(m, true);
    return status                                            ? status
           : is_ill_conditioned(m, norm, from(xt, sides, 0)) ? n + ILL_CONDITIONED
                                                             : 0;
}

/* Returns the first that is no row of the matrix. */
STEP int load_pivots(const struct member *m, const int *pivots, int64_t step)
{
    REAL rest = 0;
    FOR_TEAM(m->team, k, 0, m->n) {
        m->order[k] = pivots[k * step] - 1;
        rest = rest == 0 && (m->order[k] < 0 || m->order[k] >= m->n) ? (REAL)(m->n - k) : rest;
    }
    barrier(m->team);
    rest = largest_in_team(m->team, rest, NULL);
    return rest > 0 ? m->n - (int)rest + 1 : 0;
}

STEP int by_lu(const struct member *m)
{
    const int options = m->run->options, order = m->m < m->n ? m->m : m->n;
    const struct members f = matrix_of(m, FACTORS), x = matrix_of(m, RESULT),
                         list = operand_of(m, LIST, sizeof(int));
    int *pivots = (int *)list.data;
    const REAL most = load(m, matrix_of(m, GIVEN), GENERAL, m->w);
    if (most > MOST_REAL)
        return order + NOT_FINITE_MEMBER;
    if (options & IS_CHECKED)
        return solve_checked(m, most);
    int status = options & IS_FACTORED ? load_pivots(m, pivots, list.down) : factor_by_lu(m);
    if (options & IS_FACTORED && !status)
        status = first_zero_on_diagonal(m, m->w, order);
    FOR_TEAM(m->team, k, 0, pivots && !(options & IS_FACTORED) ? order : 0)
        pivots[k * list.down] = m->order[k] + 1;
    if (f.data)
        store(m, m->w, f);
    if (status || !x.data)
        return status;
    const bool is_finite = load_sides(m);
    solve_by_lu(m, options & OF_TRANSPOSE, m->other, x.cols);
    return deliver_solution(m, is_finite);
}

/* C = alpha A B + beta C, without workspace. */
STEP int multiply(const struct member *m)
{
    const struct members a = matrix_of(m, GIVEN), b = matrix_of(m, SIDES), c = matrix_of(m, RESULT);
    const struct number x = m->run->alpha, y = m->run->beta;
    const int terms = x.re == 0 && x.im == 0 ? 0 : a.cols;
    FOR_ENTRIES(m->team, i, j, c) {
        T sum = complex_of(0, 0);
        for (int k = 0; k < terms; k++)
            sum = sum + get(a, i, k) * get(b, k, j);
        sum = x.im == 0 ? times((REAL)x.re, sum) : complex_of((REAL)x.re, (REAL)x.im) * sum;
        put(c, i, j,
            y.re == 0 && y.im == 0 ? sum : sum + complex_of((REAL)y.re, (REAL)y.im) * get(c, i, j));
    }
    return 0;
}
