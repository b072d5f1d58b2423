/* The longest loops of codelets/batch/ for a real member of order LANES at most, whose team has as
 * many threads. Each keeps a row or a column in its registers, where the team's own loops would
 * pass it through shared memory at every step. This file is part of the struct with the methods. */

static constexpr int ROOM = LANES > 0 ? LANES : 1;

STEP T from_member(const struct team &t, T x, int lane)
{
    return __shfl_sync(t.mask, x, lane, LANES);
}

/* A thread has a row of what is still to be eliminated, and keeps it: only the row's place changes.
 * Its entries move one register to the left at each step, and half of the registers do once few
 * columns are left. Returns whether the pivot is zero. */
template <int COLS>
STEP bool lu_step_in_registers(const struct member *m, T (&row)[ROOM], int &place, int k)
{
    const struct team t = m->team;
    int from = place;
    const REAL most = largest_in_team(t, place >= k ? fmax(ABS(row[0]), REAL()) : REAL(-1), &from);
    place = place == from ? k : place == k ? from : place;
#pragma unroll
    for (int j = 0; j < COLS; j++)
        if (place == k)
            m->y[j] = row[j];
    if (t.lane < k) {
        const T saved = ENTRY(m->w, k, t.lane);
        ENTRY(m->w, k, t.lane) = ENTRY(m->w, from, t.lane);
        ENTRY(m->w, from, t.lane) = saved;
    }
    barrier(t);
    const T factor = place > k && most > 0 ? row[0] / m->y[0] : 0;
    if (t.lane == 0)
        m->order[k] = from;
    if (k + t.lane < m->n)
        ENTRY(m->w, k, k + t.lane) = m->y[t.lane];
    if (place > k && place < m->m)
        ENTRY(m->w, place, k) = factor;
#pragma unroll
    for (int j = 1; j < COLS; j++)
        row[j - 1] = row[j] - factor * m->y[j];
    barrier(t);
    return !(most > 0);
}

STEP int lu_in_registers(const struct member *m)
{
    const int steps = min(m->m, m->n);
    T row[ROOM];
    int place = m->team.lane, zero = 0, k = 0;
#pragma unroll
    for (int j = 0; j < LANES; j++)
        row[j] = place < m->m && j < m->n ? ENTRY(m->w, place, j) : 0;
#pragma unroll 1
    for (; k < steps && m->n - k > LANES / 2; k++)
        zero = lu_step_in_registers<ROOM>(m, row, place, k) && !zero ? k + 1 : zero;
#pragma unroll 1
    for (; k < steps; k++)
        zero = lu_step_in_registers<(ROOM + 1) / 2>(m, row, place, k) && !zero ? k + 1 : zero;
    return zero;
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
#pragma unroll 1
    for (int c = 0; c < sides; c += 2) {
        const int other = min(c + 1, sides - 1);
        T x[] = {ENTRY(xt, c, i), ENTRY(xt, other, i)};
#pragma unroll 1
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

/* For the rest a thread has a column, from row k on, so its products need no other thread. Those
 * rows move through its registers as k changes, and half of them do once few rows are left. */
template <int ROWS> STEP T product_below(const T v[], const T (&column)[ROOM], T (&copy)[ROWS])
{
    T sums[2] = {};
#pragma unroll
    for (int i = 1; i < ROWS; i++) {
        copy[i] = v[i];
        sums[i % 2] += copy[i] * column[i];
    }
    return sums[0] + sums[1];
}

template <int ROWS>
STEP void eliminate_in_registers(const struct member *m, T (&column)[ROOM], int k)
{
    const struct team t = m->team;
    T v[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (t.lane == k)
            m->y[i] = column[i];
    barrier(t);
    const T alpha = m->y[0], own = m->y[min(t.lane, ROWS - 1)],
            product = product_below(m->y, column, v), below = from_member(t, product, k),
            squares = below + alpha * alpha;
    const bool is_done = below == 0 || squares < LEAST_REAL / EPSILON;
    const T beta = is_done     ? alpha
                   : alpha < 0 ? SQRT(squares)
                               : -SQRT(squares),
            tau = is_done ? 0 : (beta - alpha) / beta, scale = is_done ? 0 : 1 / (alpha - beta),
            loss = tau * (column[0] + scale * product);
    if (t.lane == 0)
        m->tau[k] = tau;
    if (k + t.lane < m->m)
        ENTRY(m->w, k + t.lane, k) = t.lane > 0 ? scale * own : beta;
    if (t.lane > k && t.lane < m->n)
        ENTRY(m->w, k, t.lane) = column[0] - loss;
#pragma unroll
    for (int i = 1; i < ROWS; i++)
        column[i - 1] = column[i] - (loss * scale) * v[i];
    column[ROWS - 1] = 0;
    barrier(t);
}

STEP void qr_in_registers(const struct member *m, int count)
{
    T column[ROOM];
    int k = 0;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        column[i] = i < m->m && m->team.lane < m->n ? ENTRY(m->w, i, m->team.lane) : 0;
#pragma unroll 1
    for (; k < count && m->m - k > LANES / 2; k++)
        eliminate_in_registers<ROOM>(m, column, k);
#pragma unroll 1
    for (; k < count; k++)
        eliminate_in_registers<(ROOM + 1) / 2>(m, column, k);
}

template <int ROWS> STEP void reflect_in_registers(const struct member *m, T (&column)[ROOM], int k)
{
    const struct team t = m->team;
    T v[ROWS];
    m->y[t.lane] = k + t.lane < m->m ? ENTRY(m->w, k + t.lane, k) : 0;
#pragma unroll
    for (int i = ROWS - 1; i > 0; i--)
        column[i] = column[i - 1];
    column[0] = t.lane == k;
    barrier(t);
    const T loss = m->tau[k] * (column[0] + product_below(m->y, column, v));
    column[0] -= loss;
#pragma unroll
    for (int i = 1; i < ROWS; i++)
        column[i] -= loss * v[i];
    barrier(t);
}

/* The reflectors stay in the workspace until Q is whole. */
STEP void form_q_in_registers(const struct member *m, int count, int cols)
{
    T column[ROOM];
    int k = count - 1;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        column[i] = count + i == m->team.lane && m->team.lane < cols;
#pragma unroll 1
    for (; k >= 0 && m->m - k <= LANES / 2; k--)
        reflect_in_registers<(ROOM + 1) / 2>(m, column, k);
#pragma unroll 1
    for (; k >= 0; k--)
        reflect_in_registers<ROOM>(m, column, k);
#pragma unroll
    for (int i = 0; i < LANES; i++)
        if (i < m->m && m->team.lane < cols)
            ENTRY(m->w, i, m->team.lane) = column[i];
    barrier(m->team);
}
