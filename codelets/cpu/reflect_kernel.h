/* Each inclusion defines the function KERNEL with the attributes TARGET, for entries of type REAL.
 * A column is a few vectors of VECTOR_BYTES. */
#define LANES ((int64_t)(VECTOR_BYTES / sizeof(REAL)))
// NOLINTNEXTLINE(bugprone-macro-parentheses): k is declared
#define FOR_VECTORS(k, first) UNROLLED for (int64_t k = (first); k < BAND / LANES; k++)

typedef REAL PART(_vector) __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
#define VECTOR PART(_vector)

TARGET INLINED REAL PART(_total)(VECTOR x)
{
    typedef REAL piece __attribute__((vector_size(16)));
    union {
        VECTOR whole;
        piece pieces[VECTOR_BYTES / 16];
    } u = {x};
    UNROLLED for (int k = 1; k < VECTOR_BYTES / 16; k++) u.pieces[0] += u.pieces[k];
    REAL sum = u.pieces[0][0];
    UNROLLED for (size_t k = 1; k < 16 / sizeof(REAL); k++) sum += u.pieces[0][k];
    return sum;
}

TARGET INLINED void PART(_from_left)(const VECTOR *restrict v, REAL tau, VECTOR *restrict column)
{
    VECTOR sums[2] = {0};
    FOR_VECTORS(k, 0)
        sums[k % 2] += v[k] * column[k];
    const REAL factor = tau * PART(_total)(sums[0] + sums[1]);
    FOR_VECTORS(k, 0)
        column[k] -= factor * v[k];
}

TARGET INLINED void PART(_from_right)(const REAL *restrict v, REAL tau, REAL *restrict a,
                                      int64_t cols, int64_t ld)
{
    VECTOR w[BAND / LANES] = {0};
    for (int64_t j = 0; j < cols; j++)
        FOR_VECTORS(k, 0)
            w[k] += tau * v[j] * ((VECTOR *)(a + j * ld))[k];
    for (int64_t j = 0; j < cols; j++)
        FOR_VECTORS(k, 0)
            ((VECTOR *)(a + j * ld))[k] -= v[j] * w[k];
}

/* A vector that reaches above the diagonal has zeros as its weights there. */
TARGET INLINED void PART(_from_both_sides)(const REAL *restrict v, REAL tau, REAL *restrict a,
                                           int64_t ld)
{
    const VECTOR *vs = (const VECTOR *)v;
    VECTOR ws[BAND / LANES] = {0}, of_rows[BAND / LANES], shift = {0};
    REAL weights[2 * LANES] = {0};
    for (int64_t i = LANES; i < 2 * LANES; i++)
        weights[i] = 1;
    FOR_VECTORS(top, 0) {
        for (int64_t lane = 0, j = top * LANES; lane < LANES; lane++, j++) {
            const VECTOR *column = (VECTOR *)(a + j * ld);
            VECTOR sum = vs[top] * column[top] * *(VECTOR *)(weights + LANES - 1 - lane);
            ws[top] += v[j] * column[top] * *(VECTOR *)(weights + LANES - lane);
            FOR_VECTORS(k, top + 1) {
                sum += vs[k] * column[k];
                ws[k] += v[j] * column[k];
            }
            ((REAL *)of_rows)[j] = PART(_total)(sum);
        }
    }
    FOR_VECTORS(k, 0) {
        ws[k] = tau * (ws[k] + of_rows[k]);
        shift += ws[k] * vs[k];
    }
    FOR_VECTORS(k, 0)
        ws[k] -= tau * PART(_total)(shift) / 2 * vs[k];
    FOR_VECTORS(top, 0) {
        for (int64_t lane = 0, j = top * LANES; lane < LANES; lane++, j++) {
            VECTOR *column = (VECTOR *)(a + j * ld);
            const REAL w = ws[top][lane];
            column[top] -= (vs[top] * w + ws[top] * v[j]) * *(VECTOR *)(weights + LANES - lane);
            FOR_VECTORS(k, top + 1)
                column[k] = column[k] - vs[k] * w - ws[k] * v[j];
        }
    }
}

TARGET static void KERNEL(enum reflection how, const void *v, const void *tau, struct block a)
{
    REAL *entries = (REAL *)a.data;
    for (int64_t j = 0; j < a.cols && how == FROM_LEFT; j++)
        PART(_from_left)(v, *(const REAL *)tau, (VECTOR *)(entries + j * a.ld));
    if (how == FROM_RIGHT)
        PART(_from_right)(v, *(const REAL *)tau, entries, a.cols, a.ld);
    if (how == FROM_BOTH_SIDES)
        PART(_from_both_sides)(v, *(const REAL *)tau, entries, a.ld);
}

#undef VECTOR
#undef FOR_VECTORS
#undef LANES
#undef KERNEL
#undef REAL
