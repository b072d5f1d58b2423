/* lanes.c's kernel for one precision and one width of vectors; see each_vector_width.h. A matrix
 * lies row by row, with a vector for each entry. */
#define LANES (VECTOR_BYTES / (int)sizeof(REAL))
#define VECTOR PART(_vector)
#define MASK PART(_mask)
#define STEP static inline __attribute__((always_inline)) TARGET

typedef REAL VECTOR __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef __typeof__((VECTOR){0} < 0) MASK;

STEP VECTOR PART(_choose)(MASK takes_first, VECTOR first, VECTOR second)
{
    return (VECTOR)((takes_first & (MASK)first) | (~takes_first & (MASK)second));
}

STEP VECTOR PART(_size)(VECTOR x)
{
    return (VECTOR)((MASK)x & ~(MASK)(-(VECTOR){0}));
}

STEP VECTOR PART(_larger)(VECTOR most, VECTOR x)
{
    return PART(_choose)(PART(_size)(x) > most, PART(_size)(x), most);
}

/* The last member fills the lanes beyond the count. Returns zeros, or NaN for NaN and Inf. */
STEP VECTOR PART(_load)(struct members a, int count, bool only_lower, VECTOR to[], int64_t ld)
{
    VECTOR nothing = {0};
    int64_t offsets[LANES];
    for (int lane = 0; lane < LANES; lane++)
        offsets[lane] = min64(lane, count - 1) * a.next;
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < (only_lower ? i + 1 : a.cols); j++) {
            const REAL *entry = (const REAL *)a.data + i * a.down + j * a.across;
            VECTOR x = {0};
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                x[lane] = entry[offsets[lane]];
            to[i * ld + j] = x;
            nothing += x * 0;
        }
    return nothing;
}

STEP void PART(_store)(const VECTOR from[], int64_t ld, bool only_lower, struct members a, int lane)
{
    const bool turns = a.down < a.across;
    const int64_t step = turns ? a.down : a.across, own_step = (turns ? ld : 1) * LANES;
    for (int line = 0; line < (turns ? a.cols : a.rows); line++) {
        REAL *to = (REAL *)a.data + lane * a.next + line * (turns ? a.across : a.down);
        const REAL *own = (const REAL *)(from + line * (turns ? 1 : ld)) + lane;
        const int end = turns ? a.rows : only_lower ? line + 1 : a.cols;
        for (int k = turns && only_lower ? line : 0; k < end; k++)
            to[k * step] = own[k * own_step];
    }
}

STEP VECTOR PART(_less_products)(VECTOR sum, const VECTOR x[], const VECTOR y[], int64_t step,
                                 int terms)
{
    VECTOR other = {0};
    for (int k = terms % 2; k < terms; k += 2) {
        sum -= x[k] * y[k * step];
        other -= x[k + 1] * y[(k + 1) * step];
    }
    return terms % 2 ? sum + other - x[0] * y[0] : sum + other;
}

/* This and the next return the lanes whose results can be stored. */
STEP MASK PART(_cholesky)(const struct batch_run *run, VECTOR l[])
{
    const int n = run->operand[GIVEN].rows, options = run->options;
    const bool only_lower = !(options & (LOOKS_AT_ALL | COPIES_REST));
    VECTOR nothing = PART(_load)(run->operand[GIVEN], (int)run->count, only_lower, l, n);
    for (int j = 0; j < n; j++) {
        VECTOR *row = l + (int64_t)j * n, root = PART(_less_products)(row[j], row, row, 1, j);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            root[lane] = (REAL) _Generic((REAL)0, float : sqrtf, double : sqrt)(root[lane]);
        const VECTOR inverse = 1 / (row[j] = root);
        nothing += inverse * 0;
        for (VECTOR *below = row + n; below < l + (int64_t)n * n; below += n)
            below[j] = PART(_less_products)(below[j], below, row, 1, j) * inverse;
        for (int k = j + 1; k < n && (options & (CLEARS_REST | COPIES_REST)) == CLEARS_REST; k++)
            row[k] = (VECTOR){0};
    }
    return nothing == 0;
}

/* Scales each row of [A B] as the teams do, and adds their probe. Returns A's norm, or NaN. */
STEP VECTOR PART(_equilibrate)(VECTOR w[], int n, int64_t ld)
{
    const VECTOR infinity = (VECTOR){0} + (REAL)INFINITY;
    VECTOR whole = {0}, norm = {0}, nothing = {0};
    for (int i = 0; i < n; i++) {
        VECTOR *row = w + i * ld, most = {0}, sum = {0};
        for (int j = 0; j < n; j++) {
            most = PART(_larger)(most, row[j]);
            sum += PART(_size)(row[j]);
        }
        const VECTOR power = (VECTOR)((MASK)most & (MASK)infinity), factor = 1 / power;
        for (int j = 0; j < ld - 1; j++)
            row[j] *= factor;
        row[ld - 1] = factor;
        whole = PART(_larger)(whole, power);
        norm = PART(_larger)(norm, sum);
        nothing += factor * 0;
    }
    for (int i = 0; i < n; i++)
        w[i * ld + ld - 1] *= whole * (REAL)probe_entry(i);
    return norm / whole + nothing;
}

