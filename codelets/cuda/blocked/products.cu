/* Products, and solves with a triangle. */
#include "codelets/cuda/blocked/triangle.cuh"

namespace
{

constexpr int TILES_DOWN = 2, TILES_ACROSS = 2, THREADS = TILES_DOWN * TILES_ACROSS * WARP;

/* A tile at an edge reads the last row or column again, and does not store what that gives. */
template <typename T>
__global__ void __launch_bounds__(THREADS)
    product_kernel(const __grid_constant__ Product p, int blocks_down)
{
    follow_last_kernel();
    const int row = (own_block() % blocks_down * TILES_DOWN + own_warp() % TILES_DOWN) * PANEL,
              offset = (own_block() / blocks_down * TILES_ACROSS + own_warp() / TILES_DOWN) * STRIP,
              col = (row & -p.whole) + offset, first = row & -p.half,
              terms = min(p.half, p.a.cols - first);
    if (row >= p.c.rows || col >= p.c.cols)
        return;
    const Matrix<T> a(p.a), b(p.b), c(p.c);
    const T alpha = narrowed<T>(p.alpha), beta = narrowed<T>(p.beta);
    const bool adds = p.beta.re != 0 || p.beta.im != 0;
    Tile<T> t;
    t.add_product(
        terms,
        [&](int i, int k) { return k < terms ? a(min(row + i, p.c.rows - 1), first + k) : T(); },
        [&](int k, int j) { return k < terms ? b(first + k, min(col + j, p.c.cols - 1)) : T(); });
    t.each([&](int i, int j, Sum<T> &sum) {
        sum = p.alpha.im == 0 ? times(static_cast<Real<Sum<T>>>(p.alpha.re), sum)
                              : converted<Sum<T>>(alpha) * sum;
        if (adds && row + i < p.c.rows && col + j < p.c.cols)
            sum =
                plus_product(sum, converted<Sum<T>>(beta), converted<Sum<T>>(c(row + i, col + j)));
    });
    t.each([&](int i, int j, Sum<T> &sum) {
        if (row + i < p.c.rows && col + j < p.c.cols)
            c.put(row + i, col + j, converted<T>(sum));
    });
}

template <typename T>
__global__ void __launch_bounds__(STRIP_THREADS)
    solve_kernel(members a, bool is_lower, bool is_unit, members x)
{
    __shared__ Top<T> top;
    follow_last_kernel();
    const int col = own_block() * STRIP;
    solve_strip(top, Matrix<T>(a), a.rows, is_lower, is_unit, Columns<T>(x).from(0, col),
                min(STRIP, x.cols - col));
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
    c.launch(IN_PRECISION(c.run.precision, solve_kernel), divide_up(x.cols, STRIP),
             threads_for_strip(a.rows), a, uplo == LOWER, diag == UNIT, x);
}

void refuse_singular(Chunk &c, members a)
{
    c.launch(IN_PRECISION(c.run.precision, diagonal_kernel), 1, threads_for_strip(a.rows), a,
             c.notes);
}
