/* Eigenpairs and the SVD of one member; see team.h. Reflectors reduce it to two diagonals, d and e,
 * and the QR iteration does the rest. A sweep of that is a serial chain, so the leader takes it and
 * notes its rotations; the team then applies them to the vectors. */

struct rotation {
    REAL c, s, r;
};

STEP struct rotation rotation_for(REAL f, REAL g)
{
    const REAL squares = f * f + g * g;
    const bool is_tiny = squares < LEAST_REAL / EPSILON;
    const REAL inverse = INVERSE_ROOT(is_tiny ? 1 : squares);
    const struct rotation turn = {is_tiny ? 1 : f * inverse, is_tiny ? 0 : g * inverse,
                                  is_tiny ? f : squares * inverse};
    return turn;
}

/* `turns` has the cosine and the sine for each pair of rows from `first` to `last`. */
STEP void rotate_rows(const struct member *m, const REAL turns[], int first, int last,
                      struct matrix z, int cols)
{
#ifdef __CUDACC__
    FOR_TEAM(m->team, j, 0, cols) {
        T x = ENTRY(z, first, j), y = ENTRY(z, first + 1, j);
        for (int k = first; k < last; k++) {
            const T next = ENTRY(z, k + 1 < last ? k + 2 : last, j);
            const REAL c = turns[2 * k], s = turns[2 * k + 1];
            ENTRY(z, k, j) = times(c, x) + times(s, y);
            x = times(c, y) - times(s, x);
            y = next;
        }
        ENTRY(z, last, j) = x;
    }
#else
    (void)m;
    for (int64_t k = first; k < last; k++) {
        const REAL c = turns[2 * k], s = turns[2 * k + 1];
        T *x = &ENTRY(z, k, 0), *y = &ENTRY(z, k + 1, 0);
#pragma omp simd
        for (int j = 0; j < cols; j++) {
            const T old = x[(OFFSET)j * z.across];
            x[(OFFSET)j * z.across] = c * old + s * y[(OFFSET)j * z.across];
            y[(OFFSET)j * z.across] = c * y[(OFFSET)j * z.across] - s * old;
        }
    }
#endif
}

STEP void note(REAL turns[], int k, struct rotation g)
{
    turns[(OFFSET)2 * k] = g.c;
    turns[(OFFSET)2 * k + 1] = g.s;
}

/* With Wilkinson's shift. */
STEP void sweep_tridiagonal(REAL d[], REAL e[], int first, int last, REAL turns[])
{
    const REAL half = (d[last - 1] - d[last]) / 2, square = e[last - 1] * e[last - 1],
               root = SQRT(half * half + square);
    REAL a = d[first], b = e[first],
         x = a - d[last] + square / (half < 0 ? half - root : half + root), z = b;
    for (int k = first; k < last; k++) {
        const REAL f = d[k + 1], next = k + 1 < last ? e[k + 1] : 0;
        const struct rotation g = rotation_for(x, z);
        const REAL q = (f - a) * g.s + 2 * g.c * b;
        if (k > first)
            e[k - 1] = g.r;
        d[k] = a + g.s * q;
        a = f - g.s * q;
        x = g.c * q - b;
        z = g.s * next;
        b = g.c * next;
        note(turns, k, g);
    }
    d[last] = a;
    e[last - 1] = x;
}

/* Demmel and Kahan's sweep without a shift, which also chases a zero off the diagonal. */
STEP void sweep_unshifted(REAL d[], REAL e[], int first, int last, REAL left[], REAL right[])
{
    struct rotation r = {1, 0, 0}, l = r;
    for (int k = first; k < last; k++) {
        r = rotation_for(d[k] * r.c, e[k]);
        if (k > first)
            e[k - 1] = l.s * r.r;
        l = rotation_for(l.c * r.r, d[k + 1] * r.s);
        d[k] = l.r;
        note(right, k, r);
        note(left, k, l);
    }
    e[last - 1] = d[last] * r.c * l.s;
    d[last] *= r.c * l.c;
}

