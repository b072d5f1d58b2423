/* The longest loops of codelets/batch/ for a real member of order LANES at most, whose team has as
 * many threads. Each keeps a row or a column in its registers, where the team's own loops would
 * pass it through shared memory at every step. They are unrolled, so LANES is a constant. This file
 * is part of the struct that has the methods. */

static constexpr int ROOM = LANES > 0 ? LANES : 1;

STEP T from_member(const struct team &t, T x, int lane)
{
    return __shfl_sync(t.mask, x, lane, LANES);
}

/* A thread has a row, which stays with it: only its place changes. */
STEP int lu_in_registers(const struct member *m)
{
    const struct team t = m->team;
    T row[ROOM];
    int place = t.lane, zero = 0;
#pragma unroll
    for (int j = 0; j < LANES; j++)
        row[j] = t.lane < m->m && j < m->n ? ENTRY(m->w, t.lane, j) : 0;
#pragma unroll
    for (int k = 0; k < LANES; k++) {
        if (k >= m->m || k >= m->n)
            break;
        const REAL size = place >= k ? fmax(ABS(row[k]), REAL()) : -1;
        REAL most = size;
#pragma unroll
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            most = fmax(most, __shfl_xor_sync(t.mask, most, distance));
        int tag = size == most ? place * WARP + t.lane : INT32_MAX;
        const unsigned equals = __ballot_sync(t.mask, size == most) & t.mask;
        if (equals & (equals - 1))
            tag = first_of_equals(t, tag);
        else
            tag = __shfl_sync(t.mask, tag, __ffs(static_cast<int>(equals)) - 1);
        place = place == tag / WARP ? k : place == k ? tag / WARP : place;
        if (t.lane == 0)
            m->order[k] = tag / WARP;
        zero = zero || most > 0 ? zero : k + 1;
        const T pivot = from_member(t, row[k], tag),
                factor = place > k && most > 0 ? quotient_of(row[k], pivot) : 0;
        row[k] = place > k ? factor : row[k];
#pragma unroll
        for (int j = k + 1; j < LANES; j++)
            row[j] -= factor * from_member(t, row[j], tag);
    }
    barrier(t);
#pragma unroll
    for (int j = 0; j < LANES; j++)
        if (t.lane < m->m && j < m->n)
            ENTRY(m->w, place, j) = row[j];
    barrier(t);
    return zero;
}

static __device__ __noinline__ int first_of_equals(struct team t, int tag)
{
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        tag = min(tag, __shfl_xor_sync(t.mask, tag, distance));
    return tag;
}

static __device__ __noinline__ T quotient_of(T a, T b)
{
    return a / b;
}

/* A thread has a row of X, for two of its columns at a time. */
STEP void substitute_in_registers(const struct member *m, struct matrix a, int n, bool is_lower,
                                  bool is_unit, struct matrix xt, int sides)
{
    const struct team t = m->team;
    const int i = min(t.lane, n - 1);
    const T pivot = is_unit ? 1 : ENTRY(a, i, i),
            safety = ABS(pivot) < LEAST_REAL / EPSILON  ? 1 / EPSILON / EPSILON
                     : ABS(pivot) > MOST_REAL * EPSILON ? EPSILON
                                                        : 1,
            inverse = 1 / (pivot * safety);
    for (int c = 0; c < sides; c += 2) {
        const int other = min(c + 1, sides - 1);
        T x[] = {ENTRY(xt, c, i), ENTRY(xt, other, i)};
#pragma unroll 4
        for (int step = 0; step < n; step++) {
            const int k = is_lower ? step : n - 1 - step;
            const T entry = ENTRY(a, i, k);
            for (T &z : x) {
                const T found = from_member(t, is_unit ? z : z * safety * inverse, k);
                z = (is_lower ? i > k : i < k) ? z - entry * found : z;
            }
        }
        barrier(t);
        if (t.lane < n) {
            ENTRY(xt, c, i) = x[0] * safety * inverse;
            ENTRY(xt, other, i) = x[1] * safety * inverse;
        }
    }
    barrier(t);
}

STEP T product_below(const T (&v)[ROOM], const T (&column)[ROOM], int k)
{
    T sums[2] = {};
#pragma unroll
    for (int i = k + 1; i < LANES; i++)
        sums[i % 2] += v[i] * column[i];
    return sums[0] + sums[1];
}

STEP void load_column(const struct member *m, int cols, T (&column)[ROOM])
{
#pragma unroll
    for (int i = 0; i < LANES; i++)
        column[i] = i < m->m && m->team.lane < cols ? ENTRY(m->w, i, m->team.lane) : 0;
}

STEP void store_column(const struct member *m, int cols, const T (&column)[ROOM])
{
#pragma unroll
    for (int i = 0; i < LANES; i++)
        if (i < m->m && m->team.lane < cols)
            ENTRY(m->w, i, m->team.lane) = column[i];
    barrier(m->team);
}

struct reflection {
    T beta, tau, scale;
};

static __device__ __noinline__ struct reflection reflection_for(T alpha, T below)
{
    const T squares = below + alpha * alpha, beta = alpha < 0 ? SQRT(squares) : -SQRT(squares);
    if (below == 0 || squares < LEAST_REAL / EPSILON)
        return {alpha, 0, 0};
    return {beta, (beta - alpha) / beta, 1 / (alpha - beta)};
}

/* A thread has a column, so its products need no other thread. It scales its own reflector last. */
STEP void qr_in_registers(const struct member *m, int count)
{
    const struct team t = m->team;
    T column[ROOM], own_scale = 0;
    load_column(m, m->n, column);
#pragma unroll
    for (int k = 0; k < LANES; k++) {
        if (k >= count)
            break;
        T v[ROOM];
#pragma unroll
        for (int i = k; i < LANES; i++)
            v[i] = from_member(t, column[i], k);
        const T product = product_below(v, column, k);
        const struct reflection h = reflection_for(v[k], from_member(t, product, k));
        const T loss = t.lane > k ? h.tau * (column[k] + h.scale * product) : 0;
        column[k] = t.lane == k ? h.beta : column[k] - loss;
        own_scale = t.lane == k ? h.scale : own_scale;
        if (t.lane == 0)
            m->tau[k] = h.tau;
#pragma unroll
        for (int i = k + 1; i < LANES; i++)
            column[i] -= (loss * h.scale) * v[i];
    }
#pragma unroll
    for (int i = 1; i < LANES; i++)
        column[i] *= i > t.lane ? own_scale : 1;
    store_column(m, m->n, column);
}

/* The reflectors stay in the workspace until Q is whole. */
STEP void form_q_in_registers(const struct member *m, int count, int cols)
{
    T column[ROOM];
#pragma unroll
    for (int i = 0; i < LANES; i++)
        column[i] = i == m->team.lane;
#pragma unroll
    for (int k = LANES - 1; k >= 0; k--) {
        if (k >= count)
            continue;
        T v[ROOM];
#pragma unroll
        for (int i = k + 1; i < LANES; i++)
            v[i] = i < m->m ? ENTRY(m->w, i, k) : 0;
        const T loss = m->tau[k] * (column[k] + product_below(v, column, k));
        column[k] -= loss;
#pragma unroll
        for (int i = k + 1; i < LANES; i++)
            column[i] -= loss * v[i];
    }
    barrier(m->team);
    store_column(m, cols, column);
}
