/* Row interchanges on cores. */
#include "codelets/cpu/operations.h"
#include "codelets/stack.h"
#include "scheduler/data/movers.h"

#include <string.h>

struct row_pair {
    char *entries[2];
    int64_t strides[2];
};

struct row_pairs {
    struct row_pair *pairs;
    int count;
    struct block top; /* of the stack */
};

/* With a constant size the copies become single moves. */
static inline void swap_columns(const struct row_pair pairs[], int count, int64_t start,
                                int64_t end, size_t size)
{
    for (int64_t j = start; j < end; j++) {
        for (int k = 0; k < count; k++) {
            char *a = pairs[k].entries[0] + j * pairs[k].strides[0],
                 *b = pairs[k].entries[1] + j * pairs[k].strides[1];
            char saved[sizeof(double complex)];
            __builtin_prefetch(b + pairs[k].strides[1], 1);
            memcpy(saved, a, size);
            memcpy(a, b, size);
            memcpy(b, saved, size);
        }
    }
}

/* Rows that lie along the memory go one pair at a time. */
static void swap_share(void *argument, int part, int parts)
{
    const struct row_pairs all = *(const struct row_pairs *)argument;
    const int64_t size = entry_size(all.top.precision), start = all.top.cols * part / parts,
                  end = all.top.cols * (part + 1) / parts;
    const int count = all.top.transposed ? 1 : all.count;
    for (const struct row_pair *p = all.pairs; p < all.pairs + all.count; p += count) {
        if (size == sizeof(float))
            swap_columns(p, count, start, end, sizeof(float));
        else if (size == sizeof(double))
            swap_columns(p, count, start, end, sizeof(double));
        else
            swap_columns(p, count, start, end, sizeof(double complex));
    }
}

void cpu_interchange(const struct device *dev, const struct interchanges *swaps, struct block stack)
{
    enum { BATCH = 256, LEAST_SWAPS = 1 << 15 };
    const int64_t total = swaps->pivots.rows, rows = stack_rows(stack);
    for (int64_t done = 0; done < total;) {
        struct row_pair pairs[BATCH];
        int count = 0;
        for (; done < total && count < BATCH; done++) {
            const int64_t k = swaps->backward ? total - 1 - done : done,
                          own = swaps->first - swaps->origin + k;
            const int64_t other = partner_of(swaps, k, rows);
            if (other == own)
                continue;
            const struct block a = stack_block(stack, own, own + 1),
                               b = stack_block(stack, other, other + 1);
            pairs[count++] = (struct row_pair){{a.data, b.data}, {col_stride(a), col_stride(b)}};
        }
        movers_share((int)min64(dev->worker->threads, count * stack.cols / LEAST_SWAPS), swap_share,
                     &(struct row_pairs){pairs, count, stack});
    }
}