/* Brings each lane's pivot row to row k, from that column on. */
STEP void PART(_pivot)(VECTOR w[], int n, int64_t ld, int k)
{
    VECTOR most = PART(_size)(w[k * ld + k]), best = (VECTOR){0} + (REAL)k;
    for (int i = k + 1; i < n; i++) {
        best = PART(_choose)(PART(_size)(w[i * ld + k]) > most, (VECTOR){0} + (REAL)i, best);
        most = PART(_larger)(most, w[i * ld + k]);
    }
    for (int lane = 0; lane < LANES; lane++) {
        REAL *x = (REAL *)(w + k * ld) + lane, *y = (REAL *)(w + (int)best[lane] * ld) + lane;
        for (int64_t j = (int64_t)k * LANES; j < ld * LANES && x != y; j += LANES) {
            const REAL saved = x[j];
            x[j] = y[j];
            y[j] = saved;
        }
    }
}

STEP MASK PART(_solve)(const struct batch_run *run, VECTOR w[])
{
    const int n = run->operand[GIVEN].rows, sides = run->operand[RESULT].cols,
              count = (int)run->count;
    const int64_t ld = n + sides + 1;
    VECTOR nothing = PART(_load)(run->operand[GIVEN], count, false, w, ld), growth = {0},
           probe = {0};
    if (run->operand[SIDES].data)
        nothing += PART(_load)(run->operand[SIDES], count, false, w + n, ld);
    for (int e = 0; e < n * n && !run->operand[SIDES].data; e++)
        w[e / n * ld + n + e % n] = (VECTOR){0} + (REAL)(e / n == e % n);
    const VECTOR norm = PART(_equilibrate)(w, n, ld);
    for (int k = 0; k < n; k++) {
        PART(_pivot)(w, n, ld, k);
        VECTOR *u = w + k * ld;
        for (int j = k; j < n; j++)
            growth = PART(_larger)(growth, u[j]);
        const VECTOR inverse = u[k] = 1 / u[k];
        for (VECTOR *row = u + ld; row < w + n * ld; row += ld) {
            const VECTOR factor = row[k] * inverse;
            for (int64_t j = k + 1; j < ld; j++)
                row[j] -= factor * u[j];
        }
    }
    for (int k = n - 1; k >= 0; k--) {
        VECTOR *u = w + k * ld;
        for (int64_t j = n; j < ld; j++) {
            u[j] = PART(_less_products)(u[j], u + k + 1, u + ld + j, ld, n - 1 - k) * u[k];
            nothing += u[j] * 0;
        }
        probe = PART(_larger)(probe, u[ld - 1]);
    }
    const REAL rounding = _Generic((REAL)0, float : FLT_EPSILON, double : DBL_EPSILON) / 2;
    return (nothing == 0) & (growth <= (REAL)(ALLOWED_GROWTH + n)) &
           (norm * probe * (PROBE_MARGIN * rounding) < 1);
}

static TARGET unsigned KERNEL(const struct batch_run *run, void *workspace)
{
    const bool solves = run->method == BY_LU;
    const int n = run->operand[GIVEN].rows;
    unsigned left = 0;
    for (int first = 0; first < run->count; first += LANES) {
        const struct batch_run some = part_of_run(run, first, min64(LANES, run->count - first));
        const struct members *o = some.operand;
        const MASK is_sound =
            solves ? PART(_solve)(&some, workspace) : PART(_cholesky)(&some, workspace);
        for (int lane = 0; lane < some.count; lane++) {
            left |= (unsigned)!is_sound[lane] << (first + lane);
            if (is_sound[lane]) {
                const VECTOR *x = (VECTOR *)workspace + (solves ? n : 0);
                const bool is_triangle = !solves && !(run->options & (CLEARS_REST | COPIES_REST));
                const int64_t width = solves ? n + o[RESULT].cols + 1 : n;
                PART(_store)(x, width, is_triangle, o[solves ? RESULT : FACTORS], lane);
            }
            if (is_sound[lane] && o[STATUSES].data)
                ((int *)o[STATUSES].data)[lane * o[STATUSES].next] = 0;
        }
    }
    return left;
}

#undef LANES
#undef VECTOR
#undef MASK
#undef STEP
#undef KERNEL
#undef REAL
