/* What the methods in this folder are made of. They are written once, for a team of threads that
 * has one member in its workspace: a core is a team of one, and on a GPU it is part of a warp or a
 * block.
 *
 * Whoever includes this defines the types T and REAL, their arithmetic, and STEP, which begins a
 * function. It also defines `struct team` with its loops and its sums, and IN_REGISTERS, which
 * takes a statement only where cuda/in_registers.cuh can stand in for a step. */

/* A part of the workspace. Lanes run along its rows, so that is best the unit step. */
struct matrix {
    T *at;
    int down, across;
};

struct vector {
    const T *at;
    int step;
    bool conjugated;
};

/* A member and its workspace. */
struct member {
    struct team team;
    const struct batch_run *run;
    int64_t index;
    int m, n;
    struct matrix w, other;
    T *y, *v, *tau, *partial_sums;
    REAL *d, *e, *turns; /* the last has four vectors' room */
    int *order;
};

#ifdef __CUDACC__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif

#define ENTRY(a, i, j) (a).at[(OFFSET)(i) * (a).down + (OFFSET)(j) * (a).across]

STEP struct matrix from(struct matrix a, int i, int j)
{
    a.at = &ENTRY(a, i, j);
    return a;
}

STEP struct matrix turned(struct matrix a)
{
    const struct matrix t = {a.at, a.across, a.down};
    return t;
}

STEP struct vector vector_at(const T *at, int step, bool conjugated)
{
    const struct vector x = {at, step, conjugated};
    return x;
}

STEP T entry_of(struct vector x, int i)
{
    const T z = x.at[(OFFSET)i * x.step];
    return x.conjugated ? conjugate(z) : z;
}

STEP REAL square_of_modulus(T z)
{
    return real_of(z) * real_of(z) + imaginary_of(z) * imaginary_of(z);
}

/* The larger of a size and an entry's parts, where NaN counts as infinite. */
STEP REAL with_size(REAL most, T z)
{
    const REAL re = ABS(real_of(z)), im = ABS(imaginary_of(z)), size = re > im ? re : im;
    return !(re <= MOST_REAL && im <= MOST_REAL) ? (REAL)INFINITY : size > most ? size : most;
}

/* Smith's way, which squares no part. */
STEP T divided(T a, T b)
{
    const REAL re = real_of(b), im = imaginary_of(b);
    if (im == 0)
        return complex_of(real_of(a) / re, imaginary_of(a) / re);
    const bool is_flat = ABS(re) >= ABS(im);
    const REAL slope = is_flat ? im / re : re / im,
               half = (is_flat ? re : im) / 2 + (is_flat ? im : re) / 2 * slope;
    const T z = times((REAL)0.5, a) * (is_flat ? complex_of(1, -slope) : complex_of(slope, -1));
    return complex_of(real_of(z) / half, imaginary_of(z) / half);
}

/* A power of two that takes a finite size to about 1. Its inverse is a normal number too. */
STEP REAL unit_factor_for(REAL size)
{
    const REAL power = power_of_two_in(size);
    return size == 0 ? 1
                     : 1 / (power < LEAST_REAL       ? LEAST_REAL
                            : power > 1 / LEAST_REAL ? 1 / LEAST_REAL
                                                     : power);
}

/* y = x^T A. On a GPU each thread sums down its own column. */
STEP void combine_rows(const struct member *m, struct vector x, struct matrix a, int rows, int cols,
                       T y[])
{
#ifdef __CUDACC__
    const struct team t = m->team;
    FOR_LANES(t, j, 0, cols) {
        T sum = T();
#pragma unroll 4
        for (int i = t.layer; i < rows; i += t.depth)
            sum = plus_product(sum, entry_of(x, i), ENTRY(a, i, j));
        (t.depth > 1 ? m->partial_sums + t.layer * cols : y)[j] = sum;
    }
    barrier(t);
    if (t.depth == 1)
        return;
    FOR_TEAM(t, j, 0, cols) {
        T sum = T();
        for (int layer = 0; layer < t.depth; layer++)
            sum = sum + m->partial_sums[layer * cols + j];
        y[j] = sum;
    }
    barrier(t);
#else
    (void)m;
    for (int j = 0; j < cols; j++) {
        T sum = 0;
        for (int i = 0; i < rows && a.across != 1; i++)
            sum += entry_of(x, i) * ENTRY(a, i, j);
        y[j] = sum;
    }
    for (int i = 0; i < rows && a.across == 1; i++) {
        const T factor = entry_of(x, i), *row = &ENTRY(a, i, 0);
#pragma omp simd
        for (int j = 0; j < cols; j++)
            y[j] += factor * row[j];
    }
#endif
}

