/* Householder QR on one member; see team.h. The matrix is first scaled to entries of about 1, so
 * that no square overflows, and what vanishes in one is negligible. */

/* Given y = x^H C for the rows of C below its first, applies I - tau v v^H with v = (1, s x). */
STEP void finish_reflection(const struct member *m, T tau, T s, struct vector x, struct matrix c,
                            int rows, int cols, T y[])
{
    FOR_TEAM(m->team, j, 0, cols) {
        const T w = tau * (ENTRY(c, 0, j) + conjugate(s) * y[j]);
        ENTRY(c, 0, j) = ENTRY(c, 0, j) - w;
        y[j] = s * w;
    }
    barrier(m->team);
    subtract_product(m, x, vector_at(y, 1, false), from(c, 1, 0), rows - 1, cols, false);
    barrier(m->team);
}

/* Turns A's first column into a reflector, as LAPACK's larfg does, and applies its adjoint to the
 * other columns. One pass gives that column's length and its products with them. Returns tau. */
STEP T eliminate_column(const struct member *m, struct matrix a, int rows, int cols)
{
    const T alpha = ENTRY(a, 0, 0);
    REAL below = 0;
    if (cols > 1) {
        combine_rows(m, vector_at(&ENTRY(a, 1, 0), a.down, true), from(a, 1, 0), rows - 1, cols,
                     m->y);
        below = real_of(m->y[0]);
    } else {
        FOR_TEAM(m->team, i, 1, rows)
            below += square_of_modulus(ENTRY(a, i, 0));
        below = sum_in_team(m->team, below);
    }
    const REAL squares = below + square_of_modulus(alpha);
    const bool is_done = (below == 0 && imaginary_of(alpha) == 0) || squares < LEAST_REAL / EPSILON;
    const REAL beta = is_done              ? real_of(alpha)
                      : real_of(alpha) < 0 ? SQRT(squares)
                                           : -SQRT(squares);
    const T gap = alpha - complex_of(beta, 0), zero = complex_of(0, 0),
            tau = is_done ? zero : divided(gap, complex_of(-beta, 0)),
            s = is_done ? zero : divided(complex_of(1, 0), gap);
    finish_reflection(m, conjugate(tau), s, vector_at(&ENTRY(a, 1, 0), a.down, false),
                      from(a, 0, 1), rows, cols - 1, m->y + 1);
    FOR_TEAM(m->team, i, 0, rows)
        ENTRY(a, i, 0) = i > 0 ? s * ENTRY(a, i, 0) : complex_of(beta, 0);
    barrier(m->team);
    return tau;
}

/* C = (I - tau v v^H) C, for the reflector in the first column of V. */
STEP void reflect(const struct member *m, T tau, struct matrix v, struct matrix c, int rows,
                  int cols)
{
    combine_rows(m, vector_at(&ENTRY(v, 1, 0), v.down, true), from(c, 1, 0), rows - 1, cols, m->y);
    finish_reflection(m, tau, complex_of(1, 0), vector_at(&ENTRY(v, 1, 0), v.down, false), c, rows,
                      cols, m->y);
}

/* Replaces `count` reflectors by the first columns of their product. */
STEP void form_q(const struct member *m, const T tau[], int count, struct matrix q, int rows,
                 int cols)
{
    IN_REGISTERS(return form_q_in_registers(m, count, cols))
    FOR_BLOCK(m->team, i, rows, j, cols)
        if (j >= count || i < j)
            ENTRY(q, i, j) = complex_of((REAL)(i == j), 0);
    barrier(m->team);
    for (int k = count - 1; k >= 0; k--) {
        reflect(m, tau[k], from(q, k, k), from(q, k, k + 1), rows - k, cols - k - 1);
        FOR_TEAM(m->team, i, k, rows)
            ENTRY(q, i, k) =
                i > k ? complex_of(0, 0) - tau[k] * ENTRY(q, i, k) : complex_of(1, 0) - tau[k];
        barrier(m->team);
    }
}

