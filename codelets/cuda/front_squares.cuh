/* Products and solves on squares of a front, by TILE_THREADS threads. It follows team.h. */

/* Entry (j, row) of what multiplies L's rest from the right: L^H, D L^H or U. */
GENERIC T right_factor(const front_work *w, panel p, int j, int row)
{
    const front_factor upper = factor_of(&w->task.forest, true);
    const T *x = rest_at(p, upper, j) + row, own = conjugate_if(upper.is_conjugated, *x);
    if (w->task.forest.kind != LDL_FACTORS)
        return own;
    T sum = NARROWED(diagonal_entry(p, j)) * own;
    if (begins_pair(p, j))
        sum = sum + conjugate_if(p.hermitian, ENTRY(p, j, j + 1) * x[p.ld]);
    else if (begins_pair(p, j - 1))
        sum = sum + ENTRY(p, j - 1, j) * conjugate_if(p.hermitian, x[-p.ld]);
    return sum;
}

/* Of a square of a strip's side, each thread has 4 x 4 entries, so far apart. */
static constexpr int APART = 16, OWN = FRONT_STRIP / APART, DEPTH = 16;
using Square = T[OWN][OWN];

/* Adds the products of left(i, j) and right(i, j) over j. `room` has 2 DEPTH strips. */
template <typename Left, typename Right>
GENERIC void multiply(int count, Left left, Right right, T *room, int row, int col, Square &sums)
{
    T *const lefts = room, *const rights = room + DEPTH * FRONT_STRIP;
    for (int first = 0; first < count; first += DEPTH) {
        T own[2][DEPTH * FRONT_STRIP / TILE_THREADS];
#pragma unroll
        for (int e = 0; e < DEPTH * FRONT_STRIP; e += TILE_THREADS) {
            const int i = threadIdx.x % FRONT_STRIP, j = first + (e + threadIdx.x) / FRONT_STRIP;
            own[0][e / TILE_THREADS] = j < count ? left(i, j) : T{};
            own[1][e / TILE_THREADS] = j < count ? right(i, j) : T{};
        }
#pragma unroll
        for (int e = 0; e < DEPTH * FRONT_STRIP; e += TILE_THREADS)
            lefts[e + threadIdx.x] = own[0][e / TILE_THREADS],
                      rights[e + threadIdx.x] = own[1][e / TILE_THREADS];
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < min(DEPTH, count - first); j++)
#pragma unroll
            for (int e = 0; e < OWN * OWN; e++)
                sums[e % OWN][e / OWN] = plus_product(
                    sums[e % OWN][e / OWN], lefts[j * FRONT_STRIP + row + e % OWN * APART],
                    rights[j * FRONT_STRIP + col + e / OWN * APART]);
        __syncthreads();
    }
}

GENERIC void update_square(const front_work *w, panel p, panel u, int top, int left, T *room)
{
    const int row = threadIdx.x % APART, col = threadIdx.x / APART;
    Square sums = {};
    multiply(
        p.k, [=](int i, int j) { return top + i < p.r ? ENTRY(p, p.k + top + i, j) : T{}; },
        [=](int i, int j) { return left + i < p.r ? right_factor(w, p, j, left + i) : T{}; }, room,
        row, col, sums);
    const auto at = [&](int e) {
        const int i = top + row + e % OWN * APART, j = left + col + e / OWN * APART;
        return i < p.r && j < p.r && (i >= j || w->task.forest.kind == LU_FACTORS) ? &ENTRY(u, i, j)
                                                                                   : nullptr;
    };
#pragma unroll
    for (int e = 0; e < OWN * OWN; e++)
        if (const T *entry = at(e))
            sums[e % OWN][e / OWN] = *entry - sums[e % OWN][e / OWN];
#pragma unroll
    for (int e = 0; e < OWN * OWN; e++)
        if (T *entry = at(e))
            *entry = sums[e % OWN][e / OWN];
}

/* A square of F's triangle goes to `room` by columns, with reciprocals on its diagonal. */
GENERIC T &in_triangle(T *room, int i, int j)
{
    return room[j * (2 * FRONT_STRIP - 1 - j) / 2 + i];
}

GENERIC void load_triangle(panel p, front_factor factor, int first, T *room)
{
    constexpr int PARTS = TILE_THREADS / FRONT_STRIP;
    const int i = threadIdx.x % FRONT_STRIP, part = threadIdx.x / FRONT_STRIP;
    T own[FRONT_STRIP / PARTS];
#pragma unroll
    for (int j = 0; j < FRONT_STRIP; j += PARTS)
        own[j / PARTS] = j + part <= i && first + i < p.k
                             ? triangle_at(p, factor, first + i, first + j + part)
                             : T{};
#pragma unroll
    for (int j = 0; j < FRONT_STRIP; j += PARTS)
        if (j + part <= i)
            in_triangle(room, i, j + part) = own[j / PARTS];
    if (i % PARTS == part && first + i < p.k)
        in_triangle(room, i, i) = factor.is_unit ? NUMBER(1) : reciprocal(in_triangle(room, i, i));
    __syncthreads();
}

/* A strip X of the rest becomes X F^-T, for the other factor F. Half a warp has the same four rows.
 */
GENERIC void solve_for_strip(const front_work *w, panel p, bool is_upper, int top, T *room)
{
    const front_factor other = factor_of(&w->task.forest, !is_upper);
    const int row = threadIdx.x / APART, col = threadIdx.x % APART, height = p.r - top;
    T *const x = rest_at(p, factor_of(&w->task.forest, is_upper), 0) + top;
    for (int first = 0; first < p.k; first += FRONT_STRIP) {
        const auto at = [&](int a, int b) {
            const int i = row + a * APART, j = first + col + b * APART;
            return i < height && j < p.k ? &x[i + j * p.ld] : nullptr;
        };
        Square sums = {};
        multiply(
            first, [=](int i, int j) { return i < height ? x[i + j * p.ld] : T{}; },
            [=](int i, int j) {
                return first + i < p.k ? triangle_at(p, other, first + i, j) : T{};
            },
            room, row, col, sums);
        load_triangle(p, other, first, room);
#pragma unroll
        for (int b = 0; b < OWN; b++) {
            T given[OWN];
#pragma unroll
            for (int a = 0; a < OWN; a++)
                given[a] = at(a, b) ? *at(a, b) : T{};
            for (int c = 0; c < min(APART, p.k - first - b * APART); c++) {
                const int j = b * APART + c;
#pragma unroll
                for (int a = 0; a < OWN; a++) {
                    const T known = from_lane((given[a] - sums[a][b]) * in_triangle(room, j, j),
                                              threadIdx.x % WARP - col + c);
#pragma unroll
                    for (int later = b; later < OWN; later++)
                        if (later > b || col > c)
                            sums[a][later] = plus_product(
                                sums[a][later], known, in_triangle(room, col + later * APART, j));
                }
            }
#pragma unroll
            for (int a = 0; a < OWN; a++)
                if (T *entry = at(a, b))
                    *entry = (given[a] - sums[a][b]) *
                             in_triangle(room, col + b * APART, col + b * APART);
        }
        __syncthreads();
    }
}
