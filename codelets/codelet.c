#include "codelets/codelet.h"
#include "scheduler/base/statistics.h"

#include <stdlib.h>
#include <string.h>

/* Beyond this, a leading dimension or its size in bytes overflows some 32-bit BLAS argument. */
static const int64_t LARGEST_LD = INT32_MAX / 16;

enum { USUAL_BLOCKS = 16 };

/* The part of one tile that an operand covers. */
struct piece {
    int operand, buffer;
    bool written, transposed, conjugated;
    enum precision precision;
    int64_t row, col, rows, cols; /* within the tile, after the transposition */
};

/* The kernel's arguments follow the pieces. */
struct payload {
    const struct kernel *kernel;
    int64_t flops;
    int operands, count;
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

/* C aligns a complex number like a real one, and cuBLAS by its whole size. */
static bool needs_copy(const struct device *dev, struct block a)
{
    return a.ld > LARGEST_LD ||
           (dev->worker->ordinal >= 0 && (uintptr_t)a.data % (uintptr_t)entry_size(a.precision));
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
    if (!a.data || next.data != a.data + a.rows * row_stride(a))
        return false;
    return a.transposed  ? a.ld == next.ld && rows <= INT32_MAX
           : a.cols == 1 ? rows <= LARGEST_LD
                         : a.ld == next.ld && rows <= a.ld;
}

static void run_with(const struct device *dev, const struct payload *p,
                     struct buffer *const buffers[], struct block pieces[])
{
    const int count = p->count;
    struct block *operands = pieces + count, *last = NULL;
    for (int k = 0; k < count; k++) {
        pieces[k] = block_of(&p->pieces[k], buffers);
        const bool compacted = needs_copy(dev, pieces[k]);
        if (compacted)
            pieces[k] = compact_copy(dev, pieces[k]);
        if (!last || p->pieces[k].operand != p->pieces[k - 1].operand) {
            last = &operands[p->pieces[k].operand];
            *last = pieces[k];
        } else if (!compacted && continues(*last, pieces[k])) {
            last->rows += pieces[k].rows;
            last->ld = last->transposed ? last->ld : max64(last->ld, last->rows);
        } else {
            last->below = &pieces[k];
            last = &pieces[k];
        }
    }
    kernel_body *body =
        dev->worker->ordinal >= 0 && p->kernel->run_cuda ? p->kernel->run_cuda : p->kernel->run;
    if (!dev->worker->status)
        body(dev, &p->pieces[count], operands);
    for (int k = 0; k < count; k++) {
        const struct block original = block_of(&p->pieces[k], buffers);
        if (!needs_copy(dev, original))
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
    const size_t blocks = (size_t)p->count + (size_t)p->operands;
    struct block usual[USUAL_BLOCKS];
    struct block *pieces = blocks <= USUAL_BLOCKS ? usual : malloc(blocks * sizeof *pieces);
    if (!pieces)
        worker->status =
            set_error(TEGULA_ERROR_MEMORY, "no memory for a %s task", p->kernel->type.name);
    else if (dev.adapter)
        run_with(&dev, p, buffers, pieces);
    statistic_add(FLOPS, p->flops);
    if (pieces != usual)
        free(pieces);
}

/* The tile under a view's first entry, and where in it the view lies. */
static struct datum *locate(struct view a, struct piece *piece)
{
    int64_t row = 0, col = 0;
    struct datum *tile = first_tile(a, &row, &col);
    piece->precision = precision_of(a);
    piece->transposed = a.transposed;
    piece->conjugated = a.conjugated && is_complex(piece->precision);
    piece->row = a.transposed ? col : row;
    piece->col = a.transposed ? row : col;
    piece->rows = a.rows;
    piece->cols = a.cols;
    return tile;
}

static struct axis pieces_of(struct view a)
{
    return a.cyclic.stride < 2
               ? rows_of(a)
               : merge(rows_of(a), (struct axis){a.rows, 1, {{a.cyclic.run, a.cyclic.phase}}});
}

static void add_operand(int index, struct operand operand, struct payload *p, struct use uses[],
                        struct job *job)
{
    const struct axis rows = pieces_of(operand.view);
    const int earlier = job->use_count;
    FOR_SPANS(i, rows) {
        if (cyclic_index(operand.view.cyclic, i.start) < 0)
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

struct view joined(const struct graph *graph, struct view a)
{
    const struct storage *s = a.storage;
    a.is_joined = graph->plan->joins_views && s->is_one_array && s->needs_its_gpu &&
                  s->mt * s->nt > 0 && s->tiles->home.ld <= LARGEST_LD &&
                  (uintptr_t)s->tiles->home.data % (uintptr_t)entry_size(precision_of(a)) == 0;
    return a;
}

/* Its first tile has given the block. The others only order the task. */
static void add_joined_tiles(struct operand operand, struct use uses[], struct job *job)
{
    operand.view.is_joined = false;
    const struct axis rows = rows_of(operand.view), cols = cols_of(operand.view);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            struct datum *tile = locate(at(operand.view, i, j), &(struct piece){0});
            int u = 0;
            while (u < job->use_count && uses[u].datum != tile)
                u++;
            if (u == job->use_count)
                uses[job->use_count++] = (struct use){tile, 0};
            uses[u].access |= operand.access | READ;
        }
    }
}

struct task_position position_of(const struct graph *graph, int64_t step, struct view out)
{
    const struct view whole =
        out.transposed ? transpose(view_of(out.storage)) : view_of(out.storage);
    int64_t column = out.col;
    if (out.storage->borrowed && out.rows > 0 && out.cols > 0) {
        const struct buffer *tile = &first_tile(out, &(int64_t){0}, &(int64_t){0})->home;
        column = (out.transposed ? tile->i : tile->j) * cols_of(out).grid[0].period;
    }
    return (struct task_position){step,
                                  column,
                                  whole.rows,
                                  whole.cols,
                                  entry_size(precision_of(out)),
                                  min64(whole.cols, cols_of(whole).grid[0].period),
                                  graph->hints.on_triangle,
                                  graph->plan->ranks > 0,
                                  out.storage->needs_its_gpu,
                                  out.row / rows_of(out).grid[0].period};
}

static size_t most_pieces(const struct task *task)
{
    size_t pieces = 0;
    for (int k = 0; k < task->operand_count; k++) {
        const struct axis rows = pieces_of(task->operands[k].view);
        for (int g = 0; g < rows.grids; g++)
            pieces += (size_t)divide_up(rows.grid[g].phase + rows.length, rows.grid[g].period);
        const struct view a = task->operands[k].view;
        pieces += a.is_joined && a.rows > 0 ? (size_t)(a.storage->mt * a.storage->nt) : 0;
    }
    return pieces;
}

/* A body would read one precision as another. */
static bool mixes_precisions(const struct task *task)
{
    const enum precision out = precision_of(task->operands[task->operand_count - 1].view);
    for (int k = 0; k < task->operand_count && !task->kernel->converts; k++)
        if (precision_of(task->operands[k].view) != out &&
            !is_integer(precision_of(task->operands[k].view)))
            return true;
    return false;
}

void submit_task(struct graph *graph, const struct task *task)
{
    const size_t pieces = most_pieces(task);
    if (is_abandoned(graph) || pieces == 0)
        return;
    if (mixes_precisions(task)) {
        graph_abandon(graph,
                      set_error(TEGULA_ERROR_STATE, "the operands of a %s task differ in precision",
                                task->kernel->type.name));
        return;
    }
    struct use *uses = malloc(pieces * (sizeof(struct use) + sizeof(struct piece)) +
                              sizeof(struct payload) + task->args_size);
    if (!uses) {
        graph_out_of_memory(graph);
        return;
    }
    struct payload *payload = (struct payload *)&uses[pieces];
    *payload = (struct payload){.kernel = task->kernel, .operands = task->operand_count};
    const struct view out = task->operands[task->operand_count - 1].view;
    struct job job = {.type = &task->kernel->type,
                      .body = run,
                      .payload = payload,
                      .uses = uses,
                      .single = is_single(precision_of(out)),
                      .flops = task->flops * (is_complex(precision_of(out)) ? 4 : 1) /
                               (double)max64(1, out.cyclic.stride),
                      .serial_steps = task->serial_steps,
                      .position = graph->hints.position ? *graph->hints.position
                                                        : position_of(graph, task->step, out)};
    payload->flops = (int64_t)job.flops;
    bool writes_wrapped = false;
    for (int k = 0; k < task->operand_count; k++) {
        add_operand(k, task->operands[k], payload, uses, &job);
        const struct view a = task->operands[k].view;
        if (a.is_joined)
            add_joined_tiles(task->operands[k], uses, &job);
        writes_wrapped |= task->operands[k].access & WRITE && a.storage->wraps &&
                          precision_of(a) != INTEGER64; /* a count, which is no array */
    }
    if ((task->at_output || graph->hints.at_output) && job.use_count > 0 &&
        uses[job.main_use].datum->owner >= 0)
        job.rank = &uses[job.main_use].datum->owner;
    if (task->args)
        memcpy(&payload->pieces[payload->count], task->args, task->args_size);
    job.payload_size =
        sizeof *payload + (size_t)payload->count * sizeof(struct piece) + task->args_size;
    statistic_add(THREAD_WRITES, writes_wrapped);
    /* A write-only tile arrives as garbage, which a body that a gate skips would leave in its
     * place. */
    for (int u = 0; u < job.use_count && graph->context.branch.outcome; u++)
        uses[u].access |= READ;
    submit(graph, &job);
    free(uses);
}