/* Golub and Kahan's, with the smaller singular value of the last two rows for its shift. */
STEP void sweep_shifted(REAL d[], REAL e[], int first, int last, REAL left[], REAL right[])
{
    const REAL p = ABS(d[last - 1]), q = ABS(d[last]), square = e[last - 1] * e[last - 1],
               shift = 2 * p * q /
                       (SQRT((p + q) * (p + q) + square) + SQRT((p - q) * (p - q) + square));
    REAL a = d[first], b = e[first], f = (ABS(a) - shift) * ((REAL)(a < 0 ? -1 : 1) + shift / a),
         g = b;
    for (int k = first; k < last; k++) {
        const REAL below = d[k + 1], next = k + 1 < last ? e[k + 1] : 0;
        const struct rotation r = rotation_for(f, g),
                              l = rotation_for(r.c * a + r.s * b, r.s * below);
        const REAL beside = r.c * b - r.s * a;
        if (k > first)
            e[k - 1] = r.r;
        d[k] = l.r;
        f = l.c * beside + l.s * r.c * below;
        a = l.c * r.c * below - l.s * beside;
        g = l.s * next;
        b = l.c * next;
        note(right, k, r);
        note(left, k, l);
    }
    d[last] = a;
    e[last - 1] = f;
}

STEP void sweep_bidiagonal(REAL d[], REAL e[], int first, int last, REAL least, REAL left[],
                           REAL right[])
{
    REAL smallest = MOST_REAL, largest = 0;
    for (int k = first; k <= last; k++) {
        const REAL size = ABS(d[k]), beside = k < last ? ABS(e[k]) : 0;
        d[k] = size <= least ? 0 : d[k];
        smallest = size < smallest ? size : smallest;
        largest = size + beside > largest ? size + beside : largest;
    }
    if (smallest <= least || smallest <= EPSILON * largest)
        sweep_unshifted(d, e, first, last, left, right);
    else
        sweep_shifted(d, e, first, last, left, right);
}

struct iteration {
    int first, last;
    int tries; /* since a value last converged */
};

/* Beside its neighbours, so that small values keep their digits; or below `least`. */
STEP bool is_negligible(const struct member *m, int k, REAL least)
{
    return ABS(m->e[k]) <= least || ABS(m->e[k]) <= EPSILON * (ABS(m->d[k]) + ABS(m->d[k + 1]));
}

/* Finds the last block that is not diagonal, and sweeps it. If that takes long, an entry need only
 * be negligible beside the whole matrix. */
STEP void sweep(const struct member *m, bool is_bidiagonal, struct iteration *s)
{
    enum { PATIENCE = 8 };
    const REAL least = s->tries < PATIENCE ? EPSILON * EPSILON : EPSILON;
    int first = 0;
    for (; s->last > 0 && is_negligible(m, s->last - 1, least); s->last--)
        s->tries = 0;
    FOR_TEAM(m->team, k, 0, s->last - 1)
        first = is_negligible(m, k, least) ? k + 1 : first;
    s->first = (int)largest_in_team(m->team, (float)first, NULL);
    s->tries++;
    barrier(m->team);
    if (s->last == 0 || !is_leader(m->team))
        return;
    if (s->first > 0)
        m->e[s->first - 1] = 0;
    if (is_bidiagonal)
        sweep_bidiagonal(m->d, m->e, s->first, s->last, least, m->turns,
                         m->turns + (OFFSET)2 * m->n);
    else
        sweep_tridiagonal(m->d, m->e, s->first, s->last, m->turns);
}

/* The vectors are the rows of U and V, each of which has no columns if it is not wanted. Returns
 * whether it has converged. */
