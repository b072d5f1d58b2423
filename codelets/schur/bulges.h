/* Moves a chain of bulges through its window, in double precision. Its includer defines the type
 * T, GENERIC to begin a function, NARROWED and WIDENED to turn a number into a T and back, and
 * LANES. On a GPU each bulge has a warp of so many; a core takes them all in turn. */
#include "codelets/schur/steps.h"

#ifdef __CUDACC__
#define FOR_BULGES(b, count) for (int b = member / LANES; b < (count); b = (count))
#define OWN(b) 0
#define IN_FLIGHT 3 /* loads, which would otherwise each wait for a store */
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares that name
#define FOR_BULGES(b, count) for (int b = 0; b < (count); b++)
#define OWN(b) (b)
#define IN_FLIGHT 1
#endif

/* I - tau v v^H, where v is 1 and the two others. Its adjoint takes a column to beta. */
struct reflector {
    struct number tau, v[2];
    double beta;
};

ANYWHERE struct reflector reflector_for(bool is_real, struct number x, struct number y,
                                        struct number z)
{
    const double rest = fmax(larger_part(y), larger_part(z)), size = fmax(larger_part(x), rest);
    struct reflector r = {{0, 0}, {{0, 0}, {0, 0}}, x.re};
    if ((rest == 0 && x.im == 0) || size < DBL_MIN)
        return r;
    if (size < 0x1p-400 || size > 0x1p400) {
        const double unit = 1 / size;
        x = real_times(unit, x), y = real_times(unit, y), z = real_times(unit, z);
    }
    const double beta =
        -copysign(sqrt(is_real ? x.re * x.re + y.re * y.re + z.re * z.re
                               : square_modulus(x) + square_modulus(y) + square_modulus(z)),
                  x.re);
    const struct number first = number(x.re - beta, x.im),
                        inverse = real_times(1 / square_modulus(first), conjugate_of(first));
    r.tau = number(-first.re / beta, is_real ? 0 : -first.im / beta);
    r.v[0] = is_real ? number(y.re * (1 / first.re), 0) : product_of(y, inverse);
    r.v[1] = is_real ? number(z.re * (1 / first.re), 0) : product_of(z, inverse);
    r.beta = size < 0x1p-400 || size > 0x1p400 ? beta * size : beta;
    return r;
}

/* For the first column of (H - s[0]) (H - s[1]), which is real if H is. */
GENERIC struct reflector first_reflector(const T *h, int ld, const struct number s[2], bool is_real)
{
    const struct number top = WIDENED(h[0]), below = WIDENED(h[ld]),
                        first = plus(top, real_times(-1, s[0])),
                        second = plus(top, real_times(-1, s[1])),
                        size = number(larger_part(second) + larger_part(below), 0);
    if (size.re == 0)
        return reflector_for(is_real, size, size, size);
    const struct number part = quotient(below, size);
    struct number x = plus(product_of(first, quotient(second, size)),
                           product_of(WIDENED(h[1]), part)),
                  y = product_of(part, plus(first, plus(WIDENED(h[ld + 1]), real_times(-1, s[1]))));
    x.im = is_real ? 0 : x.im, y.im = is_real ? 0 : y.im;
    return reflector_for(is_real, x, y, product_of(part, WIDENED(h[2 * ld + 1])));
}

/* Multiplies vectors of three entries, or of two, by the reflector from the right. With `is_left`
 * it multiplies by its adjoint from the left. */
GENERIC void reflect_vectors(const struct reflector *r, bool is_left, bool has_third, T *x,
                             int along, int between, int first, int count)
{
    const T second = NARROWED(is_left ? conjugate_of(r->v[0]) : r->v[0]),
            third = NARROWED(is_left ? conjugate_of(r->v[1]) : r->v[1]),
            tau = NARROWED(is_left ? conjugate_of(r->tau) : r->tau);
    const int last = has_third ? 2 * along : along;
#ifndef __CUDACC__
#pragma omp simd
#endif
    for (int k = first; k < count; k += IN_FLIGHT * LANES) {
        T entries[IN_FLIGHT][3];
        for (int e = 0; e < IN_FLIGHT; e++) {
            const int offset = (k + e * LANES) * between;
            const T *const at = x + offset;
            if (e == 0 || k + e * LANES < count)
                entries[e][0] = at[0], entries[e][1] = at[along], entries[e][2] = at[last];
        }
        for (int e = 0; e < IN_FLIGHT; e++) {
            const int offset = (k + e * LANES) * between;
            T *const at = x + offset;
            if (e > 0 && k + e * LANES >= count)
                continue;
            const T a = entries[e][0], b = entries[e][1], c = entries[e][2],
                    sum = tau * (a + second * b + third * c);
            at[last] = c - sum * conjugate(third);
            at[along] = b - sum * conjugate(second);
            at[0] = a - sum;
        }
    }
}

