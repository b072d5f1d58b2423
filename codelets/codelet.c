#include "codelets/codelet.h"
#include "scheduler/statistics.h"

#include <stdlib.h>

/* Beyond this, a leading dimension or its size in bytes overflows some 32-bit BLAS argument. */
static const int64_t LARGEST_LD = INT32_MAX / 16;

enum { USUAL_PIECES = 8 };

/* The part of one tile that an operand covers. */
struct piece {
    int operand, buffer;
    bool written, transposed, conjugated;
    enum precision precision;
    int64_t row, col, rows, cols; /* within the tile, after the transposition */
};

struct payload {
    const struct kernel *kernel;
    struct args args;
    int count;
    struct piece pieces[];
};

static struct block block_of(const struct piece *p, struct buffer *const buffers[])
{
    const struct buffer *tile = buffers[p->buffer];
    const struct block whole = {.data = tile->data,
                                .ld = tile->ld,
                                .precision = p->precision,
                                .transposed = p->transposed,
                                .conjugated = p->conjugated};
    return part(whole, p->row, p->col, p->rows, p->cols);
}

static struct block compact_copy(const struct device *dev, struct block a)
{
    struct block copy = scratch(dev, a.precision, stored(a).rows, stored(a).cols);
    blas_copy(dev, GENERAL, stored(a), copy);
    a.data = copy.data;
    a.ld = copy.ld;
    return a;
}

/* Tiles of one array follow each other in memory, and then a stack of them is a single block. */
static bool continues(struct block a, struct block next)
{
    const int64_t rows = a.rows + next.rows;
    return a.ld == next.ld && a.data && next.data == a.data + a.rows * row_stride(a) &&
           rows <= (a.transposed ? INT32_MAX : a.ld);
}

static void run_with(const struct device *dev, const struct payload *p,
                     struct buffer *const buffers[], struct block pieces[])
{
    struct block operands[MAX_OPERANDS], *last = NULL;
    const int count = p->count;
    for (int k = 0; k < count; k++) {
        pieces[k] = block_of(&p->pieces[k], buffers);
        const bool compacted = pieces[k].ld > LARGEST_LD;
        if (compacted)
            pieces[k] = compact_copy(dev, pieces[k]);
        if (!last || p->pieces[k].operand != p->pieces[k - 1].operand) {
            last = &operands[p->pieces[k].operand];
            *last = pieces[k];
        } else if (!compacted && continues(*last, pieces[k])) {
            last->rows += pieces[k].rows;
        } else {
            last->below = &pieces[k];
            last = &pieces[k];
        }
    }
    if (!dev->worker->status)
        p->kernel->run(dev, &p->args, operands);
    for (int k = 0; k < count; k++) {
        const struct block original = block_of(&p->pieces[k], buffers);
        if (original.ld <= LARGEST_LD)
            continue;
        if (p->pieces[k].written)
            blas_copy(dev, GENERAL, pieces[k], original);
        scratch_free(dev, pieces[k]);
    }
}

static void run(struct worker *worker, const void *payload, struct buffer *const buffers[])
{
    const struct payload *p = payload;
    const struct device dev = {worker->ordinal < 0 ? cpu_adapter(worker) : cuda_adapter(worker),
                               worker};
    struct block usual[USUAL_PIECES];
    struct block *pieces =
        p->count <= USUAL_PIECES ? usual : malloc((size_t)p->count * sizeof *pieces);
    if (!pieces)
        worker->status =
            set_error(TEGULA_ERROR_MEMORY, "no memory for a %s task", p->kernel->type.name);
    else if (dev.adapter)
        run_with(&dev, p, buffers, pieces);
    if (pieces != usual)
        free(pieces);
}

/* The tile under a view's first entry, and where in it the view lies. */
static struct datum *locate(struct view a, struct piece *piece)
{
    const struct view s = a.transposed ? transpose(a) : a;
    const struct tiling t = a.storage->layout.tiling;
    const int64_t row = s.row % t.mb, col = s.col % t.nb;
    piece->precision = precision_of(a);
    piece->transposed = a.transposed;
    piece->conjugated = a.conjugated && is_complex(piece->precision);
    piece->row = a.transposed ? col : row;
    piece->col = a.transposed ? row : col;
    piece->rows = a.rows;
    piece->cols = a.cols;
    return storage_tile(a.storage, s.row / t.mb, s.col / t.nb);
}

