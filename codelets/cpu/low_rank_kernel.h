/* Each inclusion defines the function KERNEL with the attributes TARGET, for entries of type REAL,
 * and rows of VECTORS vectors of VECTOR_BYTES. It packs a few columns of C by rows, and keeps DEPTH
 * rows of U^T C at a time in registers. */
TARGET static void PART(_once)(const struct low_rank_update *x, int64_t height, REAL *packed)
{
    typedef REAL vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
    enum { SUMS = DEPTH * VECTORS };
    const REAL *u = x->u, *t = x->t;
    vector *rows = (vector *)packed + x->row * VECTORS, inner[LOW_RANK * VECTORS];
    for (int64_t top = 0; top < LOW_RANK; top += DEPTH) {
        const REAL *v = u + top * LOW_RANK_HEIGHT;
        vector w[SUMS] = {0};
        for (int64_t i = 0; i < height; i++)
            UNROLLED for (int64_t k = 0; k < SUMS; k++) w[k] +=
                v[i + k / VECTORS * LOW_RANK_HEIGHT] * rows[i * VECTORS + k % VECTORS];
        UNROLLED for (int k = 0; k < SUMS; k++) inner[top * VECTORS + k] = w[k];
    }
    for (int64_t top = 0; top < LOW_RANK; top += DEPTH) {
        const REAL *v = u + top * LOW_RANK_HEIGHT;
        vector w[SUMS] = {0};
        for (int64_t j = 0; j < LOW_RANK; j++)
            UNROLLED for (int64_t k = 0; k < SUMS; k++) w[k] +=
                t[top + k / VECTORS + j * LOW_RANK] * inner[j * VECTORS + k % VECTORS];
        for (int64_t i = 0; i < height; i++) {
            vector row[VECTORS];
            UNROLLED for (int k = 0; k < VECTORS; k++) row[k] = rows[i * VECTORS + k];
            UNROLLED for (int64_t k = 0; k < SUMS; k++) row[k % VECTORS] +=
                v[i + k / VECTORS * LOW_RANK_HEIGHT] * w[k];
            UNROLLED for (int k = 0; k < VECTORS; k++) rows[i * VECTORS + k] = row[k];
        }
    }
}

TARGET static void KERNEL(const struct low_rank_updates *updates)
{
    enum { WIDTH = VECTORS * (VECTOR_BYTES / sizeof(REAL)) };
    const struct block c = updates->c;
    REAL *packed = updates->packed;
    for (int64_t first = 0; first < c.cols; first += WIDTH) {
        const int64_t width = min64(WIDTH, c.cols - first), whole = width == WIDTH ? c.rows : 0;
        REAL *columns = (REAL *)c.data + first * c.ld;
        memset(packed + whole * WIDTH, 0,
               (size_t)(updates->packed_rows - whole) * WIDTH * sizeof(REAL));
        for (int64_t j = 0; j < width; j++)
            UNROLLED for (int64_t i = 0; i < c.rows; i++) packed[i * WIDTH + j] =
                columns[i + j * c.ld];

        for (const struct low_rank_update *x = updates->list; x < updates->list + updates->count;
             x++)
            PART(_once)(x, updates->height, packed);

        for (int64_t j = 0; j < width; j++)
            UNROLLED for (int64_t i = 0; i < c.rows; i++) columns[i + j * c.ld] =
                packed[i * WIDTH + j];
    }
}

#undef KERNEL
#undef REAL
