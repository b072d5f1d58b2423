/* The eigenvalues of any one member, with its Schur form or its right eigenvectors; see schur.h.
 * The balancing goes straight into Z. */

/* The sums of a column and a row, within a range and off the diagonal. */
STEP void measure_cross(const struct member *m, int k, int first, int end, REAL sums[2])
{
    sums[0] = sums[1] = 0;
    FOR_TEAM(m->team, i, first, end) {
        sums[0] += i == k ? 0 : size_of(ENTRY(m->w, i, k));
        sums[1] += i == k ? 0 : size_of(ENTRY(m->w, k, i));
    }
    sums[0] = sum_in_team(m->team, sums[0]), sums[1] = sum_in_team(m->team, sums[1]);
    barrier(m->team);
}

STEP void exchange_rows(const struct member *m, struct matrix a, int i, int k)
{
    FOR_TEAM(m->team, j, 0, m->n) {
        const T z = ENTRY(a, i, j);
        ENTRY(a, i, j) = ENTRY(a, k, j);
        ENTRY(a, k, j) = z;
    }
    barrier(m->team);
}

/* Moves the eigenvalues that zeros isolate to either end. Returns the rest. */
STEP struct window isolate(const struct member *m)
{
    struct window rest = {0, m->n};
    for (int k = m->n - 1; k >= rest.start; k--) {
        REAL sums[2];
        measure_cross(m, k, rest.start, rest.end, sums);
        if (sums[0] > 0 && sums[1] > 0)
            continue;
        const int place = sums[1] == 0 ? --rest.end : rest.start++;
        for (int side = 0; side < 3; side++)
            exchange_rows(m, side == 0 ? m->w : side == 1 ? turned(m->w) : m->other, k, place);
        k = rest.end;
    }
    return rest;
}

/* Scales the rows and columns that are far from equal, by powers of two. Returns whether any were.
 */
STEP bool balance(const struct member *m, struct window rest)
{
    enum { FAR = 8 };
    bool is_scaled = false;
    for (int k = rest.start, quiet = 0; quiet < rest.end - rest.start;
         k = k + 1 < rest.end ? k + 1 : rest.start) {
        REAL sums[2], most = 0;
        const REAL diagonal = size_of(ENTRY(m->w, k, k));
        measure_cross(m, k, rest.start, rest.end, sums);
        const REAL column = sums[0] + diagonal, row = sums[1] + diagonal;
        quiet++;
        if (!(column > FAR * row || row > FAR * column))
            continue;
        const REAL factor = power_of_two_in(SQRT(row) / SQRT(column));
        FOR_TEAM(m->team, j, 0, m->n) { /* nothing may leave the range, in Z either */
            const REAL so_far = factor * real_of(ENTRY(m->other, k, j));
            most = with_size(most, times(factor, ENTRY(m->w, j, k)));
            most = with_size(most, times(1 / factor, ENTRY(m->w, k, j)));
            most = with_size(most, complex_of(so_far > 0 ? so_far + 1 / so_far : 0, 0));
        }
        if (largest_in_team(m->team, most, NULL) > MOST_REAL * EPSILON)
            continue;
        barrier(m->team);
        FOR_TEAM(m->team, j, 0, m->n) {
            ENTRY(m->other, k, j) = times(factor, ENTRY(m->other, k, j));
            if (j != k) {
                ENTRY(m->w, j, k) = times(factor, ENTRY(m->w, j, k));
                ENTRY(m->w, k, j) = times(1 / factor, ENTRY(m->w, k, j));
            }
        }
        barrier(m->team);
        is_scaled = true, quiet = 0;
    }
    return is_scaled;
}

/* A square of the workspace, for codelets/schur/triangles.h. */
STEP struct block block_in(const struct member *m, struct matrix a)
{
    const struct block b = {(char *)a.at, m->n, m->n, a.down, m->run->precision, true, false, NULL};
    return b;
}

/* They take the room of the vectors y and v. */
STEP struct block eigenvalues_in(const struct member *m)
{
    const struct block b = {
        (char *)m->y, m->n,  1,   m->n, sizeof(REAL) == 4 ? COMPLEX_FLOAT : COMPLEX_DOUBLE,
        false,        false, NULL};
    return b;
}

STEP void read_eigenvalues(const struct member *m)
{
    const struct block t = block_in(m, m->w), values = eigenvalues_in(m);
    FOR_TEAM(m->team, k, 0, m->n) {
        const bool is_second = k > 0 && size_of(ENTRY(m->w, k, k - 1)) > 0,
                   is_first = k + 1 < m->n && size_of(ENTRY(m->w, k + 1, k)) > 0;
        const struct window w = {k - is_second, k + 1 + is_first};
        const struct number z = eigenvalue_of(&t, w);
        entry_put(&values, k, 0, is_second ? conjugate_of(z) : z);
    }
    barrier(m->team);
}

