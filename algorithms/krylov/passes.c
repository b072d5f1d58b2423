#include "algorithms/krylov/passes.h"

#include "scheduler/graph/fetch.h"

enum { UNSHARED = -1 };

static int64_t state_doubles(int capacity)
{
    return (int64_t)((sizeof(struct krylov_state) + 2 * (size_t)capacity * sizeof(struct number)) /
                     sizeof(double));
}

/* Columns begin at whole lines of the cache, and not all in the same sets of it. */
static struct view make_vectors(const struct passes *p, int64_t rows, int count, int rank)
{
    enum { LINE = 32 };
    return rows_at(workspace_on_rank(p->graph, p->a->precision, (divide_up(rows, LINE) | 1) * LINE,
                                     count, rank),
                   span(0, rows));
}

static void open_parts(struct passes *p, int vectors)
{
    const struct sparse *a = p->a->sparse.matrix;
    struct outbox *next = scope_memory(p->graph, a ? a->link_count : 0, sizeof *next);
    for (int k = 0; k < p->part_count && !is_abandoned(p->graph); k++) {
        const struct span rows = a ? a->blocks[k].rows : span(0, p->a->order);
        const int rank = a ? a->blocks[k].rank : 0;
        struct vector_part *part = &p->parts[k];
        *part = (struct vector_part){rows, make_vectors(p, length_of(rows), vectors, rank),
                                     workspace_on_rank(p->graph, DOUBLE, TALLY_DOUBLES, 1, rank),
                                     next, 0};
        for (int link = a && p->boxes ? a->blocks[k].outgoing : -1; link >= 0;
             link = a->links[link].next, part->outbox_count++)
            *next++ = (struct outbox){a->links[link].places, p->boxes[link]};
        if (p->sums.storage && !is_abandoned(p->graph))
            graph_deal(p->graph, storage_tile(p->sums.storage, k, 0), max64(0, rank));
    }
}

bool passes_open(struct passes *p, struct graph *graph, const struct linear_operator *a,
                 int vectors, int size)
{
    const struct sparse *sparse = a->sparse.matrix;
    const int capacity = coefficient_array(3, size), parts = sparse ? sparse->block_count : 1;
    *p = (struct passes){graph, a, parts, .parts = scope_memory(graph, parts, sizeof *p->parts)};
    p->step = (struct krylov_step){.size = size,
                                   .capacity = capacity,
                                   .iteration = -1,
                                   .epsilon = is_single(a->precision) ? FLT_EPSILON : DBL_EPSILON};
    p->boxes = sparse ? make_boxes(graph, sparse, 1, false) : NULL;
    p->state = workspace_on_rank(graph, DOUBLE, state_doubles(capacity), 1, 0);
    p->table =
        workspace_on_rank(graph, COMPLEX_DOUBLE, (int64_t)(size + 1) * (size + GMRES_R), 1, 0);
    if (parts > 1)
        p->sums = workspace(graph, COMPLEX_DOUBLE, (int64_t)2 * parts * capacity, 1,
                            (int64_t)2 * capacity, 1);
    p->seen = scope_memory(graph, state_doubles(capacity), sizeof(double));
    open_parts(p, vectors);
    return !is_abandoned(graph);
}

static void submit_passes(struct passes *p, struct krylov_step step, int shared)
{
    step.iteration = p->program_iteration;
    for (int k = 0; k < p->part_count; k++) {
        const struct vector_part *part = &p->parts[k];
        const int64_t words = (int64_t)2 * step.capacity;
        struct pass_task task = {&p->program,
                                 step,
                                 p->state,
                                 p->table,
                                 part->tally,
                                 part->vectors,
                                 .first_row = part->rows.start,
                                 .shared = shared,
                                 .outbox_count = shared == UNSHARED ? 0 : part->outbox_count,
                                 .outboxes = part->outboxes};
        if (p->sums.storage)
            task.sums = rows_at(p->sums, span(k * words, (k + 1) * words));
        if (p->product.rows) {
            task.a = p->product.rows(p->product.of, k);
            task.multiplied = p->product.column;
            task.factor = p->product.factor;
        }
        if (p->product.has_ghosts)
            task.ghosts = inboxes_of(&p->a->sparse.matrix->blocks[k], p->boxes);
        if (part->vectors.rows > 0 && (p->program.length > 0 || task.outbox_count > 0))
            task_pass(p->graph, &task);
    }
    p->program = (struct program){.first_sum = p->sum_count};
    p->product.rows = NULL;
    p->product.has_ghosts = p->is_held = false;
}

void flush(struct passes *p)
{
    if (p->program.length > 0)
        submit_passes(p, p->step, UNSHARED);
}

