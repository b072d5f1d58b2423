/* Each block multiplies its own part of X and its ghosts. Transposed, it gives a part of Y and
 * terms for its ghosts, which go back along the same links. */
#include "algorithms/spmv.h"

/* That bounds the workspace. */
enum { COLUMNS_AT_ONCE = 32 };

struct product {
    struct graph *graph;
    struct sparse_operand a;
    bool conjugated;
    double complex alpha, beta;
    struct view x, y;
    struct view *boxes, *parts; /* one for each link, and for each block */
};

struct view *make_boxes(struct graph *graph, const struct sparse *a, int64_t cols, bool backward)
{
    struct view *boxes = scope_memory(graph, a->link_count, sizeof *boxes);
    for (int k = 0; k < a->link_count && boxes; k++)
        boxes[k] = workspace_on_rank(graph, a->precision, length_of(a->links[k].ghosts), cols,
                                     a->blocks[backward ? a->links[k].to : a->links[k].from].rank);
    return boxes;
}

static bool has_few_local_tiles(const struct graph *graph, struct view a)
{
    const struct axis rows = rows_of(a);
    return max64(1, count_spans(&rows)) <= graph->plan->joined_tiles;
}

static struct view input_of(const struct product *p, const struct sparse_block *block,
                            struct span rows)
{
    const struct view x = rows_at(p->x, rows);
    if (x.rows == 0 || has_few_local_tiles(p->graph, x))
        return x;
    const struct view copy =
        workspace_on_rank(p->graph, precision_of(x), x.rows, x.cols, block->rank);
    lacpy(p->graph, GENERAL, x, copy);
    return copy;
}

/* Several blocks would have to take turns at a tile of Y that is higher than they are. */
static struct view multiply_block(const struct product *p, int k, bool transposed, struct view x,
                                  struct inboxes ghosts)
{
    const struct sparse *a = p->a.matrix;
    const struct sparse_rows *rows = rows_to_multiply(p->a, k, transposed);
    const struct view own = transposed ? p->y : rows_at(p->y, a->blocks[k].rows);
    const bool in_place =
        has_few_local_tiles(p->graph, own) &&
        (a->block_count == 1 || (!transposed && rows_of(own).grid[0].period <= own.rows));
    const struct view y = in_place
                              ? own
                              : workspace_on_rank(p->graph, precision_of(p->y), rows->shape.rows,
                                                  p->y.cols, a->blocks[k].rank);
    const struct axis tiles = rows_of(y);
    FOR_SPANS(i, tiles)
        task_spmv(p->graph, rows, p->conjugated, p->alpha, x, ghosts, in_place ? p->beta : 0,
                  i.start, rows_at(y, i));
    return y;
}

static void deliver(const struct product *p, struct view part, struct span rows)
{
    if (part.storage == p->y.storage)
        return;
    part = rows_at(part, span(0, length_of(rows)));
    if (p->beta == 0)
        lacpy(p->graph, GENERAL, part, rows_at(p->y, rows));
    else
        geadd(p->graph, region_of(GENERAL, WITH_DIAGONAL), 1, part, p->beta, rows_at(p->y, rows));
}

static void multiply(const struct product *p)
{
    const struct sparse *a = p->a.matrix;
    for (int k = 0; k < a->block_count; k++)
        p->parts[k] = input_of(p, &a->blocks[k], a->blocks[k].cols);
    for (int k = 0; k < a->link_count; k++)
        task_copy_indexed(p->graph, false, a->links[k].places, p->parts[a->links[k].from],
                          p->boxes[k]);
    for (int k = 0; k < a->block_count; k++)
        p->parts[k] = multiply_block(p, k, false, p->parts[k], inboxes_of(&a->blocks[k], p->boxes));
    for (int k = 0; k < a->block_count; k++)
        deliver(p, p->parts[k], a->blocks[k].rows);
}

static void multiply_transposed(const struct product *p)
{
    const struct sparse *a = p->a.matrix;
    for (int k = 0; k < a->block_count; k++)
        p->parts[k] = multiply_block(p, k, true, input_of(p, &a->blocks[k], a->blocks[k].rows),
                                     (struct inboxes){0});
    for (int k = 0; k < a->link_count; k++) {
        const struct sparse_link *link = &a->links[k];
        const int64_t own = length_of(a->blocks[link->to].cols);
        lacpy(p->graph, GENERAL,
              rows_at(p->parts[link->to], span(own + link->ghosts.start, own + link->ghosts.end)),
              p->boxes[k]);
    }
    for (int k = 0; k < a->link_count; k++)
        task_copy_indexed(p->graph, true, a->links[k].places, p->parts[a->links[k].from],
                          p->boxes[k]);
    for (int k = 0; k < a->block_count; k++)
        deliver(p, p->parts[k], a->blocks[k].cols);
}

void spmv(struct graph *graph, int trans, double complex alpha, struct sparse_operand a,
          struct view x, double complex beta, struct view y)
{
    if (alpha == 0 || x.rows == 0 || y.rows == 0) {
        scale(graph, region_of(GENERAL, WITH_DIAGONAL), beta, y);
        return;
    }
    const struct axis cols = merge(merge(cols_of(x), cols_of(y)), regular(y.cols, COLUMNS_AT_ONCE));
    FOR_SPANS(j, cols) {
        const struct scope scope = scope_open(graph);
        const struct product p = {graph,
                                  a,
                                  trans == 'C' && is_complex(precision_of(y)),
                                  alpha,
                                  beta,
                                  cols_at(x, j),
                                  cols_at(y, j),
                                  make_boxes(graph, a.matrix, length_of(j), trans != 'N'),
                                  scope_memory(graph, a.matrix->block_count, sizeof *p.parts)};
        if (p.boxes && p.parts && !is_abandoned(graph))
            (trans == 'N' ? multiply : multiply_transposed)(&p);
        end_step(graph);
        scope_close(graph, scope);
    }
}
