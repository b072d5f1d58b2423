/* Applies the sweeps' reflectors on a core, in real arithmetic: a complex column is a real one of
 * twice the length, and a complex reflector v has the two real columns v and i v.
 *
 * Q takes the hops from the top and, within one, the sweeps from the last. A few sweeps make a
 * block reflector, and a few hops of many sweeps go over each column of C together. */
#include "codelets/blas.h"
#include "codelets/cpu/low_rank.h"
#include "codelets/cpu/operations.h"
#include "codelets/stack.h"

#include <string.h>

enum {
    SWEEPS_AT_ONCE = 256,
    HOPS_AT_ONCE = 4,
    MOST_UPDATES = SWEEPS_AT_ONCE / (LOW_RANK / 2) * HOPS_AT_ONCE
};

struct application {
    const struct device *dev;
    bool adjoint;
    int64_t parts, width; /* of an entry; of a block reflector, in sweeps */
    struct block v, c, us, ts, packed;
};

static struct block as_real(struct block a)
{
    const int64_t parts = is_complex(a.precision) ? 2 : 1;
    return (struct block){.data = a.data,
                          .rows = parts * a.rows,
                          .cols = a.cols,
                          .ld = parts * a.ld,
                          .precision = real_precision(a.precision)};
}

/* Sets U's columns, and the scalars. A sweep that has no such hop has zeros. */
static void gather(const struct application *x, int64_t sweep, int64_t hop, struct block u,
                   double complex tau[])
{
    const struct block v = x->v, plain = {.data = u.data,
                                          .rows = BAND + x->width,
                                          .cols = x->width,
                                          .ld = u.ld,
                                          .precision = v.precision};
    memset(u.data, 0, (size_t)(u.cols * col_stride(u)));
    for (int64_t j = 0;
         j < x->width && sweep + j < v.cols && row_of_hop(sweep + j, hop) < x->c.rows; j++) {
        const int64_t top = row_of_hop(sweep + j, hop), end = min64(top + BAND, x->c.rows);
        for (int64_t row = top; row < end;) {
            const struct block some = col_part(stack_block(v, row, end), sweep + j, sweep + j + 1);
            memcpy(part(plain, j + row - top, j, 1, 1).data, some.data,
                   (size_t)(some.rows * row_stride(v)));
            row += some.rows;
        }
        const struct number z = entry_get(&plain, j, j);
        entry_put(&plain, j, j, number(1, 0));
        tau[j] = __builtin_complex(z.re, z.im);
    }
    struct block turned = plain;
    turned.data += col_stride(u);
    for (int64_t j = 0; j < x->width && x->parts == 2; j++) {
        for (int64_t i = j; i < j + BAND; i++) {
            const struct number z = entry_get(&plain, i, j);
            entry_put(&turned, i, j, number(-z.im, z.re));
        }
    }
}

/* Turns the real form of V^H V into that of -T, or of -T^H. */
static void form_t(const struct application *x, const double complex tau[], struct block square)
{
    const int64_t p = x->parts;
    double complex t[LOW_RANK][LOW_RANK] = {0};
    for (int64_t j = 0; j < x->width; j++) {
        for (int64_t k = 0; k < j; k++) {
            const double complex inner =
                tau[j] * __builtin_complex(entry_get(&square, p * k, p * j).re,
                                           p == 2 ? entry_get(&square, p * k + 1, p * j).re : 0.0);
            for (int64_t i = 0; i <= k; i++)
                t[i][j] -= t[i][k] * inner;
        }
        t[j][j] = tau[j];
    }
    square = x->adjoint ? transposed(square) : square;
    for (int64_t j = 0; j < LOW_RANK; j++) {
        for (int64_t i = 0; i < LOW_RANK; i++) {
            const double complex z = -t[i >> (p - 1)][j >> (p - 1)];
            entry_put(&square, i, j,
                      number(p == 1 || (i + j) % 2 == 0 ? creal(z)
                             : i % 2                    ? cimag(z)
                                                        : -cimag(z),
                             0));
        }
    }
}

/* For the sweeps and the hops from these on. */
static void apply_together(const struct application *x, int64_t first_sweep, int64_t first_hop)
{
    const int64_t blocks = divide_up(min64(SWEEPS_AT_ONCE, x->v.cols - first_sweep), x->width),
                  top = row_of_hop(first_sweep, first_hop),
                  reach = blocks * x->width + (int64_t)HOPS_AT_ONCE * BAND;
    struct low_rank_update list[MOST_UPDATES];
    struct low_rank_updates updates = {list,
                                       0,
                                       x->parts * (BAND + x->width),
                                       as_real(row_part(x->c, top, min64(top + reach, x->c.rows))),
                                       x->packed.data,
                                       x->parts * reach};
    for (int64_t k = 0; k < blocks * HOPS_AT_ONCE; k++) {
        const int64_t index = x->adjoint ? blocks * HOPS_AT_ONCE - 1 - k : k,
                      hop = first_hop + index / blocks,
                      sweep = first_sweep + (blocks - 1 - index % blocks) * x->width,
                      first = updates.count * LOW_RANK;
        if (row_of_hop(sweep, hop) >= x->c.rows)
            continue;
        const struct block u = part(x->us, 0, first, updates.height, LOW_RANK),
                           t = col_part(x->ts, first, first + LOW_RANK);
        double complex tau[LOW_RANK] = {0};
        gather(x, sweep, hop, u, tau);
        blas_gemm(x->dev, 1, transposed(u), u, 0, t);
        form_t(x, tau, t);
        list[updates.count++] =
            (struct low_rank_update){x->parts * (row_of_hop(sweep, hop) - top), u.data, t.data};
    }
    apply_low_rank_updates(&updates);
}

void cpu_apply_sweeps(const struct device *dev, bool adjoint, struct block v, struct block c)
{
    const enum precision real = real_precision(c.precision);
    const int64_t parts = is_complex(c.precision) ? 2 : 1, width = LOW_RANK / parts,
                  groups = divide_up(v.cols, SWEEPS_AT_ONCE),
                  sweeps = round_up(min64(v.cols, SWEEPS_AT_ONCE), width),
                  columns = parts * sweeps * HOPS_AT_ONCE;
    const struct application x = {dev,
                                  adjoint,
                                  parts,
                                  width,
                                  v,
                                  c,
                                  scratch(dev, real, LOW_RANK_HEIGHT, columns),
                                  scratch(dev, real, LOW_RANK, columns),
                                  scratch(dev, FLOAT, LOW_RANK_ROW_BYTES / sizeof(float),
                                          parts * (sweeps + (int64_t)HOPS_AT_ONCE * BAND))};
    for (int64_t g = 0; g < groups && !dev->worker->status; g++) {
        const int64_t sweep = (adjoint ? g : groups - 1 - g) * SWEEPS_AT_ONCE,
                      count = divide_up(count_hops(c.rows, sweep), HOPS_AT_ONCE);
        for (int64_t k = 0; k < count; k++)
            apply_together(&x, sweep, (adjoint ? count - 1 - k : k) * HOPS_AT_ONCE);
    }
    scratch_free(dev, x.packed);
    scratch_free(dev, x.ts);
    scratch_free(dev, x.us);
}
