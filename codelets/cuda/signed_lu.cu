/* The base case of the LU factorization in Householder reconstruction: a thread per entry. */
#include "codelets/cuda/launch.cuh"

namespace
{

template <typename Real> __device__ Real &real_part(Real &x)
{
    return x;
}

template <typename Real> __device__ Real &real_part(Complex<Real> &x)
{
    return x.re;
}

constexpr int ORDER = SIGNED_LU_ORDER, COLUMNS_AT_ONCE = 8;

template <typename T>
__global__ void __launch_bounds__(ORDER *COLUMNS_AT_ONCE)
    signed_lu_kernel(Strided<T> a, Strided<T> signs, int n)
{
    __shared__ T s[ORDER][ORDER + 1];
    const int i = static_cast<int>(threadIdx.x), first = static_cast<int>(threadIdx.y);
    for (int j = first; j < n && i < n; j += COLUMNS_AT_ONCE)
        s[j][i] = a(i, j);
    for (int k = 0; k < n; k++) {
        __syncthreads();
        T pivot = s[k][k], sign = T();
        real_part(sign) = real_part(pivot) < 0 ? 1 : -1;
        real_part(pivot) -= real_part(sign);
        const T multiplier = i > k && i < n ? s[k][i] * reciprocal(pivot) : pivot;
        for (int j = k + 1 + first; j < n && i > k && i < n; j += COLUMNS_AT_ONCE)
            s[j][i] = minus_product(s[j][i], multiplier, s[j][k]);
        if (first == 0 && i < n)
            a(i, k) = i < k ? s[k][i] : multiplier;
        if (first == 0 && i == k)
            signs(k, 0) = sign;
    }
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
