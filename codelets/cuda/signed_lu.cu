/* The base case of the LU factorization in Householder reconstruction: each thread keeps a few
 * entries of a row. */
#include "codelets/cuda/launch.cuh"

namespace
{

constexpr int ORDER = SIGNED_LU_ORDER, COLUMNS_AT_ONCE = 8;

template <typename T>
__global__ void __launch_bounds__(ORDER *COLUMNS_AT_ONCE)
    signed_lu_kernel(Strided<T> a, Strided<T> signs, int n)
{
    constexpr int EACH = ORDER / COLUMNS_AT_ONCE;
    __shared__ T rows[2][ORDER], columns[2][ORDER]; /* the pivot's, in even and odd steps */
    const int i = static_cast<int>(threadIdx.x), first = static_cast<int>(threadIdx.y);
    T x[EACH], own_sign = T();
#pragma unroll
    for (int e = 0, j = first; e < EACH; e++, j += COLUMNS_AT_ONCE)
        x[e] = i < n && j < n ? a(i, j) : T();
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
        T *row = rows[k % 2], *column = columns[k % 2];
        if (first == k % COLUMNS_AT_ONCE)
            column[i] = x[k / COLUMNS_AT_ONCE];
#pragma unroll
        for (int e = k / COLUMNS_AT_ONCE; e < EACH; e++)
            if (i == k)
                row[first + e * COLUMNS_AT_ONCE] = x[e];
        __syncthreads();
        const T sign = as_entry<T>(real_part(column[k]) < 0 ? 1 : -1), pivot = column[k] - sign;
        const T multiplier = column[i] * reciprocal(pivot);
#pragma unroll
        for (int e = k / COLUMNS_AT_ONCE; e < EACH; e++) {
            const int j = first + e * COLUMNS_AT_ONCE;
            const T updated = minus_product(x[e], multiplier, row[j]);
            if (i >= k && j == k)
                x[e] = i == k ? pivot : multiplier;
            if (i > k && j > k)
                x[e] = updated;
        }
        own_sign = i == k ? sign : own_sign;
    }
#pragma unroll
    for (int e = 0, j = first; e < EACH; e++, j += COLUMNS_AT_ONCE)
        if (i < n && j < n)
            a(i, j) = x[e];
    if (first == 0 && i < n)
        signs(i, 0) = own_sign;
}

} // namespace

int launch_signed_lu(void *stream, struct block a, struct block signs)
{
    return in_precision(a.precision, [&](auto zero) {
        using T = decltype(zero);
        return launch(signed_lu_kernel<T>, 1, dim3(ORDER, COLUMNS_AT_ONCE), stream, Strided<T>(a),
                      Strided<T>(signs), static_cast<int>(a.rows));
    });
}