static struct axis pieces_of(struct view a)
{
    return a.comb.stride < 2
               ? rows_of(a)
               : merge(rows_of(a), (struct axis){a.rows, 1, {{a.comb.run, a.comb.phase}}});
}

static void add_operand(int index, struct operand operand, struct payload *p, struct use uses[],
                        struct job_description *job)
{
    const struct axis rows = pieces_of(operand.view);
    const int earlier = job->use_count;
    FOR_SPANS(i, rows) {
        if (row_in_comb(operand.view.comb, i.start) < 0)
            continue;
        struct piece *piece = &p->pieces[p->count++];
        *piece = (struct piece){.operand = index, .written = operand.access & WRITE};
        struct datum *tile = locate(rows_at(operand.view, i), piece);
        const int64_t bytes = piece->rows * piece->cols * entry_size(piece->precision);
        /* StarPU takes each tile once, and whole. */
        while (piece->buffer < earlier && uses[piece->buffer].datum != tile)
            piece->buffer++;
        if (piece->buffer == earlier) {
            if (job->use_count == earlier || uses[job->use_count - 1].datum != tile)
                uses[job->use_count++] = (struct use){tile, operand.access};
            piece->buffer = job->use_count - 1;
        }
        job->main_use = i.start == 0 ? piece->buffer : job->main_use;
        uses[piece->buffer].access |=
            operand.access | (bytes < buffer_bytes(&tile->home) ? READ : 0);
        job->touched += bytes;
    }
}

static struct task_position position_of(const tegula_sequence *seq, int64_t step, struct view out)
{
    const struct view whole =
        out.transposed ? transpose(view_of(out.storage)) : view_of(out.storage);
    return (struct task_position){step,
                                  out.col,
                                  whole.rows,
                                  whole.cols,
                                  entry_size(precision_of(out)),
                                  min64(whole.cols, cols_of(whole).grid[0].period),
                                  seq->on_triangle,
                                  seq->distributed};
}

void submit_task(tegula_sequence *seq, const struct task *task)
{
    int operands = 0;
    size_t pieces = 0;
    for (; operands < MAX_OPERANDS && task->operands[operands].access; operands++) {
        const struct axis rows = pieces_of(task->operands[operands].view);
        for (int g = 0; g < rows.grids; g++)
            pieces += (size_t)divide_up(rows.grid[g].phase + rows.length, rows.grid[g].period);
    }
    if (seq->abandoned || pieces == 0)
        return;
    const struct view out = task->operands[operands - 1].view;
    const size_t size = sizeof(struct payload) + pieces * sizeof(struct piece);
    struct payload *payload = malloc(size + pieces * sizeof(struct use));
    if (!payload) {
        sequence_starve(seq);
        return;
    }
    *payload = (struct payload){.kernel = task->kernel, .args = task->args};
    struct use *uses = (struct use *)&payload->pieces[pieces];
    struct job_description job = {.type = &task->kernel->type,
                                  .body = run,
                                  .payload = payload,
                                  .payload_size = size,
                                  .uses = uses,
                                  .single = is_single(precision_of(out)),
                                  .flops = task->flops * (is_complex(precision_of(out)) ? 4 : 1) /
                                           (double)max64(1, out.comb.stride),
                                  .steps = task->steps,
                                  .position = position_of(seq, task->step, out)};
    bool writes_wrapped = false;
    for (int k = 0; k < operands; k++) {
        add_operand(k, task->operands[k], payload, uses, &job);
        writes_wrapped |= task->operands[k].access & WRITE && task->operands[k].view.storage->wraps;
    }
    statistic_add(THREAD_WRITES, writes_wrapped);
    /* A write-only tile arrives as garbage, which a body that a gate skips would leave in its
     * place. */
    for (int u = 0; u < job.use_count && seq->branch.gate; u++)
        uses[u].access |= READ;
    submit(seq, &job);
    free(payload);
}