/* They take T's place, in LAPACK's format. Each thread has its own. */
STEP void find_vectors(const struct member *m)
{
    const struct matrix x = from(m->other, m->n, 0);
    struct number room[SCHUR_TEAM];
    const struct schur_team alone = {0, 1, room};
    struct schur_step step = {BACK_SUBSTITUTION,
                              {UPPER, UPPER},
                              false,
                              false,
                              0,
                              0,
                              0,
                              LEAST_REAL / EPSILON,
                              0,
                              block_in(m, m->w),
                              eigenvalues_in(m),
                              block_in(m, x)};
    FOR_BLOCK(m->team, i, m->n, j, m->n)
        ENTRY(x, i, j) = complex_of(0, 0);
    barrier(m->team);
    for (int pass = 0; pass < 3; pass++) {
        if (pass == 2) {
            multiply_squares(m, turned(m->other), x, false, m->w);
            step.x = step.a;
        }
        FOR_TEAM(m->team, k, 0, m->n)
            take_schur_step(&step, k, alone);
        step.operation = NORMALIZATION, step.by_largest = pass == 0;
        barrier(m->team);
    }
}

/* Entry i of eigenvector k, as a complex number. */
STEP struct number vector_entry(const struct member *m, int i, int k)
{
    const struct block values = eigenvalues_in(m);
    const double imaginary = IS_COMPLEX ? 0 : entry_get(&values, k, 0).im;
    if (imaginary == 0)
        return as_number(ENTRY(m->w, i, k));
    const int first = imaginary > 0 ? k : k - 1;
    return number(real_of(ENTRY(m->w, i, first)),
                  (REAL)(imaginary > 0 ? 1 : -1) * real_of(ENTRY(m->w, i, first + 1)));
}

/* Whether A V - V W is small for A as it was given. Its largest entry is `most`. */
STEP bool fit_the_given(const struct member *m, REAL most, REAL factor)
{
    const struct members a = matrix_of(m, GIVEN);
    const struct block values = eigenvalues_in(m);
    const double unit = unit_factor_for(most);
    REAL worst = 0;
    FOR_BLOCK(m->team, i, m->n, k, m->n) {
        struct number z =
            product_of(vector_entry(m, i, k), real_times(unit / factor, entry_get(&values, k, 0)));
        for (int j = 0; j < m->n; j++)
            z = less_product(z, real_times(unit, as_number(get(a, i, j))), vector_entry(m, j, k));
        worst = with_size(worst, complex_of((REAL)larger_part(z), 0));
    }
    return largest_in_team(m->team, worst, NULL) <= (REAL)(16 + m->n) * EPSILON;
}

STEP void put_number(struct members a, int i, int j, struct number z)
{
    REAL *parts = (REAL *)a.data + 2 * (i * a.down + j * a.across);
    parts[0] = (REAL)z.re, parts[1] = (REAL)(a.conjugated ? -z.im : z.im);
}

STEP int find_schur_form(const struct member *m)
{
    const struct members t = matrix_of(m, FACTORS), z = matrix_of(m, ADJOINT_VECTORS),
                         x = operand_of(m, RESULT, 2 * sizeof(REAL)),
                         list = operand_of(m, LIST, 2 * sizeof(REAL));
    const struct block values = eigenvalues_in(m);
    const int n = m->n;
    REAL factor = 1;
    for (bool scales = !t.data, is_done = false; !is_done; scales = false) {
        const REAL most = load(m, matrix_of(m, GIVEN), GENERAL, m->w);
        REAL balanced = 0;
        if (most > MOST_REAL)
            return n + NOT_FINITE_MEMBER;
        FOR_BLOCK(m->team, i, n, j, n)
            ENTRY(m->other, i, j) = complex_of((REAL)(i == j), 0);
        barrier(m->team);
        const struct window rest = isolate(m);
        const bool is_scaled = scales && balance(m, rest);
        FOR_BLOCK(m->team, i, n, j, n)
            balanced = with_size(balanced, ENTRY(m->w, i, j));
        factor = rest.end > rest.start || x.data
                     ? unit_factor_for(largest_in_team(m->team, balanced, NULL))
                     : 1;
        scale(m, factor, m->w, n, n);
        if (!triangularize(m, is_scaled || x.data || z.data ? n : 0))
            return n + IN_DOUBT;
        read_eigenvalues(m);
        if (is_scaled || x.data)
            find_vectors(m);
        is_done = !is_scaled || fit_the_given(m, most, factor);
        barrier(m->team);
    }
    FOR_TEAM(m->team, k, 0, list.data ? n : 0)
        put_number(list, k, 0, real_times(1 / (double)factor, entry_get(&values, k, 0)));
    if (x.data) {
        FOR_ENTRIES(m->team, i, j, x)
            put_number(x, i, j, vector_entry(m, i, j));
    }
    if (t.data) {
        FOR_ENTRIES(m->team, i, j, t)
            put(t, i, j, times(1 / factor, ENTRY(m->w, i, j)));
    }
    if (z.data) {
        FOR_ENTRIES(m->team, i, j, z)
            put(z, i, j, conjugate(ENTRY(m->other, i, j)));
    }
    return 0;
}
