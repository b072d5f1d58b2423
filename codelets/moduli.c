#include "codelets/moduli.h"

#include <pthread.h>

__extension__ typedef unsigned __int128 wide;

/* The largest coprime ones; for complex numbers, among the odd ones for which -1 is a square. */
static const uint32_t real_moduli[MOST_REAL_PLANES] = {256, 255, 253, 251, 247, 241, 239, 233,
                                                       229, 227, 223, 217, 211, 199, 197},
                      complex_moduli[MOST_PLANES / 2] = {241, 233, 229, 221, 205, 197, 193, 181,
                                                         173, 157, 149, 137, 113, 109, 101, 97};

static struct basis bases[2][2];

static uint32_t inverse_of(wide x, uint32_t p)
{
    uint32_t inverse = 1;
    while (x % p * inverse % p != 1)
        inverse++;
    return inverse;
}

static uint32_t root_of_minus_one(uint32_t p)
{
    uint32_t root = 1;
    while ((root * root + 1) % p != 0)
        root++;
    return root;
}

static void split(wide x, int exponent, double limbs[LIMBS])
{
    for (int k = 0; k < LIMBS; k++, x >>= LIMB_BITS)
        limbs[k] = ldexp((double)(k + 1 < LIMBS ? x % ((wide)1 << LIMB_BITS) : x),
                         exponent + k * LIMB_BITS);
}

/* The plane of re + s im. A real one has an s of 0. */
static struct plane make_plane(wide product, uint32_t p, uint32_t s)
{
    const uint32_t shift = p > 128 ? 7 : 6, bias = (uint32_t)(((wide)(1 + s) << BIAS_BITS) % p);
    struct plane plane = {p, (uint32_t)divide_up((int64_t)1 << (32 + shift), p), shift,
                          .offset = p / 2 + p - bias,
                          .multiple = (uint32_t)round_up((int64_t)128 * 128 * MOST_TERMS, p)};
    for (uint32_t k = 0, power = 1; k < 8; k++, power = power * 256 % p) {
        plane.byte_values[0][k / 4] |= power << k % 4 * 8;
        plane.byte_values[1][k / 4] |= power * s % p << k % 4 * 8;
    }
    /* re is half the two planes' sum, and im their difference over 2 s. */
    const wide others = product / p;
    split(others * inverse_of(others * (s ? 2 : 1), p), WEIGHT_EXPONENT, plane.weight[0]);
    if (s)
        split(others * inverse_of(others * 2 * s, p), WEIGHT_EXPONENT, plane.weight[1]);
    return plane;
}

static void make_basis(struct basis *basis, bool is_complex, bool is_guarded)
{
    const uint32_t *moduli = is_complex ? complex_moduli : real_moduli;
    const int count = (is_complex ? MOST_PLANES / 2 : MOST_REAL_PLANES) - !is_guarded;
    wide product = 1;
    for (int k = 0; k < count; k++)
        product *= moduli[k];
    *basis =
        (struct basis){0, is_complex, is_guarded, 0.99 * sqrt((double)product / 2),
                       .inverse_of_product = ldexp(1 / (double)product, 1074 - WEIGHT_EXPONENT)};
    split(product, WEIGHT_EXPONENT - 1074, basis->product);
    for (int k = 0; k < count; k++) {
        const uint32_t p = moduli[k], s = is_complex ? root_of_minus_one(p) : 0;
        basis->plane[basis->planes++] = make_plane(product, p, s);
        if (is_complex)
            basis->plane[basis->planes++] = make_plane(product, p, p - s);
    }
}

static void make_bases(void)
{
    for (int k = 0; k < 4; k++)
        make_basis(&bases[k / 2][k % 2], k / 2, k % 2);
}

const struct basis *basis_for(bool is_complex, bool is_guarded)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_bases);
    return &bases[is_complex][is_guarded];
}

_Atomic bool integer_products_are_refused;
