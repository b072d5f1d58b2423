/* The base case of geqrt: Householder QR of a narrow strip. Each block of threads owns a slab of
 * rows, and each warp a few columns. Per column the blocks post its products with all the others,
 * which give the reflector, its application and a column of T at once. */
#include "codelets/cuda/launch.cuh"
#include "codelets/cuda/mailbox.cuh"

namespace
{

constexpr int WARPS = 16, THREADS = WARPS * WARP, EACH = 4, WIDTH = WARPS * EACH;
constexpr int LEAST_ROWS = 128,
              LETTERS = 128; /* a letter per block, and one for the diagonal's row */

static_assert(QR_MAILBOX_BYTES_PER_ENTRY_BYTE ==
                  2 * (WIDTH + 1) * LETTERS * sizeof(Word) / sizeof(unsigned),
              "the caller allocates it");

template <typename T> struct Strip {
    T *a, *t;
    int64_t lda, ldt;
    int rows, width, slab_rows;
    unsigned first;
    Word *mailbox;
    double negligible;
};

template <typename T> constexpr int WORDS = sizeof(T) / sizeof(unsigned);

/* A normal power of two near |x| whose reciprocal is normal too, as its biased exponent. */
__device__ int exponent_of(double x)
{
    return min(max(__double2hiint(x) >> 20 & 0x7FF, 1), 2023);
}

__device__ int exponent_of(float x)
{
    return min(max(__float_as_int(x) >> 23 & 0xFF, 1), 247);
}

template <typename R> __device__ int exponent_of(Complex<R> x)
{
    return max(exponent_of(x.re), exponent_of(x.im));
}

/* 2^(up - down) for two such, or for that of 1; zero if that is subnormal. */
template <typename T> constexpr int UNIT_EXPONENT = sizeof(Real<T>) == sizeof(float) ? 127 : 1023;

template <typename T> __device__ Real<T> power(int up, int down)
{
    const int biased = max(0, UNIT_EXPONENT<T> + up - down);
    if constexpr (sizeof(Real<T>) == sizeof(float))
        return __int_as_float(biased << 23);
    else
        return __hiloint2double(biased << 20, 0);
}

/* Where column `col` of a letter goes. Column WIDTH has the exponent that scales the letter. */
template <typename T> __device__ Word *place(const Strip<T> &s, int k, int col, unsigned letter)
{
    return s.mailbox + ((k % 2 * (WIDTH + 1) + col) * LETTERS + letter) * WORDS<T>;
}

template <typename T>
__device__ void post_entry(const Strip<T> &s, int k, int col, unsigned letter, T x)
{
    unsigned words[WORDS<T>];
    memcpy(words, &x, sizeof x);
#pragma unroll
    for (int w = 0; w < WORDS<T>; w++)
        post(place(s, k, col, letter)[w], s.first + k + 1, words[w]);
}

/* For a warp's columns and then for column k itself. */
template <typename T> struct Letter {
    T entries[EACH + 1];
    int exponent;

    __device__ void rescale(int to)
    {
        const Real<T> ratio = power<T>(exponent, to);
#pragma unroll
        for (int e = 0; e <= EACH; e++)
            entries[e] = times(ratio, e < EACH ? entries[e] : times(ratio, entries[e]));
        exponent = to;
    }
};

template <typename T> __device__ Letter<T> read_letter(const Strip<T> &s, int k, unsigned letter)
{
    constexpr int COUNT = sizeof(Letter<T>::entries) / sizeof(unsigned);
    Word *words[COUNT + 1];
    unsigned data[COUNT + 1];
#pragma unroll
    for (int w = 0; w < COUNT; w++) {
        const int col = static_cast<int>(threadIdx.x) / WARP + w / WORDS<T> * WARPS;
        words[w] = place(s, k, col < s.width ? col : k, letter) + w % WORDS<T>;
    }
    words[COUNT] = place(s, k, WIDTH, letter);
    collect(words, s.first + k + 1, data);
    Letter<T> result;
    memcpy(result.entries, data, sizeof result.entries);
    result.exponent = static_cast<int>(data[COUNT]);
    return result;
}

/* H = I - tau v v^H, where v is 1 and then the column times `scale` and `inverse`. */
template <typename T> struct Reflector {
    T tau, inverse, beta;
    Real<T> scale;
    T products[EACH]; /* v^H a, for a warp's columns */
};

template <typename T> __device__ Reflector<T> agree_on_reflector(const Strip<T> &s, int k)
{
    Letter<T> sum = {{}, 1}, row = {};
    for (unsigned letter = threadIdx.x % WARP; letter <= gridDim.x; letter += WARP) {
        Letter<T> next = read_letter(s, k, letter);
        sum.rescale(max(sum.exponent, next.exponent));
        if (letter == gridDim.x) {
            row = next;
            continue;
        }
        next.rescale(sum.exponent);
#pragma unroll
        for (int e = 0; e <= EACH; e++)
            sum.entries[e] = sum.entries[e] + next.entries[e];
    }
    sum.rescale(max_in_warp(sum.exponent));
#pragma unroll
    for (int e = 0; e <= EACH; e++) {
        sum.entries[e] = sum_in_warp(sum.entries[e]);
        row.entries[e] = from_lane(row.entries[e], gridDim.x % WARP);
    }
    Reflector<T> h = {T(), T(), row.entries[EACH], power<T>(UNIT_EXPONENT<T>, sum.exponent), {}};
    const struct number alpha = widened(times(h.scale, h.beta));
    /* What rounding leaves of equal columns is equal again, without end. Its reflectors would be
     * nearly parallel, and their errors would add up. A lone entry is no such rest, and its square
     * is below 8. */
    const double square = widened(sum.entries[EACH]).re,
                 least = (square < 8 ? power<T>(1, UNIT_EXPONENT<T>) : s.negligible) * h.scale,
                 below = square < least * least ? 0 : square;
    if (below != 0 || alpha.im != 0) {
        const double beta =
            -copysign(sqrt(alpha.re * alpha.re + alpha.im * alpha.im + below), alpha.re);
        h.tau = narrowed<T>(number((beta - alpha.re) / beta, -alpha.im / beta));
        h.inverse = below == 0 ? T() : reciprocal(narrowed<T>(number(alpha.re - beta, alpha.im)));
        h.beta = narrowed<T>(number(beta * power<T>(sum.exponent, UNIT_EXPONENT<T>), 0));
    }
#pragma unroll
    for (int e = 0; e < EACH; e++)
        h.products[e] = row.entries[e] + conjugate(h.inverse) * sum.entries[e];
    return h;
}

/* A block's rows. */
template <typename T> struct Slab {
    T *entries;
    int64_t ld;
    int rows;

    __device__ T &operator()(int row, int col) const
    {
        return entries[row + col * ld];
    }

    /* This lane's first row below the diagonal, which lies in the first block. */
    __device__ int first_below(int k) const
    {
        return static_cast<int>(threadIdx.x) % WARP + (blockIdx.x == 0 ? k + 1 : 0);
    }
};

template <typename T> __device__ void post_products(const Strip<T> &s, const Slab<T> &slab, int k)
{
    const int warp = static_cast<int>(threadIdx.x) / WARP,
              lane = static_cast<int>(threadIdx.x) % WARP;
    int exponent = 1;
    for (int row = slab.first_below(k); row < slab.rows; row += WARP)
        exponent = max(exponent, exponent_of(slab(row, k)));
    exponent = max_in_warp(exponent);
    const Real<T> scale = power<T>(UNIT_EXPONENT<T>, exponent);
    T sums[EACH] = {};
    for (int row = slab.first_below(k); row < slab.rows; row += WARP) {
        const T x = times(scale, slab(row, k));
#pragma unroll
        for (int e = 0, col = warp; e < EACH; e++, col += WARPS)
            if (col < s.width)
                sums[e] = sums[e] + conjugate(x) * (col == k ? x : slab(row, col));
    }
#pragma unroll
    for (int e = 0, col = warp; e < EACH; e++, col += WARPS) {
        sums[e] = sum_in_warp(sums[e]);
        if (col < s.width && lane < (blockIdx.x == 0 ? 2 : 1))
            post_entry(s, k, col, lane ? gridDim.x : blockIdx.x, lane ? slab(k, col) : sums[e]);
    }
    if (warp == 0 && lane < (blockIdx.x == 0 ? 2 : 1))
        post(*place(s, k, WIDTH, lane ? gridDim.x : blockIdx.x), s.first + k + 1,
             lane ? exponent_of(slab(k, k)) : exponent);
}

/* Applies H^H to the columns after k. For those before, T gets -tau V^H v. */
template <typename T>
__device__ void reflect(const Strip<T> &s, const Slab<T> &slab, int k, const Reflector<T> &h)
{
    const int warp = static_cast<int>(threadIdx.x) / WARP;
    T factors[EACH];
#pragma unroll
    for (int e = 0, col = warp; e < EACH; e++, col += WARPS) {
        factors[e] = conjugate(h.tau) * h.products[e];
        if (blockIdx.x > 0 || threadIdx.x % WARP > 0 || col >= s.width)
            continue;
        if (col > k)
            slab(k, col) = slab(k, col) + times(Real<T>(-1), factors[e]);
        else
            s.t[col + k * s.ldt] = col == k ? h.tau : times(Real<T>(-1), conjugate(factors[e]));
    }
    for (int row = slab.first_below(k); row < slab.rows && warp + (EACH - 1) * WARPS > k;
         row += WARP) {
        const T v = times(h.scale, slab(row, k)) * h.inverse;
#pragma unroll
        for (int e = 0, col = warp; e < EACH; e++, col += WARPS)
            if (col > k && col < s.width)
                slab(row, col) = minus_product(slab(row, col), v, factors[e]);
    }
}

/* Once no other warp reads column k, its own turns it into beta and v. */
template <typename T>
__device__ void store_reflector(const Slab<T> &slab, int k, const Reflector<T> &h)
{
    if (static_cast<int>(threadIdx.x) / WARP != k % WARPS)
        return;
    for (int row = slab.first_below(k); row < slab.rows; row += WARP)
        slab(row, k) = times(h.scale, slab(row, k)) * h.inverse;
    if (blockIdx.x == 0 && threadIdx.x % WARP == 0)
        slab(k, k) = h.beta;
    __syncwarp();
}

/* T(:k, k) = T(:k, :k) T(:k, k), with the rows at once. The inputs lie transposed below the
 * diagonal of `square`. */
template <typename T> __device__ void complete_t(const Strip<T> &s, T *square)
{
    constexpr int TEAM = THREADS / WIDTH;
    const int n = s.width, i = static_cast<int>(threadIdx.x) / TEAM,
              member = static_cast<int>(threadIdx.x) % TEAM;
    for (int k = i + member; k < n; k += TEAM)
        square[k + i * n] = s.t[i + k * s.ldt];
    __syncthreads();
    for (int k = 1; k < n; k++) {
        T sum = T();
        for (int j = i + member; j < k; j += TEAM)
            sum = sum + square[i + j * n] * square[k + j * n];
        sum = sum_in_warp<TEAM>(sum);
        if (member == 0 && i < k)
            s.t[i + k * s.ldt] = square[i + k * n] = sum;
        __syncwarp();
    }
}

template <typename T> __device__ void copy_slab(const Slab<T> &from, const Slab<T> &to, int width)
{
    for (int col = static_cast<int>(threadIdx.x) / WARP; col < width; col += WARPS)
        for (int row = static_cast<int>(threadIdx.x) % WARP; row < from.rows; row += WARP)
            to(row, col) = from(row, col);
}

/* CACHED says that the slab fits shared memory. */
template <typename T, bool CACHED>
__global__ void __launch_bounds__(THREADS) strip_kernel(Strip<T> s)
{
    extern __shared__ double cache[];
    const int start = static_cast<int>(blockIdx.x) * s.slab_rows;
    const Slab<T> home = {s.a + start, s.lda, min(s.slab_rows, s.rows - start)};
    const Slab<T> slab =
        CACHED ? Slab<T>{reinterpret_cast<T *>(cache), s.slab_rows, home.rows} : home;
    if (CACHED)
        copy_slab(home, slab, s.width);
    __syncthreads();
    for (int k = 0; k < s.width; k++) {
        post_products(s, slab, k);
        const Reflector<T> h = agree_on_reflector(s, k);
        reflect(s, slab, k, h);
        __syncthreads();
        store_reflector(slab, k, h);
    }
    if (CACHED)
        copy_slab(slab, home, s.width);
    __syncthreads();
    if (blockIdx.x == 0)
        complete_t(s, reinterpret_cast<T *>(cache));
}

int64_t slab_rows_for(int64_t rows, int64_t blocks)
{
    return max64(LEAST_ROWS, round_up(divide_up(rows, blocks), WARP));
}

bool fits(const struct qr_panel *p, int64_t slab_rows, int64_t width)
{
    return slab_rows * width * entry_size(p->a.precision) <= p->shared_bytes;
}

int most_blocks(const struct qr_panel *p)
{
    return static_cast<int>(min64(p->multiprocessors, LETTERS - 1));
}

template <typename T>
int launch_in(int blocks, void *stream, const struct qr_panel *p, int64_t first, int64_t width)
{
    const int64_t rows = p->a.rows - first, slab_rows = slab_rows_for(rows, blocks);
    const Strip<T> strip = {&Strided<T>(p->a)(first, first),
                            &Strided<T>(p->t)(first, first),
                            p->a.ld,
                            p->t.ld,
                            static_cast<int>(rows),
                            static_cast<int>(width),
                            static_cast<int>(slab_rows),
                            static_cast<unsigned>(first),
                            static_cast<Word *>(p->mailbox),
                            p->negligible};
    const bool cached = fits(p, slab_rows, width);
    const auto kernel = cached ? strip_kernel<T, true> : strip_kernel<T, false>;
    int error =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, p->shared_bytes);
    if (!error)
        error = launch_together(kernel, blocks_for(rows, slab_rows), THREADS,
                                (cached ? slab_rows : width) * width * sizeof(T), stream, strip);
    return error == cudaErrorCooperativeLaunchTooLarge && blocks > 1
               ? launch_in<T>(blocks / 2, stream, p, first, width)
               : error;
}

} // namespace

int64_t qr_strip_width(const struct qr_panel *p)
{
    int64_t width = WIDTH;
    while (width > WARPS && !fits(p, slab_rows_for(p->a.rows, most_blocks(p)), width))
        width /= 2;
    return width;
}

/* Fewer blocks have fewer letters to read. */
int launch_qr_strip(void *stream, const struct qr_panel *p, int64_t first, int64_t width)
{
    const int few = static_cast<int>(min64(most_blocks(p), 2 * WARP - 1));
    const int blocks = fits(p, slab_rows_for(p->a.rows - first, few), width) ? few : most_blocks(p);
    return in_precision(p->a.precision, [&](auto zero) {
        return launch_in<decltype(zero)>(blocks, stream, p, first, width);
    });
}