STEP bool iterate(const struct member *m, bool is_bidiagonal, struct matrix u, int u_cols,
                  struct matrix v, int v_cols)
{
    struct iteration s = {0, m->n - 1, 0};
    for (int sweeps = 30 * m->n; sweeps > 0; sweeps--) {
        sweep(m, is_bidiagonal, &s);
        barrier(m->team);
        if (s.last <= 0)
            return true;
        rotate_rows(m, m->turns, s.first, s.last, u, u_cols);
        rotate_rows(m, m->turns + (OFFSET)2 * m->n, s.first, s.last, v, v_cols);
    }
    return false;
}

/* Stores the values in order, and leaves in `order` where each came from. */
STEP void deliver_values(const struct member *m, bool are_singular, REAL factor)
{
    const struct members list = operand_of(m, LIST, sizeof(REAL));
    FOR_TEAM(m->team, i, 0, m->n) {
        const REAL own = are_singular ? -ABS(m->d[i]) : m->d[i];
        int place = 0;
        for (int k = 0; k < m->n; k++) {
            const REAL other = are_singular ? -ABS(m->d[k]) : m->d[k];
            place += other < own || (other == own && k < i);
        }
        m->order[place] = i;
        ((REAL *)list.data)[place * list.down] = (are_singular ? ABS(own) : own) / factor;
    }
    barrier(m->team);
}

/* The view that has A's columns for its rows. A square is transposed for that, so that the
 * rotations find its vectors along the lanes. */
STEP struct matrix columns_as_rows(const struct member *m, struct matrix a, int rows, int cols)
{
    if (rows != cols)
        return turned(a);
    FOR_BLOCK(m->team, i, rows, j, cols) {
        if (i < j) {
            const T z = ENTRY(a, i, j);
            ENTRY(a, i, j) = ENTRY(a, j, i);
            ENTRY(a, j, i) = z;
        }
    }
    barrier(m->team);
    return a;
}

/* The Q of reflectors that begin below the diagonal of A, which may be Q itself. */
STEP void form_lowered_q(const struct member *m, const T tau[], struct matrix a, struct matrix q)
{
    FOR_TEAM(m->team, i, 0, m->n) {
        for (int j = i - 1; j > 0; j--)
            ENTRY(q, i, j) = ENTRY(a, i, j - 1);
        ENTRY(q, i, 0) = complex_of((REAL)(i == 0), 0);
    }
    FOR_TEAM(m->team, j, 1, m->n)
        ENTRY(q, 0, j) = complex_of(0, 0);
    barrier(m->team);
    form_q(m, tau, m->n - 1, from(q, 1, 1), m->n - 1, m->n - 1);
}

/* A = H^H A H, for the reflector in the first column of `v`. */
STEP void reflect_both_sides(const struct member *m, T tau, struct matrix v, struct matrix a, int n)
{
    FOR_TEAM(m->team, i, 0, n)
        m->v[i] = i > 0 ? ENTRY(v, i, 0) : complex_of(1, 0);
    barrier(m->team);
    combine_rows(m, vector_at(m->v, 1, true), a, n, n, m->y);
    REAL along = 0;
    FOR_TEAM(m->team, i, 0, n)
        along += real_of(m->y[i] * m->v[i]);
    along = sum_in_team(m->team, along) * square_of_modulus(tau) / 2;
    FOR_TEAM(m->team, i, 0, n)
        m->y[i] = tau * conjugate(m->y[i]) - times(along, m->v[i]);
    barrier(m->team);
    FOR_BLOCK(m->team, i, n, j, n)
        ENTRY(a, i, j) =
            ENTRY(a, i, j) - (m->v[i] * conjugate(m->y[j]) + m->y[i] * conjugate(m->v[j]));
    barrier(m->team);
}

