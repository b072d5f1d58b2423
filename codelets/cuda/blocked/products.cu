/* Products, and solves with a triangle. */
#include "codelets/cuda/blocked/triangle.cuh"

namespace
{

constexpr int TILES_DOWN = 2, TILES_ACROSS = 2, THREADS = TILES_DOWN * TILES_ACROSS * WARP;

/* A tile at an edge reads the last row or column again, and does not store what that gives. */
template <typename T>
__global__ void __launch_bounds__(THREADS, 4)
    product_kernel(const __grid_constant__ Product p, int blocks_down)
{
    follow_last_kernel();
    const int row = (own_block() % blocks_down * TILES_DOWN + own_warp() % TILES_DOWN) * PANEL,
              offset = (own_block() / blocks_down * TILES_ACROSS + own_warp() / TILES_DOWN) * STRIP,
              col = (row & -p.whole) + offset, first = row & -p.half,
              terms = min(p.half, p.a.cols - first);
    if (row >= p.c.rows || col >= p.c.cols)
        return;
    using Own = Tile<T, 1>;
    const Matrix<T> a(p.a), b(p.b), c(p.c);
    const T alpha = narrowed<T>(p.alpha), beta = narrowed<T>(p.beta);
    Own t;
    const T *rows[Own::EACH], *cols[2];
    T *own = c.at + (row + Own::row(0)) * c.down + (col + Own::col(0)) * c.across;
    const auto is_inside = [&](int r, int j) {
        return row + Own::row(r) < p.c.rows && col + Own::col(j) < p.c.cols;
    };
    const auto entry = [&](int r, int j) -> T & {
        return own[8 * r * c.down + (j % 2 + j / 2 * 8) * c.across];
    };
    if (p.beta.re != 0 || p.beta.im != 0)
        FOR_EACH(j, Own::EACH)
            FOR_EACH(r, Own::EACH) {
                const T z = is_inside(r, j) ? entry(r, j) : T();
                t.at[r][j] = converted<Sum<T>>(beta * (c.conjugated ? conjugate(z) : z));
            }
    FOR_EACH(r, Own::EACH)
        rows[r] = a.at + min(row + Own::row(r), p.c.rows - 1) * a.down +
                  (first + Own::term(0)) * a.across;
    FOR_EACH(h, 2)
        cols[h] = b.at + min(col + Own::right_col(h), p.c.cols - 1) * b.across +
                  (first + Own::term(0)) * b.down;
#pragma unroll 1
    for (int rest = terms; rest > 0; rest -= Own::TERMS) {
        FOR_EACH(d, Own::AHEAD) {
            FOR_EACH(r, Own::EACH) {
                t.left[d][r] = Own::term(d) < rest ? *rows[r] : T();
                rows[r] += 4 * a.across;
            }
            FOR_EACH(h, 2) {
                t.right[d][h] = Own::term(d) < rest ? *cols[h] : T();
                cols[h] += 4 * b.down;
            }
        }
        t.change_left([&](int, int, T &z) { z = a.conjugated ? conjugate(z) : z; });
        t.change_right([&](int, int, T &z) { z = alpha * (b.conjugated ? conjugate(z) : z); });
        t.add_terms();
    }
    FOR_EACH(j, Own::EACH)
        FOR_EACH(r, Own::EACH) {
            const T z = converted<T>(t.at[r][j]);
            if (is_inside(r, j))
                entry(r, j) = c.conjugated ? conjugate(z) : z;
        }
}

template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS)
    solve_kernel(const __grid_constant__ Triangle t, members x)
{
    __shared__ Top<T> top;
    follow_last_kernel();
    const int col = own_block() * STRIP;
    solve_strip(top, t, Columns<T>(x).from(0, col), min(STRIP, x.cols - col));
}

template <typename T> __global__ void diagonal_kernel(members a, Notes *notes)
{
    __shared__ int results[WARP];
    follow_last_kernel();
    int rest = 0;
    for (int k = own_thread(); k < a.rows; k += all_threads())
        rest = max(rest, larger_part(Matrix<T>(a)(k, k)) == 0 ? a.rows - k : 0);
    rest = over_block(rest, results, [](int x, int y) { return max(x, y); });
    if (rest > 0 && own_thread() == 0)
        fail(notes, a.rows - rest + 1);
}

} // namespace

void multiply(Chunk &c, enum precision precision, const Product &p)
{
    const int64_t down = divide_up(p.c.rows, TILES_DOWN * PANEL);
    c.launch(IN_PRECISION(precision, product_kernel),
             down * divide_up(min(p.c.cols, p.whole), TILES_ACROSS * STRIP), THREADS, p,
             static_cast<int>(down));
}

void solve_triangle(Chunk &c, members a, enum uplo uplo, enum diag diag, members x)
{
    const bool transposes = a.down != 1;
    c.launch(IN_PRECISION(c.run.precision, solve_kernel), divide_up(x.cols, STRIP),
             threads_for_strip(a.rows),
             Triangle{transposes ? transpose_of(a) : a, uplo == LOWER, diag == UNIT, transposes},
             x);
}

void refuse_singular(Chunk &c, members a)
{
    c.launch(IN_PRECISION(c.run.precision, diagonal_kernel), 1, threads_for_strip(a.rows), a,
             c.notes);
}
