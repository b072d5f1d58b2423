/* The Schur form of one member, by Francis's double steps; see team.h. The workspace has T, and
 * then Z transposed, or no Z if `z_cols` is 0. */

STEP struct number as_number(T z)
{
    return number(real_of(z), imaginary_of(z));
}

STEP REAL size_of(T z)
{
    return ABS(real_of(z)) + ABS(imaginary_of(z));
}

/* With |re| + |im| for the modulus. NaN counts as infinite. */
STEP REAL one_norm_of(const struct member *m, struct matrix a)
{
    REAL most = 0;
    FOR_TEAM(m->team, j, 0, m->n) {
        REAL sum = 0;
        for (int i = 0; i < m->n; i++)
            sum += size_of(ENTRY(a, i, j));
        most = with_size(most, complex_of(sum, 0));
    }
    return largest_in_team(m->team, most, NULL);
}

STEP void reduce_to_hessenberg(const struct member *m, int z_cols)
{
    const struct matrix w = m->w;
    const int n = m->n;
    for (int k = 0; k < n - 2; k++) {
        REAL below = 0;
        FOR_TEAM(m->team, i, k + 2, n)
            below = with_size(below, ENTRY(w, i, k));
        if (largest_in_team(m->team, below, NULL) == 0)
            continue;
        const T tau = eliminate_column(m, from(w, k + 1, k), n - k - 1, n - k);
        for (int side = 0; side < (z_cols ? 2 : 1); side++) {
            const struct matrix c = from(side ? m->other : turned(w), k + 1, 0);
            combine_rows(m, vector_at(&ENTRY(w, k + 2, k), w.down, false), from(c, 1, 0), n - k - 2,
                         n, m->y);
            finish_reflection(m, tau, complex_of(1, 0),
                              vector_at(&ENTRY(w, k + 2, k), w.down, true), c, n - k - 1, n, m->y);
        }
        FOR_TEAM(m->team, i, k + 2, n)
            ENTRY(w, i, k) = complex_of(0, 0);
        barrier(m->team);
    }
}

/* The first two or three rows of A become (I - tau conj(v) v^T) times them, for v = (1, second,
 * third). */
