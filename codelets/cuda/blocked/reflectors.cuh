/* Householder reflectors, in panels. A panel's inner products, its Gram matrix, stand in for
 * LAPACK's T: a substitution with them gives what each reflector in its turn would subtract. */
#ifndef TEGULA_CODELETS_CUDA_BLOCKED_REFLECTORS_CUH
#define TEGULA_CODELETS_CUDA_BLOCKED_REFLECTORS_CUH

#include "codelets/cuda/blocked/chunk.cuh"

/* Reflector k has its 1 in row k + shift, and the rest below that in column k of V. */
struct Reflectors {
    members v, tau, gram;
    int count, shift;
};

inline Reflectors reflectors_in(Chunk &c, members v, int count, int shift)
{
    return {v, c.take(count, 1), c.take(PANEL, padded(count)), count, shift};
}

void find_gram_matrices(Chunk &c, const Reflectors &q);

/* X = Q X. The identity needs less work. */
void apply_q(Chunk &c, const Reflectors &q, members x, bool is_identity = false);

/* As LAPACK's larfg, given the first entry and the others' squared length. The matrix has been
 * scaled to about 1, so no square overflows, and what vanishes in one is negligible. */
template <typename T> struct Reflector {
    Real<T> beta;
    T tau = {}, scale = {};

    __device__ Reflector(T alpha, Real<T> below) : beta(real_part(alpha))
    {
        constexpr Real<T> NEGLIGIBLE = (sizeof(Real<T>) == 4 ? FLT_MIN : DBL_MIN) / ROUNDING<T>;
        const Real<T> squares = below + squared_modulus(alpha);
        if ((below == 0 && imaginary_part(alpha) == 0) || squares < NEGLIGIBLE)
            return;
        const Real<T> inverse = inverse_root(squares), rough = squares * inverse,
                      root = fma(fma(-rough, rough, squares), inverse / 2, rough);
        const bool is_negative = beta < 0;
        beta = is_negative ? root : -root;
        const T gap = alpha - as_entry<T>(beta);
        tau = times(is_negative ? -inverse : inverse, gap);
        if constexpr (IS_COMPLEX<T>)
            scale = times(1 / squared_modulus(gap), conjugate(gap));
        else
            scale = 1 / gap;
    }
};

#endif
