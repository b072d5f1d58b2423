/* The methods of codelets/batch/ in blocks of 32 columns, for members too large for one team. The
 * host walks through a method's steps, and launches each on a whole chunk of members: a grid's
 * second dimension counts them. They lie in workspace, in columns that are padded with zeros. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_CHUNK_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_CHUNK_CUH

#include "codelets/cuda/launch.cuh"

#include <cfloat>

constexpr int PANEL = 32, STRIP = 16;

/* What is known of a member. All is zero at first. */
struct Notes {
    int status; /* the first stands */
    int size;   /* of its largest entry; see size_for */
    unsigned long long norm;
};

/* Without memory it launches nothing, and only counts the workspace that a member needs. */
struct Chunk {
    struct batch_run run;
    void *stream;
    struct blocked_gpu gpu;
    char *memory;
    int64_t bytes; /* for each member */
    Notes *notes;
    int error;

    /* Its rows are rounded up to whole panels. */
    members take(enum precision precision, int rows, int cols)
    {
        const int64_t ld = round_up(rows, PANEL);
        const members a = {memory + bytes * run.count, 1,    ld,   ld * cols,
                           static_cast<int>(ld),       cols, false};
        bytes += a.next * entry_size(precision);
        return a;
    }

    members take(int rows, int cols)
    {
        return take(run.precision, rows, cols);
    }

    members part(members a, int row, int col, int rows, int cols, enum precision precision) const
    {
        a.data += (row * a.down + col * a.across) * entry_size(precision);
        a.rows = rows;
        a.cols = cols;
        return a;
    }

    members part(members a, int row, int col, int rows, int cols) const
    {
        return part(a, row, col, rows, cols, run.precision);
    }

    members from(members a, int row, int col) const
    {
        return part(a, row, col, a.rows - row, a.cols - col);
    }

    template <typename... Parameters, typename... Arguments>
    void launch(void (*kernel)(Parameters...), int64_t blocks, int64_t threads,
                Arguments... arguments)
    {
        if (memory && !error && blocks > 0)
            error = launch_early(
                kernel, dim3(static_cast<unsigned>(blocks), static_cast<unsigned>(run.count)),
                static_cast<unsigned>(threads), gpu.early, stream, arguments...);
    }
};

/* The instance of a kernel's template for a precision. Their parameters are the same. */
#define IN_PRECISION(precision, kernel)                                                            \
    ((precision) == FLOAT           ? kernel<float>                                                \
     : (precision) == DOUBLE        ? kernel<double>                                               \
     : (precision) == COMPLEX_FLOAT ? kernel<Complex<float>>                                       \
                                    : kernel<Complex<double>>)

inline int padded(int length)
{
    return static_cast<int>(round_up(length, PANEL));
}

inline members corner(members a, int rows, int cols)
{
    a.rows = rows;
    a.cols = cols;
    return a;
}

inline members transpose_of(members a)
{
    return {a.data, a.across, a.down, a.next, a.cols, a.rows, a.conjugated};
}

inline members adjoint_of(members a)
{
    a.conjugated = !a.conjugated;
    return transpose_of(a);
}

/* ---- The methods */

void blocked_cholesky(Chunk &c);
void blocked_lu(Chunk &c);
void blocked_checked_solve(Chunk &c);
void blocked_substitution(Chunk &c);
void blocked_qr(Chunk &c);
void blocked_eigenpairs(Chunk &c);
void blocked_singular_triplets(Chunk &c);

/* C = alpha A B + beta C. If A is block diagonal, `half` is the order of its blocks and `whole`
 * that of the blocks of B and C, each a power of two from 32 on. */
struct Product {
    members a, b, c;
    struct number alpha, beta;
    int half = 1 << 30, whole = 1 << 30;
};

void multiply(Chunk &c, enum precision precision, const Product &p);

/* X = A^-1 X, for a triangle in the workspace and an X with whole panels of rows. */
void solve_triangle(Chunk &c, members a, enum uplo uplo, enum diag diag, members x);

