/* The kernels of LU with incremental pivoting. tstrf factors a triangle on top of a square, ssssm
 * applies that to two tiles beside them, and gessm applies a diagonal tile's own getrf. */
#include "codelets/codelet.h"
#include "codelets/stack.h"

/* One elimination: interchanges, then the unit lower trapezoid [l1; l2]. */
struct elimination {
    struct block pivots, l1, l2;
    int64_t offset; /* of its rows within the upper tile; the pivots count from that tile's top */
};

/* Applies it to [top; bottom], or applies its transpose ('T') or adjoint ('C'). */
static void eliminate(const struct device *dev, int trans, struct elimination e, struct block top,
                      struct block bottom)
{
    const struct interchanges swaps = {e.pivots, e.offset, e.offset, .backward = trans != 'N'};
    struct block both = top;
    both.below = bottom.rows > 0 ? &bottom : NULL;
    if (trans == 'N') {
        blas_interchange(dev, swaps, both);
        blas_trsm(dev, LEFT, LOWER, UNIT, 1, e.l1, top);
        blas_gemm(dev, -1, e.l2, top, 1, bottom);
    } else {
        blas_gemm(dev, -1, trans == 'T' ? transposed(e.l2) : adjoined(e.l2), bottom, 1, top);
        blas_trsm(dev, LEFT, UPPER, UNIT, 1, trans == 'T' ? transposed(e.l1) : adjoined(e.l1), top);
        blas_interchange(dev, swaps, both);
    }
}

/* The inner block that begins at column s. The side tile is as high as such a block is wide. */
static struct elimination inner_block(struct block pivots, struct block side, struct block a,
                                      int64_t s)
{
    const int64_t width = min64(side.rows, a.cols - s);
    return (struct elimination){row_part(pivots, s, s + width), part(side, 0, s, width, width),
                                col_part(a, s, s + width), s};
}

/* Each inner block is an ordinary LU of U's diagonal block stacked on A's columns. */
static void run_tstrf(const struct device *dev, const void *args, const struct block b[])
{
    (void)args;
    const struct block pivots = b[0], side = b[1], u = b[2], a = b[3];
    const struct block work = scratch(dev, a.precision, side.rows + a.rows, side.rows);
    for (int64_t s = 0; s < a.cols; s += side.rows) {
        const struct elimination e = inner_block(pivots, side, a, s);
        const int64_t width = e.l1.rows, end = s + width;
        const struct block panel = part(work, 0, 0, width + a.rows, width),
                           diagonal = part(u, s, s, width, width);
        const struct block top = row_part(panel, 0, width),
                           bottom = row_part(panel, width, panel.rows);
        blas_triangle(dev, UPPER, NON_UNIT, diagonal, top);
        blas_copy(dev, GENERAL, e.l2, bottom);
        blas_getrf(dev, panel, e.pivots, s);
        blas_copy(dev, UPPER, top, diagonal);
        blas_copy(dev, GENERAL, top, e.l1);
        blas_copy(dev, GENERAL, bottom, e.l2);
        eliminate(dev, 'N', e, part(u, s, end, width, a.cols - end), col_part(a, end, a.cols));
    }
    scratch_free(dev, work);
}

void task_tstrf(struct graph *graph, struct view u, struct view a, struct view side,
                struct view pivots)
{
    static struct kernel tstrf = {{.name = "tstrf", .class = PANEL, .lane = URGENT},
                                  .run = run_tstrf};
    submit_task(graph, &(struct task){.kernel = &tstrf,
                                      .flops = volume(a.rows + side.rows / 2, a.cols, a.cols),
                                      .serial_steps = 12 * (double)a.cols,
                                      .step = a.col,
                                      OPERANDS({pivots, WRITE}, {side, WRITE}, {u, READ_WRITE},
                                               {a, READ_WRITE})});
}

struct application {
    int trans;
};

static void run_ssssm(const struct device *dev, const void *args, const struct block b[])
{
    const struct application *x = args;
    const int64_t inner = b[1].rows, blocks = divide_up(b[2].cols, inner);
    for (int64_t k = 0; k < blocks; k++) {
        const struct elimination e =
            inner_block(b[0], b[1], b[2], inner * (x->trans == 'N' ? k : blocks - 1 - k));
        eliminate(dev, x->trans, e, row_part(b[3], e.offset, e.offset + e.l1.rows), b[4]);
    }
}

void task_ssssm(struct graph *graph, int trans, struct view l, struct view side, struct view pivots,
                struct view top, struct view bottom)
{
    static struct kernel ssssm = {{.name = "ssssm", .class = UPDATE, .lane = BULK},
                                  .run = run_ssssm};
    submit_task(graph, &(struct task){.kernel = &ssssm,
                                      ARGS(application, trans),
                                      .flops = volume(2 * l.rows + side.rows, l.cols, top.cols),
                                      .serial_steps = (double)l.cols,
                                      .step = l.col,
                                      OPERANDS({pivots, READ}, {side, READ}, {l, READ},
                                               {top, READ_WRITE}, {bottom, READ_WRITE})});
}

static void run_gessm(const struct device *dev, const void *args, const struct block b[])
{
    const struct application *x = args;
    eliminate(dev, x->trans, (struct elimination){b[0], b[1], row_part(b[1], 0, 0), 0}, b[2],
              row_part(b[2], 0, 0));
}

void task_gessm(struct graph *graph, int trans, struct view l, struct view pivots, struct view a)
{
    static struct kernel gessm = {{.name = "gessm", .class = SOLVE, .lane = URGENT},
                                  .run = run_gessm};
    submit_task(graph, &(struct task){.kernel = &gessm,
                                      ARGS(application, trans),
                                      .flops = volume(l.rows, l.rows, a.cols),
                                      .serial_steps = (double)l.rows,
                                      .step = l.col,
                                      OPERANDS({pivots, READ}, {l, READ}, {a, READ_WRITE})});
}