STEP int find_eigenpairs(const struct member *m)
{
    const struct members z = matrix_of(m, RESULT);
    const struct matrix w = m->w;
    const int n = m->n;
    const REAL most = load(m, matrix_of(m, GIVEN), LOWER, w), factor = unit_factor_for(most);
    if (most > MOST_REAL)
        return n + NOT_FINITE_MEMBER;
    FOR_BLOCK(m->team, i, n, j, n) {
        if (i >= j) {
            const T x =
                times(factor, i > j ? ENTRY(w, i, j) : complex_of(real_of(ENTRY(w, i, i)), 0));
            ENTRY(w, j, i) = conjugate(x);
            ENTRY(w, i, j) = x;
        }
    }
    barrier(m->team);
    for (int k = 0; k < n - 1; k++) {
        const T tau = eliminate_column(m, from(w, k + 1, k), n - k - 1, 1);
        if (is_leader(m->team))
            m->tau[k] = tau;
        reflect_both_sides(m, tau, from(w, k + 1, k), from(w, k + 1, k + 1), n - k - 1);
    }
    FOR_TEAM(m->team, k, 0, n) {
        m->d[k] = real_of(ENTRY(w, k, k));
        m->e[k] = k < n - 1 ? real_of(ENTRY(w, k + 1, k)) : 0;
    }
    barrier(m->team);
    if (z.data) {
        form_lowered_q(m, m->tau, w, w);
        columns_as_rows(m, w, n, n);
    }
    if (!iterate(m, false, w, z.data ? n : 0, w, 0))
        return n + IN_DOUBT;
    deliver_values(m, false, factor);
    if (z.data) {
        FOR_ENTRIES(m->team, i, j, z)
            put(z, i, j, ENTRY(w, m->order[j], i));
    }
    return 0;
}

/* The right reflectors are those of the transpose, so their product is V's conjugate. */
STEP void bidiagonalize(const struct member *m)
{
    for (int k = 0; k < m->n; k++) {
        const T left = eliminate_column(m, from(m->w, k, k), m->m - k, m->n - k),
                right = k < m->n - 1 ? eliminate_column(m, turned(from(m->w, k, k + 1)),
                                                        m->n - k - 1, m->m - k)
                                     : complex_of(0, 0);
        if (is_leader(m->team)) {
            m->tau[k] = left;
            m->v[k] = right;
            m->d[k] = real_of(ENTRY(m->w, k, k));
            m->e[k] = k < m->n - 1 ? real_of(ENTRY(m->w, k, k + 1)) : 0;
        }
    }
    barrier(m->team);
}

/* A wide matrix is decomposed as its transpose. */
STEP int find_singular_triplets(const struct member *m)
{
    const struct members a = matrix_of(m, GIVEN);
    const bool is_wide = a.rows < a.cols, has_vectors = m->run->operand[RESULT].data;
    const struct members u = is_wide ? transpose_of(matrix_of(m, ADJOINT_VECTORS))
                                     : matrix_of(m, RESULT),
                         vt = is_wide ? transpose_of(matrix_of(m, RESULT))
                                      : matrix_of(m, ADJOINT_VECTORS);
    const int n = m->n;
    const REAL most = load(m, is_wide ? transpose_of(a) : a, GENERAL, m->w),
               factor = unit_factor_for(most);
    if (most > MOST_REAL)
        return n + NOT_FINITE_MEMBER;
    scale(m, factor, m->w, m->m, n);
    bidiagonalize(m);
    struct matrix left = m->w;
    if (has_vectors) {
        form_lowered_q(m, m->v, turned(m->w), m->other);
        columns_as_rows(m, m->other, n, n);
        form_q(m, m->tau, n, m->w, m->m, u.cols);
        left = columns_as_rows(m, m->w, m->m, u.cols);
    }
    if (!iterate(m, true, left, has_vectors ? m->m : 0, m->other, has_vectors ? n : 0))
        return n + IN_DOUBT;
    deliver_values(m, true, factor);
    if (has_vectors) {
        FOR_ENTRIES(m->team, i, j, u)
            put(u, i, j, ENTRY(left, j < n ? m->order[j] : j, i));
        FOR_ENTRIES(m->team, i, j, vt)
            put(vt, i, j,
                times((REAL)(m->d[m->order[i]] < 0 ? -1 : 1), ENTRY(m->other, m->order[i], j)));
    }
    return 0;
}