/* H lies by rows, and is followed by U's columns, which have entries only where the bulges have
 * been in the `steps` so far. `head`, `top` and `bottom` count within the window. */
GENERIC void move_bulges(const struct number (*shifts)[2], int count, int steps, int head, int top,
                         int bottom, bool is_real, T *h, int order, int member)
{
    const int ld = order | 1, lane = member % LANES;
    struct reflector own[CHAIN_BULGES];
    FOR_BULGES(b, count)
    {
        const int p = head - 3 * b;
        if (p < top - 1 || p > bottom - 3)
            continue;
        const bool has_third = p + 3 < bottom;
        const int in_h = (p + 1) * ld, in_u = in_h + order * ld;
        T *const rows = h + in_h;
        const struct reflector r = own[OWN(b)] =
            p < top ? first_reflector(h, ld, shifts[b], is_real)
                    : reflector_for(sizeof(T) == sizeof(double), WIDENED(rows[p]),
                                    WIDENED(rows[ld + p]),
                                    has_third ? WIDENED(rows[2 * ld + p]) : number(0, 0));
        SYNCHRONIZE_LANES();
        for (int i = lane; i < 2 + has_third && p >= top; i += LANES)
            rows[i * ld + p] = NARROWED(number(i ? 0 : r.beta, 0));
        reflect_vectors(&r, true, has_third, rows, ld, 1, p + 1 + lane, order);
        reflect_vectors(&r, false, has_third, h + in_u, ld, 1,
                        (p < steps ? 0 : p + 1 - steps) + lane,
                        head + 4 < order ? head + 4 : order);
    }
    block_barrier();
    FOR_BULGES(b, count)
    {
        const int p = head - 3 * b;
        if (p >= top - 1 && p <= bottom - 3)
            reflect_vectors(&own[OWN(b)], false, p + 3 < bottom, h + p + 1, 1, ld, lane,
                            p + 5 < order ? p + 5 : order);
    }
    block_barrier();
}

/* H is the active block. U has a window's height, and as many columns for each chain. */
GENERIC void chase_chain(const struct bulges *b, int chain, const struct block *h,
                         const struct block *u, T *memory, int member, int size)
{
    const struct window w = window_at(b, chain);
    const int order = w.end - w.start, ld = order | 1, first = chain * b->per_chain,
              count = b->count - first < b->per_chain ? b->count - first : b->per_chain;
    for (int j = member / LANES; j < order; j += size / LANES) {
        for (int top = member % LANES; top < order; top += IN_FLIGHT * LANES) {
            T entries[IN_FLIGHT];
            for (int e = 0, i = top; e < IN_FLIGHT; e++, i += LANES)
                entries[e] = NARROWED(entry_get(h, w.start + (i < order ? i : top), w.start + j));
            for (int e = 0, i = top; e < IN_FLIGHT && i < order; e++, i += LANES) {
                memory[i * ld + j] = entries[e];
                memory[(order + i) * ld + j] = NARROWED(number(i == j, 0));
            }
        }
    }
    block_barrier();
    for (int step = 0; step < b->advance && order > 0; step++)
        move_bulges(b->shifts + first, count, step, head_of(b, chain) + step - w.start, -w.start,
                    b->order - w.start, h->precision == FLOAT || h->precision == DOUBLE, memory,
                    order, member);
    for (int j = member / LANES; j < order; j += size / LANES) {
        for (int i = member % LANES; i < order; i += LANES) {
            entry_put(h, w.start + i, w.start + j, WIDENED(memory[i * ld + j]));
            entry_put(u, i, (int64_t)chain * window_of(b) + j,
                      WIDENED(memory[(order + j) * ld + i]));
        }
    }
}
