/* The sparse kernels for entries of type T, whose sums have type SUM. NAME gives each its own name.
 * sparse.c includes this once for each precision. */

/* The flags are constants wherever it is called, so each case gets a loop of its own. */
__attribute__((always_inline)) static inline void
NAME(multiply_rows)(const struct sparse_product *p, bool is_plain, bool has_ghosts, int64_t first,
                    int64_t count, int64_t j, T *restrict value)
{
    const bool sliced = !is_plain && p->a.shape.sliced, conjugated = !is_plain && p->a.conjugated;
    const int32_t *starts = p->a.index, *cols = starts + p->a.shape.cols_at,
                  own = (int32_t)p->a.shape.own;
    const T *values = p->a.values, *x = (const T *)p->x.data + j * p->x.ld,
            *ghosts =
                has_ghosts && p->ghosts.data ? (const T *)p->ghosts.data + j * p->ghosts.ld : x,
            alpha = (T)FROM_NUMBER(p->alpha);
    for (int64_t i = first; i < first + count; i++) {
        const int64_t step = sliced ? SLICE : 1, end = starts[i / step + 1];
        T sum = 0;
        prefetch(values + end, MATRIX_LEAD, 1);
        prefetch(cols + end, MATRIX_LEAD / 2, 1);
        for (int64_t k = starts[i / step] + i % step; k < end && !(sliced && cols[k] < 0);
             k += step)
            sum += (conjugated ? CONJUGATE(values[k]) : values[k]) *
                   (has_ghosts && __builtin_expect(cols[k] >= own, 0) ? ghosts[cols[k] - own]
                                                                      : x[cols[k]]);
        value[i - first] = alpha * sum;
    }
}

/* value = alpha A x, for some rows and column j. */
static void NAME(multiply)(const struct sparse_product *p, int64_t first, int64_t count, int64_t j,
                           T *restrict value)
{
    if (p->a.shape.sliced || p->a.conjugated)
        NAME(multiply_rows)(p, false, true, first, count, j, value);
    else if (p->ghosts.data)
        NAME(multiply_rows)(p, true, true, first, count, j, value);
    else
        NAME(multiply_rows)(p, true, false, first, count, j, value);
}

static void NAME(spmv)(const struct sparse_product *p)
{
    const T beta = (T)FROM_NUMBER(p->beta);
    T value[ROWS_AT_ONCE] = {0};
    for (int64_t first = 0; first < p->y.rows; first += ROWS_AT_ONCE) {
        const int64_t count = min64(ROWS_AT_ONCE, p->y.rows - first);
        for (int64_t j = 0; j < p->y.cols; j++) {
            T *y = (T *)p->y.data + first + j * p->y.ld;
            NAME(multiply)(p, p->first + first, count, j, beta == 0 ? y : value);
            for (int64_t i = 0; i < count && beta != 0; i++)
                y[i] = value[i] + beta * y[i];
        }
    }
}

static void NAME(sptrsv)(const struct sparse_solve *s)
{
    const int32_t *starts = s->factors.index, *cols = starts + s->factors.shape.cols_at;
    const int64_t n = s->x.rows;
    const T *values = s->factors.values, *b = (const T *)s->b.data;
    T *x = (T *)s->x.data;
    for (int64_t i = 0; i < n; i++) {
        T sum = b[i];
        for (int64_t k = starts[i]; cols[k] != i; k++)
            if (cols[k] < n)
                sum -= values[k] * x[cols[k]];
        x[i] = sum;
    }
    for (int64_t i = n - 1; i >= 0; i--) {
        T sum = x[i];
        int64_t k = starts[i + 1] - 1;
        for (; cols[k] != i; k--)
            if (cols[k] < n)
                sum -= values[k] * x[cols[k]];
        x[i] = sum * values[k];
    }
}

static void NAME(combine)(const struct vector_pass *pass, const struct instruction *x,
                          const T *column, int64_t count, T *restrict value)
{
    if (x->opcode == LOAD && x->count == 0)
        memset(value, 0, (size_t)count * sizeof *value);
    for (int k = 0; k < x->count; k++, column += pass->vectors.ld) {
        const T c = (T)FROM_NUMBER(coefficient_of(pass, x, k));
        prefetch(column, VECTOR_LEAD, count * (int64_t)sizeof *column);
        if (x->opcode == LOAD && k == 0) {
#pragma omp simd
            for (int64_t i = 0; i < count; i++)
                value[i] = c * column[i];
        } else {
#pragma omp simd
            for (int64_t i = 0; i < count; i++)
                value[i] += c * column[i];
        }
    }
}

/* Of conj(a) b. Several sums run side by side, because each addition must wait for the last. */
static struct number NAME(dot)(const T *a, const T *b, int64_t count)
{
    enum { WAYS = 8 };
    SUM sums[WAYS] = {0}, sum = 0;
    int64_t i = 0;
    for (; i + WAYS <= count; i += WAYS)
#pragma GCC unroll 8
        for (int w = 0; w < WAYS; w++)
            sums[w] += (SUM)CONJUGATE(a[i + w]) * (SUM)b[i + w];
    for (; i < count; i++)
        sum += (SUM)CONJUGATE(a[i]) * (SUM)b[i];
    for (int w = 0; w < WAYS; w++)
        sum += sums[w];
    return number_of(sum);
}

static void NAME(execute)(const struct vector_pass *pass, const struct instruction *x,
                          int64_t first, int64_t count, T *restrict value,
                          struct compensated_sum sums[])
{
    T *column = (T *)pass->vectors.data + first + x->column * pass->vectors.ld;
    switch (x->opcode) {
    case LOAD:
    case ADD:
        NAME(combine)(pass, x, column, count, value);
        break;
    case MULTIPLY:
#pragma omp simd
        for (int64_t i = 0; i < count; i++)
            value[i] *= column[i];
        break;
    case RANDOMIZE:
        for (int64_t i = 0; i < count; i++)
            value[i] = (T)FROM_NUMBER(random_value(pass->first_row + first + i, x->count));
        break;
    case STORE:
        memcpy(column, value, (size_t)count * sizeof *value);
        break;
    case SAFE_NORM:
        for (int64_t i = 0; i < count; i++)
            add_squares(number_of(value[i]), sums);
        break;
    default:
        for (int k = 0; k < sums_of(x); k++)
            add_compensated(
                &sums[k],
                NAME(dot)(x->opcode == DOT ? column + k * pass->vectors.ld : value, value, count));
    }
}

static void NAME(pass)(const struct vector_pass *pass, struct compensated_sum sums[])
{
    T value[ROWS_AT_ONCE] = {0};
    for (int64_t first = 0; first < pass->vectors.rows; first += ROWS_AT_ONCE) {
        const int64_t count = min64(ROWS_AT_ONCE, pass->vectors.rows - first);
        if (pass->product.a.index)
            NAME(multiply)(&pass->product, first, count, 0, value);
        for (int k = 0, sum = 0; k < pass->program.length; sum += sums_of(&pass->program.code[k++]))
            NAME(execute)(pass, &pass->program.code[k], first, count, value, sums + sum);
    }
}

#undef T
#undef SUM
#undef NAME
#undef CONJUGATE
