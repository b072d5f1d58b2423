#include "codelets/cpu/loops.h"

#include <string.h>

/* Lines of memory that a transposing loop works on at once, to use each cache line fully. */
enum { STRIP = 16 };

static void copy_lines(struct block in, struct block out)
{
    for (int64_t j = 0; j < out.cols; j++)
        memcpy(out.data + j * col_stride(out), in.data + j * col_stride(in),
               (size_t)(out.rows * row_stride(out)));
}

void cpu_entrywise(const struct device *dev, const struct entrywise *operation)
{
    (void)dev;
    const struct entrywise e = *operation; /* a copy that the stores cannot alias */
    const bool crossed = e.in.data && e.in.transposed != e.out.transposed;
    if (is_plain_copy(&e) && e.uplo == GENERAL && !crossed) {
        copy_lines(stored(e.in), stored(e.out));
        return;
    }
    const int64_t length = stored(e.out).rows, lines = stored(e.out).cols;
    const int64_t strip = crossed ? STRIP : length;
    for (int64_t start = 0; start < length; start += strip)
        for (int64_t line = 0; line < lines; line++)
            for (int64_t k = start; k < min64(start + strip, length); k++)
                entrywise_apply(&e, e.out.transposed ? line : k, e.out.transposed ? k : line);
}

void cpu_check_diagonal(const struct device *dev, const struct diagonal_check *check)
{
    for (int64_t k = min64(check->a.rows, check->a.cols) - 1; k >= 0; k--)
        if (is_defective(check, k))
            *dev->worker->info = check->offset + k + 1;
}