/* Each column is scaled by its own factor, in d, which changes only that column of R. */
STEP void factor_by_qr(const struct member *m, int count)
{
    equilibrate_rows(m, turned(m->w), m->n, m->m);
    IN_REGISTERS(return qr_in_registers(m, count))
    for (int k = 0; k < count; k++) {
        const T tau = eliminate_column(m, from(m->w, k, k), m->m - k, m->n - k);
        if (is_leader(m->team))
            m->tau[k] = tau;
    }
    barrier(m->team);
}

STEP void scale_unknowns(const struct member *m, int sides)
{
    FOR_BLOCK(m->team, c, sides, i, m->n)
        ENTRY(m->other, c, i) = times(m->d[i], ENTRY(m->other, c, i));
    barrier(m->team);
}

/* For a tall A: least squares, or the shortest solution of A^H X = B. */
STEP int solve_by_qr(const struct member *m)
{
    const bool is_shortest = m->run->options & OF_TRANSPOSE;
    const int sides = m->run->operand[RESULT].cols, n = m->n,
              zero = first_zero_on_diagonal(m, m->w, n);
    struct members b = matrix_of(m, SIDES);
    b.rows = is_shortest ? n : m->m;
    FOR_BLOCK(m->team, c, sides, i, m->m - b.rows)
        ENTRY(m->other, c, b.rows + i) = complex_of(0, 0);
    const REAL most = load(m, b, GENERAL, turned(m->other));
    if (most > MOST_REAL || zero)
        return zero ? zero : n + NOT_FINITE_MEMBER;
    const REAL shrink = most > MOST_REAL * EPSILON ? EPSILON : 1;
    scale(m, shrink, m->other, sides, m->m);
    if (is_shortest) {
        scale_unknowns(m, sides);
        substitute(m, turned(m->w), n, true, false, true, m->other, sides);
    }
    for (int step = 0; step < n; step++) {
        const int k = is_shortest ? n - 1 - step : step;
        reflect(m, is_shortest ? m->tau[k] : conjugate(m->tau[k]), from(m->w, k, k),
                from(turned(m->other), k, 0), m->m - k, sides);
    }
    if (!is_shortest) {
        substitute(m, m->w, n, false, false, false, m->other, sides);
        scale_unknowns(m, sides);
    }
    scale(m, 1 / shrink, m->other, sides, m->m);
    return deliver_solution(m, true);
}

STEP int by_qr(const struct member *m)
{
    const int options = m->run->options, count = m->m < m->n ? m->m : m->n;
    const struct members f = matrix_of(m, FACTORS), q = matrix_of(m, RESULT),
                         tau = matrix_of(m, LIST);
    if (load(m, matrix_of(m, GIVEN), options & IS_FACTORED ? LOWER : GENERAL, m->w) > MOST_REAL &&
        !(options & TAKES_ANY))
        return count + NOT_FINITE_MEMBER;
    if (!(options & IS_FACTORED))
        factor_by_qr(m, count);
    FOR_TEAM(m->team, k, 0, tau.data ? count : 0) {
        if (options & IS_FACTORED)
            m->tau[k] = get(tau, k, 0);
        else
            put(tau, k, 0, m->tau[k]);
    }
    if (f.data) {
        FOR_ENTRIES(m->team, i, j, f)
            put(f, i, j,
                i <= j                  ? times(1 / m->d[j], ENTRY(m->w, i, j))
                : options & CLEARS_REST ? complex_of(0, 0)
                                        : ENTRY(m->w, i, j));
    }
    barrier(m->team);
    if (q.data && m->run->operand[SIDES].data)
        return solve_by_qr(m);
    if (q.data) {
        form_q(m, m->tau, count, m->w, m->m, q.cols);
        store(m, m->w, q);
    }
    return 0;
}