STEP void reflect_rows(const struct member *m, T tau, T second, T third, bool has_third,
                       struct matrix a, int cols)
{
    const T up_second = tau * conjugate(second), up_third = tau * conjugate(third);
    T *const first_row = a.at, *const second_row = a.at + a.down,
             *const third_row = has_third ? second_row + a.down : second_row;
#ifdef __CUDACC__
    FOR_TEAM(m->team, j, 0, cols) {
#else
    (void)m;
#pragma omp simd
    for (int j = 0; j < cols; j++) {
#endif
        const OFFSET at = (OFFSET)j * a.across;
        const T x = first_row[at], y = second_row[at], z = third_row[at],
                sum = x + second * y + third * z;
        third_row[at] = z - up_third * sum;
        second_row[at] = y - up_second * sum;
        first_row[at] = x - tau * sum;
    }
}

/* The similarity whose first column, from row k on, is a multiple of (x, y, z). It reaches the
 * columns from k on, and the rows up to `end`. Returns that multiple. */
STEP T reflect_at(const struct member *m, int k, T x, T y, T z, bool has_third, int end, int z_cols)
{
    const struct matrix w = {m->w.at, m->w.down, 1}, zt = {m->other.at, m->other.down, 1};
    const REAL rest = size_of(y) + size_of(z), size = rest + size_of(x);
    barrier(m->team);
    if (rest == 0)
        return x;
    const REAL unit = size < EPSILON || size * EPSILON > 1 ? unit_factor_for(size) : 1;
    x = times(unit, x), y = times(unit, y), z = times(unit, z);
    const REAL length = SQRT(square_of_modulus(x) + square_of_modulus(y) + square_of_modulus(z)),
               beta = real_of(x) < 0 ? length : -length;
    const T gap = x - complex_of(beta, 0), tau = times(-1 / beta, gap),
            inverse = IS_COMPLEX ? times(1 / square_of_modulus(gap), conjugate(gap))
                                 : complex_of(1 / real_of(gap), 0);
    y = y * inverse, z = z * inverse;
    reflect_rows(m, conjugate(tau), conjugate(y), conjugate(z), has_third, from(w, k, k), m->n - k);
    reflect_rows(m, tau, y, z, has_third, from(zt, k, 0), z_cols);
    barrier(m->team);
    reflect_rows(m, tau, y, z, has_third, from(turned(w), k, 0), k + 4 < end ? k + 4 : end);
    barrier(m->team);
    return complex_of(unit == 1 ? beta : beta / unit, 0);
}

/* The eigenvalues of [a b; c d] are d + far and d + near, unless they are a real matrix's pair. */
struct two_roots {
    bool are_pair;
    T far, near;
};

STEP struct two_roots roots_of(struct matrix block)
{
    const T half_gap = times((REAL)0.5, ENTRY(block, 0, 0) - ENTRY(block, 1, 1)),
            zero = complex_of(0, 0);
    const REAL unit = unit_factor_for(size_of(half_gap) + size_of(ENTRY(block, 0, 1)) +
                                      size_of(ENTRY(block, 1, 0)));
    const T p = times(unit, half_gap),
            coupling = times(unit, ENTRY(block, 0, 1)) * times(unit, ENTRY(block, 1, 0)),
            square = p * p + coupling;
    const struct number z = square_root_of(as_number(square));
    const T root = complex_of((REAL)z.re, (REAL)z.im),
            far = real_of(conjugate(p) * root) < 0 ? p - root : p + root;
    const struct two_roots roots = {!IS_COMPLEX && real_of(square) < 0, times(1 / unit, far),
                                    size_of(far) > 0 ? times(-1 / unit, divided(coupling, far))
                                                     : zero};
    return roots;
}

/* Makes a 2 x 2 block triangular, or for a pair standard: with equal diagonal entries. Rounding may
 * turn a pair into two real values, which takes a second pass. */
STEP void finish_block(const struct member *m, int k, int z_cols)
{
    const struct matrix block = from(m->w, k, k);
    const T zero = complex_of(0, 0);
    for (int pass = 0; pass < 2 && size_of(ENTRY(block, 1, 0)) > 0; pass++) {
        const struct two_roots roots = roots_of(block);
        const T a = ENTRY(block, 0, 0), d = ENTRY(block, 1, 1), mean = times((REAL)0.5, a + d);
        T x = roots.far, y = ENTRY(block, 1, 0);
        if (roots.are_pair) {
            const REAL sum = real_of(ENTRY(block, 0, 1) + y), gap = real_of(a - d),
                       length = (REAL)modulus(number(sum, gap));
            x = complex_of(length + ABS(sum), 0), y = complex_of(sum < 0 ? gap : -gap, 0);
        }
        reflect_at(m, k, x, y, zero, false, k + 2, z_cols);
        if (is_leader(m->team)) {
            ENTRY(block, 0, 0) = roots.are_pair ? mean : d + roots.far;
            ENTRY(block, 1, 1) = roots.are_pair ? mean : d + roots.near;
            ENTRY(block, 1, 0) = roots.are_pair ? ENTRY(block, 1, 0) : zero;
        }
        barrier(m->team);
    }
}

/* Of the unreduced block that ends there. Once it is stalled, a small norm is enough to split it.
 */
STEP int top_of_block(const struct member *m, int end, bool is_stalled)
{
    const struct matrix w = m->w;
    REAL top = 0;
    FOR_TEAM(m->team, k, 1, end) {
        const REAL size = size_of(ENTRY(w, k, k - 1));
        if (size > 4 * EPSILON * (REAL)m->n)
            continue;
        const struct number block[] = {as_number(ENTRY(w, k - 1, k - 1)),
                                       as_number(ENTRY(w, k - 1, k)), as_number(ENTRY(w, k, k - 1)),
                                       as_number(ENTRY(w, k, k))};
        const REAL around = (k > 1 ? size_of(ENTRY(w, k - 1, k - 2)) : 0) +
                            (k + 1 < end ? size_of(ENTRY(w, k + 1, k)) : 0);
        if ((is_stalled && size < 2 * EPSILON) ||
            is_weak_coupling(block, around, sizeof(REAL) == 4))
            top = (REAL)k;
    }
    const int found = (int)largest_in_team(m->team, top, NULL);
    barrier(m->team);
    if (found > 0 && is_leader(m->team))
        ENTRY(w, found, found - 1) = complex_of(0, 0);
    barrier(m->team);
    return found;
}

/* The shifts are the eigenvalues of the last 2 x 2 block. After some sweeps in vain the nearer one
 * is taken twice, and every tenth sweep has arbitrary ones. */
STEP void francis_step(const struct member *m, int top, int end, int in_vain, int z_cols)
{
    const struct matrix w = m->w, last = from(w, end - 2, end - 2), h = from(w, top, top);
    const T zero = complex_of(0, 0);
    T a = ENTRY(last, 0, 0), b = ENTRY(last, 0, 1), c = ENTRY(last, 1, 0), d = ENTRY(last, 1, 1);
    if (in_vain % 10 == 9) {
        const REAL size = size_of(c) + size_of(ENTRY(last, 0, -1));
        a = d = d + complex_of((in_vain % 20 == 9 ? (REAL)0.75 : (REAL)-0.6) * size, size / 3);
        b = complex_of((REAL)-0.4375 * size, 0), c = complex_of(size, 0);
    } else if (in_vain >= 4) {
        const struct two_roots roots = roots_of(last);
        if (!roots.are_pair)
            a = d = d + roots.near, b = c = zero;
    }
    const REAL unit =
        unit_factor_for(size_of(ENTRY(h, 0, 0) - d) + size_of(ENTRY(h, 1, 0)) + size_of(c));
    const T below = times(unit, ENTRY(h, 1, 0)), gap = ENTRY(h, 0, 0) - a;
    reflect_at(m, top,
               gap * times(unit, ENTRY(h, 0, 0) - d) - b * times(unit, c) + ENTRY(h, 0, 1) * below,
               below * (gap + (ENTRY(h, 1, 1) - d)), below * ENTRY(h, 2, 1), true, end, z_cols);
    for (int k = top + 1; k < end - 1; k++) {
        const bool has_third = k + 2 < end;
        const T beta =
            reflect_at(m, k, ENTRY(w, k, k - 1), ENTRY(w, k + 1, k - 1),
                       has_third ? ENTRY(w, k + 2, k - 1) : zero, has_third, end, z_cols);
        FOR_TEAM(m->team, i, 0, has_third ? 3 : 2)
            ENTRY(w, k + i, k - 1) = i == 0 ? beta : zero;
    }
    barrier(m->team);
}

/* For entries of about 1. Returns whether it has converged. */
STEP bool triangularize(const struct member *m, int z_cols)
{
    enum { PATIENCE = 30, MOST_SWEEPS = 300 };
    reduce_to_hessenberg(m, z_cols);
    for (int end = m->n, in_vain = 0; end > 0;) {
        const int top = top_of_block(m, end, in_vain > PATIENCE);
        if (end - top == 2)
            finish_block(m, top, z_cols);
        if (end - top <= 2)
            end = top, in_vain = 0;
        else if (in_vain < MOST_SWEEPS)
            francis_step(m, top, end, in_vain++, z_cols);
        else
            return false;
    }
    return true;
}