/* A zero on the diagonal gives its place for the status. */
void refuse_singular(Chunk &c, members a);

/* ---- On the device */

#define FOR_EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

template <typename T>
constexpr Real<T> ROUNDING = sizeof(Real<T>) == 4 ? FLT_EPSILON / 2 : DBL_EPSILON / 2;

__device__ inline int own_thread()
{
    return static_cast<int>(threadIdx.x);
}

__device__ inline int own_block()
{
    return static_cast<int>(blockIdx.x);
}

__device__ inline int all_threads()
{
    return static_cast<int>(blockDim.x);
}

__device__ inline int own_lane()
{
    return own_thread() % WARP;
}

__device__ inline int own_warp()
{
    return own_thread() / WARP;
}

__device__ inline int all_warps()
{
    return all_threads() / WARP;
}

template <typename T> __device__ T *own_member(const members &a)
{
    return reinterpret_cast<T *>(a.data) + blockIdx.y * a.next;
}

__device__ inline void fail(Notes *notes, int status)
{
    atomicCAS(&notes[blockIdx.y].status, 0, status);
}

/* A block's member of an operand in any layout. */
template <typename T> struct Matrix {
    T *at;
    int64_t down, across;
    bool conjugated;

    __device__ explicit Matrix(const members &a)
        : at(own_member<T>(a)), down(a.down), across(a.across), conjugated(a.conjugated)
    {
    }

    __device__ T operator()(int i, int j) const
    {
        const T z = at[i * down + j * across];
        return conjugated ? conjugate(z) : z;
    }

    __device__ void put(int i, int j, T z) const
    {
        at[i * down + j * across] = conjugated ? conjugate(z) : z;
    }
};

/* The same in the workspace. */
template <typename T> struct Columns {
    T *at;
    int ld;

    __device__ explicit Columns(const members &a)
        : at(own_member<T>(a)), ld(static_cast<int>(a.across))
    {
    }

    __device__ T &operator()(int i, int j) const
    {
        return *static_cast<T *>(__builtin_assume_aligned(at + (i + j * ld), sizeof(T)));
    }

    __device__ Columns from(int i, int j) const
    {
        Columns rest = *this;
        rest.at += i + j * ld;
        return rest;
    }
};

/* What one instruction loads. */
template <typename T> struct alignas(16) Piece {
    static constexpr int LENGTH = 16 / sizeof(T);
    T at[LENGTH];
};

template <typename T> __device__ Piece<T> piece_at(const T *first)
{
    return *reinterpret_cast<const Piece<T> *>(first);
}

template <typename T> __device__ Piece<T> &piece_at(T *first)
{
    return *reinterpret_cast<Piece<T> *>(first);
}

template <typename T> __device__ Real<T> imaginary_part(T z)
{
    if constexpr (IS_COMPLEX<T>)
        return z.im;
    else
        return 0;
}

template <typename T> __device__ T negated(T z)
{
    if constexpr (IS_COMPLEX<T>)
        return {-z.re, -z.im};
    else
        return -z;
}

template <typename T> __device__ Real<T> squared_modulus(T z)
{
    return real_part(conjugate(z) * z);
}

template <typename T> __device__ bool is_finite_entry(T z)
{
    return isfinite(real_part(z)) && isfinite(imaginary_part(z));
}

/* NaN counts as infinite. */
template <typename T> __device__ Real<T> larger_part(T z)
{
    return is_finite_entry(z) ? fmax(fabs(real_part(z)), fabs(imaginary_part(z))) : INFINITY;
}

/* All threads get the same bits. `results` has a place for each warp, and must not be in use since
 * the last barrier. */
template <typename X, typename Join> __device__ X over_block(X x, X results[], Join join)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = join(x, from_opposite(x, distance));
    if (own_lane() == 0)
        results[own_warp()] = x;
    __syncthreads();
    x = own_lane() < all_warps() ? results[own_lane()] : X();
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = join(x, from_opposite(x, distance));
    return x;
}

#endif
