/* codelets/cuda/split.h: whether a product is split, and in what parts. */
#include "codelets/cuda/handles.h"
#include "codelets/cuda/operations.h"
#include "scheduler/base/statistics.h"
#include "scheduler/model/emulation.h"

enum { ALIGNMENT = 1024 };

static struct members turned(struct members a)
{
    return (struct members){a.data, a.across, a.down, a.next, a.cols, a.rows, a.conjugated};
}

/* The kernel is quickest on a C that lies by columns. */
static struct split_product with_plain_c(struct split_product p)
{
    if (p.c.conjugated) {
        p.a.conjugated = !p.a.conjugated;
        p.b.conjugated = !p.b.conjugated;
        p.alpha.im = -p.alpha.im;
        p.beta.im = -p.beta.im;
    }
    if (p.c.down != 1) {
        const struct members a = p.a;
        p.a = turned(p.b);
        p.b = turned(a);
        p.c = turned(p.c);
        p.region.uplo = flip(p.region.uplo);
    }
    return p;
}

static struct members part_of(struct members a, enum precision precision, int64_t member,
                              int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    a.data += (member * a.next + row * a.down + col * a.across) * entry_size(precision);
    a.rows = (int)min64(rows, a.rows - row);
    a.cols = (int)min64(cols, a.cols - col);
    return a;
}

static bool are_same(struct members a, struct members b)
{
    return a.data == b.data && a.down == b.down && a.across == b.across && a.next == b.next &&
           a.rows == b.rows;
}

static struct split_factor lay_out(struct members rows, const struct split_product *p,
                                   bool is_right, char **memory)
{
    const int parts = is_complex(p->precision) ? 2 : 1,
              vectors = rows.rows * (is_right ? parts : 1);
    struct split_factor x = {
        rows, parts == 2, is_right && parts == 2, vectors, rows.cols * parts, (int *)*memory, NULL};
    x.pieces = *memory + round_up(p->count * vectors * (int64_t)sizeof(int), ALIGNMENT);
    *memory = x.pieces + p->count * vectors * bytes_of_pieces(x.terms);
    return x;
}

static void multiply_part(const struct device *dev, const struct split_product *p, char *memory)
{
    struct split_factors f = {.sides =
                                  !is_complex(p->precision) && are_same(p->a, turned(p->b)) ? 1 : 2,
                              .count = (int)p->count,
                              .format = (int *)memory};
    memory += ALIGNMENT;
    f.side[0] = lay_out(p->a, p, false, &memory);
    f.side[1] = f.sides == 1 ? f.side[0] : lay_out(turned(p->b), p, true, &memory);
    LAUNCH(dev, "splitting a product", split, &f);
    LAUNCH(dev, "a split product", gemm_split, &f, p);
}

static void multiply_terms(const struct device *dev, const struct split_product *whole,
                           struct split_shape s, int64_t member, int64_t row, int64_t col,
                           char *memory)
{
    struct split_product p = *whole;
    p.count = min64(s.count, whole->count - member);
    p.c = part_of(p.c, p.precision, member, row, col, s.rows, s.cols);
    p.region.row = row;
    p.region.col = col;
    if (!any_is_written(p.region.uplo, row, col, p.c.rows, p.c.cols))
        return;
    for (int64_t term = 0; term < whole->a.cols; term += s.terms, p.beta = number(1, 0)) {
        p.a = part_of(whole->a, p.precision, member, row, term, s.rows, s.terms);
        p.b = part_of(whole->b, p.precision, member, term, col, s.terms, s.cols);
        multiply_part(dev, &p, memory);
    }
}

static int64_t bytes_for(struct split_shape s)
{
    const int64_t parts = is_complex(s.precision) ? 2 : 1;
    return 3 * (int64_t)ALIGNMENT + s.count * (s.rows + parts * s.cols) *
                                        (bytes_of_pieces(parts * s.terms) + (int64_t)sizeof(int));
}

/* Each of the GPU's streams may hold such a part beside the tiles. */
static struct split_shape fitting_part(const struct device *dev, struct split_shape s)
{
    enum { SHARE = 96, MOST_MEMBERS = 65535, LEAST_SIDE = 256 };
    const int64_t room = allowed_memory(dev) / SHARE;
    s.terms = divide_up(s.terms, divide_up(s.terms, MOST_SPLIT_TERMS));
    s.count = min64(s.count, MOST_MEMBERS);
    while (bytes_for(s) > room) {
        int64_t *longer = s.rows > s.cols ? &s.rows : &s.cols,
                *longest = s.terms > 2 * *longer ? &s.terms : longer;
        if (s.count > 1)
            s.count = divide_up(s.count, 2);
        else if (*longest > LEAST_SIDE)
            *longest = round_up(divide_up(*longest, 2), LEAST_SIDE);
        else
            break;
    }
    return s;
}

bool split_if_wise(const struct device *dev, struct split_product p)
{
    const enum emulation emulation = dev->worker->splitting;
    if (!is_single(p.precision) || emulation == EMULATE_NEVER || p.a.cols == 0 ||
        (p.alpha.re == 0 && p.alpha.im == 0))
        return false;
    p = with_plain_c(p);
    const bool is_triangle = p.region.uplo != GENERAL;
    const struct split_shape s = fitting_part(
        dev, (struct split_shape){p.precision, is_triangle, p.count, p.c.rows, p.c.cols, p.a.cols});
    if ((emulation < EMULATE_ALWAYS && !splitting_pays(&gpu_of(dev)->model, s)) || !can_split())
        return false;
    char *memory = gpu_scratch_allocate(dev->worker->ordinal, bytes_for(s), dev->worker->stream);
    if (!memory)
        return false;
    for (int64_t member = 0; member < p.count; member += s.count)
        for (int64_t col = 0; col < p.c.cols; col += s.cols)
            for (int64_t row = 0; row < p.c.rows; row += s.rows)
                multiply_terms(dev, &p, s, member, row, col, memory);
    gpu_scratch_free(memory, dev->worker->stream);
    statistic_add(EMULATED_TASKS, 1);
    statistic_add(EMULATED_FLOPS, p.count * p.c.rows * p.c.cols * p.a.cols *
                                      (is_complex(p.precision) ? 4 : 1) * (is_triangle ? 1 : 2));
    return true;
}