static void append(struct passes *p, enum opcode opcode, struct term t)
{
    struct program *program = &p->program;
    if (program->length == MOST_INSTRUCTIONS) {
        graph_abandon(p->graph,
                      set_error(TEGULA_ERROR_STATE, "a pass has more than %d instructions",
                                MOST_INSTRUCTIONS));
        return;
    }
    p->program_iteration = program->length == 0 ? p->step.iteration : p->program_iteration;
    program->code[program->length] =
        (struct instruction){opcode, t.column, t.count, t.coefficient, t.factor};
    const int sums = sums_of(&program->code[program->length++]);
    program->sum_count += sums;
    p->sum_count += sums;
}

static void store(struct passes *p, int column)
{
    if (column != NOWHERE)
        append(p, STORE, term(1, column));
    p->last = column;
    p->is_held = true;
}

void assign(struct passes *p, int column, const struct term terms[], int count)
{
    if (p->product.rows && column == p->product.column) /* whose other rows are still being read */
        flush(p);
    const bool goes_on = p->is_held && p->last == terms->column && terms->count == 1 &&
                         terms->coefficient == NO_COEFFICIENT && terms->factor == 1;
    for (int k = goes_on; k < count; k++)
        if (k == 0 || terms[k].count > 0)
            append(p, k == 0 ? LOAD : ADD, terms[k]);
    store(p, column);
}

void assign_random(struct passes *p, int column, int seed)
{
    append(p, RANDOMIZE, (struct term){.count = seed});
    store(p, column);
}

void select_column(struct passes *p, int column)
{
    p->is_held = p->is_held && p->last == column;
    p->last = column;
}

static void hold_last(struct passes *p)
{
    if (!p->is_held)
        append(p, LOAD, term(1, p->last));
    p->is_held = true;
}

void assign_entrywise_product(struct passes *p, int column, int a, int b)
{
    select_column(p, a);
    hold_last(p);
    append(p, MULTIPLY, term(1, b));
    store(p, column);
}

/* Blocks that still read their inboxes cannot fill each other's in the same tasks. */
void assign_sparse_product(struct passes *p, int column, double factor,
                           const struct sparse_rows *(*rows)(const void *, int), const void *of,
                           bool has_ghosts, int x)
{
    if (p->product.has_ghosts)
        flush(p);
    submit_passes(p, p->step, has_ghosts ? x : UNSHARED);
    p->product.rows = rows;
    p->product.of = of;
    p->product.has_ghosts = has_ghosts;
    p->product.column = x;
    p->product.factor = factor;
    store(p, column);
}

static void add_sums(struct passes *p, enum opcode opcode, struct term t)
{
    if (p->program.sum_count + t.count > MOST_SUMS)
        flush(p);
    hold_last(p);
    append(p, opcode, t);
}

void dot(struct passes *p, int column, int count)
{
    for (int done = 0; done < count; done += MOST_SUMS)
        add_sums(p, DOT,
                 (struct term){column + done, .count = (int)min64(count - done, MOST_SUMS)});
}

void square(struct passes *p)
{
    add_sums(p, SQUARE_NORM, (struct term){.count = 1});
}

void safe_square(struct passes *p)
{
    add_sums(p, SAFE_NORM, (struct term){.count = ACCUMULATOR_WORDS});
}

void conclude(struct passes *p, enum step_kind kind, int k)
{
    struct krylov_step step = p->step;
    step.kind = kind;
    step.k = k;
    if (p->part_count == 1 && p->program.sum_count > 0 && p->program_iteration == step.iteration) {
        submit_passes(p, step, UNSHARED);
    } else {
        flush(p);
        task_scalar_step(p->graph, step, p->sum_count, p->sums, p->table, p->state);
    }
    p->sum_count = p->program.first_sum = 0;
}

void copy_in(struct passes *p, struct view from, int column)
{
    flush(p);
    for (int k = 0; k < p->part_count; k++)
        lacpy(p->graph, GENERAL, rows_at(from, p->parts[k].rows), column_of_part(p, k, column));
    select_column(p, column);
}

void copy_out(struct passes *p, int column, struct view to)
{
    flush(p);
    for (int k = 0; k < p->part_count; k++)
        lacpy(p->graph, GENERAL, column_of_part(p, k, column), rows_at(to, p->parts[k].rows));
}

bool look(struct passes *p)
{
    flush(p);
    const bool fetched = !is_abandoned(p->graph) && fetch_entries(p->graph, p->state.storage->tiles,
                                                                  0, 0, p->state.rows, p->seen);
    end_step(p->graph);
    return fetched;
}

const struct number *fetch_sums(struct passes *p)
{
    conclude(p, ONLY_SUM, 0);
    return look(p) ? sums_in(p->seen, p->step.capacity) : NULL;
}

double fetch_norm(struct passes *p, int column)
{
    select_column(p, column);
    safe_square(p);
    const struct number *sums = fetch_sums(p);
    return sums ? root_of_squares(accumulator(sums[0].re, sums[1].re, sums[2].re)) : NAN;
}