/* A -= x y^T; if `is_upper`, only from the diagonal on. */
STEP void subtract_product(const struct member *m, struct vector x, struct vector y,
                           struct matrix a, int rows, int cols, bool is_upper)
{
#ifdef __CUDACC__
    const struct team t = m->team;
    FOR_LANES(t, j, 0, cols) {
        const T factor = entry_of(y, j);
        const int end = is_upper ? j + 1 : rows;
        int i = t.layer;
        for (; i + 3 * t.depth < end; i += 4 * t.depth) { /* no load waits for a store */
            T z[4];
#pragma unroll
            for (int k = 0; k < 4; k++)
                z[k] = minus_product(ENTRY(a, i + k * t.depth, j), entry_of(x, i + k * t.depth),
                                     factor);
#pragma unroll
            for (int k = 0; k < 4; k++)
                ENTRY(a, i + k * t.depth, j) = z[k];
        }
        for (; i < end; i += t.depth)
            ENTRY(a, i, j) = minus_product(ENTRY(a, i, j), entry_of(x, i), factor);
    }
#else
    (void)m;
    const bool turns = a.across != 1;
    const struct vector across = turns ? x : y;
    for (int i = 0; i < (turns ? cols : rows); i++) {
        const T factor = entry_of(turns ? y : x, i);
        T *line = turns ? &ENTRY(a, 0, i) : &ENTRY(a, i, 0);
        const int first = is_upper ? i : 0, end = turns ? rows : cols;
        if (across.step == 1 && !across.conjugated) {
#pragma omp simd
            for (int j = first; j < end; j++)
                line[j] -= factor * across.at[j];
        } else {
            for (int j = first; j < end; j++)
                line[j] -= factor * entry_of(across, j);
        }
    }
#endif
}

/* C += A B, or without `adds` C = A B, for squares. C and B lie by rows. */
STEP void multiply_squares(const struct member *m, struct matrix a, struct matrix b, bool adds,
                           struct matrix c)
{
    const int n = m->n;
#ifdef __CUDACC__
    enum { ROWS = 4 };
    FOR_LANES(m->team, j, 0, n)
        for (int top = m->team.layer * ROWS; top < n; top += m->team.depth * ROWS) {
            T sums[ROWS] = {};
#pragma unroll 2
            for (int k = 0; k < n; k++)
#pragma unroll
                for (int i = 0; i < ROWS; i++)
                    sums[i] =
                        plus_product(sums[i], ENTRY(a, min(top + i, n - 1), k), ENTRY(b, k, j));
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                if (top + i < n)
                    ENTRY(c, top + i, j) = adds ? ENTRY(c, top + i, j) + sums[i] : sums[i];
        }
    barrier(m->team);
#else
    for (int i = 0; i < n; i++) {
        combine_rows(m, vector_at(&ENTRY(a, i, 0), a.across, false), b, n, n, m->tau);
        for (int j = 0; j < n; j++)
            ENTRY(c, i, j) = adds ? ENTRY(c, i, j) + m->tau[j] : m->tau[j];
    }
#endif
}

/* ---- Between an operand and the workspace. Lanes run along the operand's shorter step. */

STEP struct members operand_of(const struct member *m, enum role role, size_t entry_bytes)
{
    struct members a = m->run->operand[role];
    a.data = a.data ? a.data + m->index * a.next * (int64_t)entry_bytes : a.data;
    return a;
}

STEP struct members matrix_of(const struct member *m, enum role role)
{
    return operand_of(m, role, sizeof(T));
}

STEP struct members transpose_of(struct members a)
{
    const struct members t = {a.data, a.across, a.down, a.next, a.cols, a.rows, a.conjugated};
    return t;
}

STEP T get(struct members a, int i, int j)
{
    const T z = ((const T *)a.data)[i * a.down + j * a.across];
    return a.conjugated ? conjugate(z) : z;
}

STEP void put(struct members a, int i, int j, T z)
{
    ((T *)a.data)[i * a.down + j * a.across] = a.conjugated ? conjugate(z) : z;
}

STEP bool lies_in_columns(struct members a)
{
    return a.cols == 1 || (a.rows > 1 && a.down < a.across);
}

// NOLINTBEGIN(bugprone-macro-parentheses): i and j are being declared
#define FOR_ENTRIES(t, i, j, a)                                                                    \
    for (int by_columns = lies_in_columns(a), line = (t).layer;                                    \
         line < (by_columns ? (a).cols : (a).rows); line += (t).depth)                             \
        for (int place = (t).lane, i = 0, j = 0; i = by_columns ? place : line,                    \
                 j = by_columns ? line : place, place < (by_columns ? (a).rows : (a).cols);        \
             place += (t).lanes)
