/* The merges of codelets/secular.h, level by level from order 1 up, with a thread for each row.
 * Where that would leave most of the GPU idle, a row of a large merge has a warp. */
#include "codelets/bisection.h"
#include "codelets/cuda/blocked/copies.cuh"
#include "codelets/cuda/blocked/stages.cuh"
#include "codelets/leaf.h"

namespace
{

constexpr int THREADS = 128, TABLE_COLUMNS = PLAN_COLUMNS + ROOT_COLUMNS + WEIGHT_COLUMNS +
                                             SPECTRUM_COLUMNS + SPECTRUM_COLUMNS;

struct Level {
    members diagonals, tables;
    enum vectors kind;
    double epsilon;
    int order, half;
    bool is_odd; /* the two spectra take turns */

    __device__ struct leaf tree() const
    {
        double *work = own_member<double>(tables);
        const int64_t ld = tables.across;
        struct leaf l = {};
        l.order = order;
        l.whole.kind = kind;
        l.whole.epsilon = epsilon;
        l.whole.coupling = {own_member<double>(diagonals), diagonals.across, 0};
        l.whole.plan = next_table(&work, ld, PLAN_COLUMNS);
        l.whole.roots = next_table(&work, ld, ROOT_COLUMNS);
        l.whole.weights = next_table(&work, ld, WEIGHT_COLUMNS);
        l.whole.halves[0] = {work + is_odd * ld * SPECTRUM_COLUMNS, ld, 0};
        l.whole.spectrum = {work + !is_odd * ld * SPECTRUM_COLUMNS, ld, 0};
        return l;
    }
};

/* Several phases need merges that lie within a block of threads. */
template <int TEAM>
__global__ void __launch_bounds__(THREADS, 5)
    merge_kernel(const __grid_constant__ Level level, int first, int end)
{
    follow_last_kernel();
    const struct leaf tree = level.tree();
    const int row = (own_block() * THREADS + own_thread()) / TEAM;
    if (level.half == 1 && row < level.order)
        open_row(&tree, row, row > 0);
#pragma unroll 1
    for (int phase = first; phase < end; phase++) {
        __syncthreads();
        if (row < level.order)
            merge_leaf_row(&tree, level.half, static_cast<enum merge_phase>(phase),
                           {own_thread() % TEAM, TEAM}, row);
    }
}

/* The diagonal blocks of order `whole` of a level's merge matrix. A block has 32 x 32 entries. */
__global__ void __launch_bounds__(THREADS)
    matrix_kernel(const __grid_constant__ Level level, int whole, bool is_single, members matrix)
{
    follow_last_kernel();
    const struct leaf tree = level.tree();
    const int panels = matrix.rows / PANEL, row = own_block() % panels * PANEL + own_lane(),
              first = (row & -whole) + own_block() / panels * PANEL, start = row & -2 * level.half;
    if (row >= level.order)
        return;
    const struct merge m = merge_at(&tree, row, level.half);
#pragma unroll 2
    for (int col = first + own_warp(); col < min(first + PANEL, level.order); col += all_warps()) {
        const double entry = (col & -2 * level.half) != start ? 0
                             : m.order > level.half ? merge_entry(&m, row - start, col - start)
                                                    : row == col;
        if (is_single)
            Columns<float>{matrix}(row, col) = static_cast<float>(entry);
        else
            Columns<double>{matrix}(row, col) = entry;
    }
}

/* A warp for each value. */
__global__ void __launch_bounds__(THREADS)
    values_kernel(const __grid_constant__ Level last, bool is_single, members list, Notes *notes)
{
    follow_last_kernel();
    const int k = own_block() * all_warps() + own_warp();
    if (k >= list.rows || notes[blockIdx.y].status)
        return;
    const double *d = own_member<double>(last.diagonals);
    double *values = &AT(last.tree().whole.spectrum, 0, VALUE);
    const struct bisection b = {list.rows, d, d + last.diagonals.across, values, is_single};
    if (last.kind != EIGENVECTORS)
        bisect(&b, {own_lane(), WARP}, k);
    if (own_lane() > 0)
        return;
    const double value = ldexp(values[k], exponent_of(notes[blockIdx.y].size));
    if (is_single)
        Matrix<float>(list).put(k, 0, static_cast<float>(value));
    else
        Matrix<double>(list).put(k, 0, value);
}

void merge_values(Chunk &c, const Level &level)
{
    constexpr int ROWS_OF_MULTIPROCESSOR = 64;
    const bool has_warps =
                   2 * level.half >= WARP / 2 &&
                   level.order * c.run.count <= ROWS_OF_MULTIPROCESSOR * c.gpu.multiprocessors,
               is_within_block = 2 * level.half <= THREADS || level.order <= THREADS;
    for (int phase = SORT, end = 0; phase < MERGE_PHASES; phase = end) {
        const bool by_warps = has_warps && phase > DEFLATE;
        end = by_warps || !is_within_block ? phase + 1 : has_warps ? DEFLATE + 1 : MERGE_PHASES;
        c.launch(by_warps ? merge_kernel<WARP> : merge_kernel<1>,
                 divide_up(level.order * (by_warps ? WARP : 1), THREADS), THREADS, level, phase,
                 end);
    }
}

/* The vectors so far become those of this level. */
void merge_vectors(Chunk &c, const Level &level, members &vectors, members matrix, members &spare)
{
    const int n = level.order, half = max(PANEL, level.half), whole = max(PANEL, 2 * level.half);
    c.launch(matrix_kernel, matrix.rows / PANEL * divide_up(min(whole, n), PANEL), THREADS, level,
             whole, is_single(c.run.precision), level.half == 1 ? vectors : matrix);
    if (level.half == 1)
        return;
    multiply(c, real_precision(c.run.precision),
             {vectors, matrix, corner(spare, n, n), {1, 0}, {0, 0}, half, whole});
    const members merged = spare;
    spare = vectors;
    vectors = merged;
}

} // namespace

/* A bidiagonal matrix gets a last row of zeros, as a merge expects. */
RealVectors divide_and_conquer(Chunk &c, members diagonals, int n)
{
    const enum precision real = real_precision(c.run.precision);
    const bool is_singular = c.run.method == SINGULAR_TRIPLETS, single = is_single(real),
               has_vectors = c.run.operand[RESULT].data;
    const int order = n + is_singular, cols = has_vectors ? order : 0;
    const enum vectors kind = is_singular ? RIGHT_VECTORS : EIGENVECTORS;
    Level level = {diagonals, c.take(DOUBLE, order, TABLE_COLUMNS),
                   kind,      single ? FLT_EPSILON : DBL_EPSILON,
                   order,     1,
                   false};
    RealVectors z = {c.take(real, order, cols), c.take(real, order, is_singular ? cols : 0)};
    members matrix = c.take(real, order, cols), spare = c.take(real, order, cols);
    for (;; level.half *= 2, level.is_odd = !level.is_odd) {
        merge_values(c, level);
        if (has_vectors)
            merge_vectors(c, level, z.right, matrix, spare);
        if (has_vectors && is_singular) {
            level.kind = LEFT_VECTORS;
            merge_vectors(c, level, z.left, matrix, spare);
            level.kind = kind;
        }
        if (2 * level.half >= order)
            break;
    }
    c.launch(values_kernel, divide_up(n, THREADS / WARP), THREADS, level, single,
             c.run.operand[LIST], c.notes);
    return {corner(z.right, n, n), corner(z.left, n, n)};
}