/* A GPU's thread asks for several entries before it waits for the first. */
#ifdef __CUDACC__
#define LINES_AHEAD 8
#define FOR_LINES_AHEAD(k, i, first, step)                                                         \
    _Pragma("unroll") for (int k = 0, i = first; k < LINES_AHEAD; k++, i += step)
#else
#define LINES_AHEAD 1
#define FOR_LINES_AHEAD(k, i, first, step) for (int k = 0, i = first; k < 1; k++)
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* Entries outside the part become zero. Returns the largest size, as with_size has it. */
STEP REAL load(const struct member *m, struct members a, enum uplo part, struct matrix w)
{
    const bool looks_at_all = m->run->options & LOOKS_AT_ALL;
    const bool turns = lies_in_columns(a);
    const struct team t = m->team;
    REAL most = 0;
    a = turns ? transpose_of(a) : a;
    w = turns ? turned(w) : w;
    part = turns && part != GENERAL ? (enum uplo)(LOWER + UPPER - part) : part;
    for (int first = t.layer; first < a.rows; first += LINES_AHEAD * t.depth)
        for (int j = t.lane; j < a.cols; j += t.lanes) {
            const int start = part == LOWER ? j : 0, end = part == UPPER ? j + 1 : a.rows;
            T z[LINES_AHEAD];
            FOR_LINES_AHEAD(k, i, first, t.depth)
                z[k] = i < a.rows && (looks_at_all || (i >= start && i < end)) ? get(a, i, j)
                                                                               : complex_of(0, 0);
            FOR_LINES_AHEAD(k, i, first, t.depth) {
                const bool is_used = i >= start && i < end;
                const REAL size = with_size(most, z[k]);
                most = is_used || (looks_at_all && size > MOST_REAL) ? size : most;
                if (i < a.rows)
                    ENTRY(w, i, j) = is_used ? z[k] : complex_of(0, 0);
            }
        }
    barrier(m->team);
    return largest_in_team(m->team, most, NULL);
}

/* Returns whether all that it has stored is finite. */
STEP bool store(const struct member *m, struct matrix w, struct members a)
{
    REAL most = 0;
    FOR_ENTRIES(m->team, i, j, a) {
        put(a, i, j, ENTRY(w, i, j));
        most = with_size(most, ENTRY(w, i, j));
    }
    barrier(m->team);
    return largest_in_team(m->team, most, NULL) <= MOST_REAL;
}

STEP void scale(const struct member *m, REAL factor, struct matrix a, int rows, int cols)
{
    FOR_BLOCK(m->team, i, rows, j, cols)
        ENTRY(a, i, j) = times(factor, ENTRY(a, i, j));
    barrier(m->team);
}

/* Scales each row to a largest entry of about 1, and leaves the factors in d. */
STEP void equilibrate_rows(const struct member *m, struct matrix a, int rows, int cols)
{
    FOR_TEAM(m->team, i, 0, rows) {
        REAL most = 0;
        for (int j = 0; j < cols; j++)
            most = with_size(most, ENTRY(a, i, j));
        const REAL factor = m->d[i] = unit_factor_for(most);
        for (int j = 0; j < cols; j++)
            ENTRY(a, i, j) = times(factor, ENTRY(a, i, j));
    }
    barrier(m->team);
}

/* X = A^-1 X for a triangle of order n. The columns of X are the rows of `xt`. */
STEP void substitute(const struct member *m, struct matrix a, int n, bool is_lower, bool is_unit,
                     bool conjugated, struct matrix xt, int sides)
{
    IN_REGISTERS(return substitute_in_registers(m, a, n, is_lower, is_unit, xt, sides))
    for (int step = 0; step < n; step++) {
        const int k = is_lower ? step : n - 1 - step, first = is_lower ? k + 1 : 0;
        if (!is_unit) {
            FOR_TEAM(m->team, c, 0, sides)
                ENTRY(xt, c, k) = divided(ENTRY(xt, c, k),
                                          conjugated ? conjugate(ENTRY(a, k, k)) : ENTRY(a, k, k));
            barrier(m->team);
        }
        subtract_product(m, vector_at(&ENTRY(xt, 0, k), xt.down, false),
                         vector_at(&ENTRY(a, first, k), a.down, conjugated), from(xt, 0, first),
                         sides, n - 1 - step, false);
        barrier(m->team);
    }
}

/* Counted from 1; 0 if there is none. */
STEP int first_zero_on_diagonal(const struct member *m, struct matrix a, int n)
{
    REAL rest = 0;
    FOR_TEAM(m->team, k, 0, n)
        rest = rest == 0 && with_size(0, ENTRY(a, k, k)) == 0 ? (REAL)(n - k) : rest;
    rest = largest_in_team(m->team, rest, NULL);
    return rest > 0 ? n - (int)rest + 1 : 0;
}
