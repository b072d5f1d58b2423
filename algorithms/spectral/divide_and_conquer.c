/* T is two halves and a term of rank one (Cuppen; for the SVD, Gu and Eisenstat). A merge needs
 * only the first and last entries of its halves' vectors, so all the values are found first. The
 * vectors then are products of merge matrices, of which the last has only the columns that are
 * wanted. The tasks are the same whatever deflates. */
#include "algorithms/spectral/divide_and_conquer.h"

#include "algorithms/scalars.h"

/* Vectors of this size wait for the memory that the reduction, or the other side, gives back. */
static const int64_t WORTH_A_WAIT = 64 * MEBIBYTE;

struct merge_node {
    struct span rows;
    const struct merge_node *halves[2]; /* NULL in a leaf, which has only a spectrum and vectors */
    struct merge_tables tables;
    struct view vectors[2];
};

struct builder {
    struct graph *graph;
    struct blocking blocking;
    struct leaves leaves;
    struct view t, leaf_spectra, leaf_vectors[2];
    struct merge_node *unused;
};

static struct view table(const struct builder *b, struct span rows, int64_t columns, int64_t height)
{
    return dealt(b->graph, workspace(b->graph, DOUBLE, length_of(rows), columns, height, columns),
                 rows.start / b->blocking.roots, 1, 0);
}

static void merge_values(const struct builder *b, struct merge_node *node)
{
    const int64_t middle = node->halves[0]->rows.end, height = b->blocking.roots;
    const struct span all = span(0, length_of(node->rows));
    node->tables =
        (struct merge_tables){b->leaves.singular ? RIGHT_VECTORS : EIGENVECTORS,
                              b->leaves.epsilon,
                              rows_at(b->t, span(middle - 1, middle)),
                              {node->halves[0]->tables.spectrum, node->halves[1]->tables.spectrum},
                              table(b, node->rows, PLAN_COLUMNS, all.end),
                              table(b, node->rows, ROOT_COLUMNS, height),
                              table(b, node->rows, WEIGHT_COLUMNS, height),
                              table(b, node->rows, SPECTRUM_COLUMNS, height)};
    const struct axis rows = regular(all.end, height);
    task_merge_phase(b->graph, DEFLATE, &node->tables, all);
    for (enum merge_phase phase = FIND_ROOTS; phase < MERGE_PHASES; phase++)
        FOR_SPANS(i, rows)
            task_merge_phase(b->graph, phase, &node->tables, i);
}

static const struct merge_node *build(struct builder *b, struct span rows)
{
    const int64_t leaf = b->leaves.order,
                  middle = rows.start + divide_up(divide_up(length_of(rows), leaf), 2) * leaf;
    struct merge_node *node = b->unused++;
    node->rows = rows;
    if (length_of(rows) <= leaf) {
        node->tables.spectrum = rows_at(b->leaf_spectra, rows);
        for (int side = 0; side < 2; side++)
            node->vectors[side] = at(b->leaf_vectors[side], span(0, length_of(rows)), rows);
        return node;
    }
    node->halves[0] = build(b, span(rows.start, middle));
    node->halves[1] = build(b, span(middle, rows.end));
    merge_values(b, node);
    return node;
}

/* Leaves are of like size, and begin where cuBLAS's fastest kernels can. */
static struct spectrum find_values(struct graph *graph, enum precision precision, bool singular,
                                   struct sides sides, enum deflation deflation, struct view t)
{
    enum { ALIGNMENT = 8 };
    const struct blocking blocking = blocking_for(graph->plan, precision, t.rows);
    const int64_t leaf = min64(
                      blocking.leaf,
                      round_up(divide_up(t.rows, divide_up(t.rows, blocking.leaf)), ALIGNMENT)),
                  in_task = leaf * blocking.leaves;
    const struct axis tasks = regular(t.rows, in_task);
    struct builder b = {
        graph,
        blocking,
        {singular, 0, leaf, .epsilon = deflation == AT_ROUNDING ? epsilon_of(precision) : 0},
        t,
        .leaf_spectra =
            dealt(graph, workspace(graph, DOUBLE, t.rows, LAST + 1, in_task, LAST + 1), 0, 1, 0)};
    for (int side = 0; side < 2; side++)
        if (side ? sides.left : sides.right)
            b.leaf_vectors[side] = dealt(
                graph, workspace(graph, real_precision(precision), leaf, t.rows, leaf, in_task), 0,
                0, 1);
    FOR_SPANS(i, tasks) {
        b.leaves.first = i.start;
        task_solve_leaves(
            graph, b.leaves, t, rows_at(b.leaf_spectra, i),
            (struct view[]){cols_at(b.leaf_vectors[0], i), cols_at(b.leaf_vectors[1], i)});
    }
    b.unused = scope_memory(graph, 2 * divide_up(t.rows, leaf), sizeof *b.unused);
    const struct merge_node *tree = b.unused ? build(&b, span(0, t.rows)) : NULL;
    end_step(graph);
    return (struct spectrum){
        at(tree ? tree->tables.spectrum : t, span(0, t.rows - singular), span(VALUE, VALUE + 1)),
        precision, tree};
}

struct spectrum tridiagonal_values(struct graph *graph, enum precision precision, bool for_vectors,
                                   struct view t)
{
    return find_values(graph, precision, false, (struct sides){for_vectors, false}, AT_ROUNDING, t);
}

struct spectrum bidiagonal_values(struct graph *graph, enum precision precision, struct sides sides,
                                  enum deflation deflation, struct view t)
{
    struct spectrum spectrum = find_values(graph, precision, true, sides, deflation, t);
    const struct view values = workspace_on_rank(graph, DOUBLE, spectrum.values.rows, 1, 0);
    lacpy(graph, GENERAL, spectrum.values, values);
    spectrum.values = values;
    return spectrum;
}

void bisect_small_values(struct graph *graph, struct view t, const struct spectrum *spectrum)
{
    task_bisect(graph, is_single(spectrum->precision), t, spectrum->values);
}

struct view unscaled_values(struct graph *graph, enum precision precision,
                            const struct spectrum *spectrum, struct view factor)
{
    const int64_t n = spectrum->values.rows;
    const struct view values = workspace(graph, real_precision(precision), n, 1, n, 1);
    lacpy(graph, GENERAL, spectrum->values, values);
    apply(graph, ENTRY_DIVIDE, factor, values);
    return values;
}

/* Sets the rows of Z that belong to the half whose vectors are Q. */
static void multiply_half(struct graph *graph, const struct merge_node *node, bool left, int h,
                          struct view q, int64_t first, struct view z)
{
    const int64_t top = h * length_of(node->halves[0]->rows);
    const struct axis terms = cols_of(q), cols = cols_of(z);
    FOR_SPANS(k, terms) {
        FOR_SPANS(j, cols)
            task_merge_product(graph, &node->tables, left, cols_at(q, k), top + k.start,
                               first + j.start, k.start > 0, at(z, span(top, top + q.rows), j));
        end_step(graph);
    }
}

/* The two largest halves take turns in one workspace, unless they lie on different ranks. */
static void merge_vectors(struct graph *graph, const struct merge_node *node, bool left,
                          int64_t of_all, int64_t first, struct view z)
{
    const struct scope scope = scope_open(graph);
    const bool in_turn = length_of(node->rows) == of_all && !graph->distributed;
    struct view q[2];
    for (int h = 0; h < 2; h++) {
        const struct merge_node *half = node->halves[h];
        const struct span all = span(0, length_of(half->rows));
        if (half->halves[0]) {
            q[h] = in_turn && h > 0 ? at(q[0], all, all)
                                    : vector_workspace(graph, precision_of(z), all.end, all.end,
                                                       of_all, half->rows.start);
            merge_vectors(graph, half, left, of_all, 0, q[h]);
        } else {
            q[h] = half->vectors[left];
        }
        if (in_turn)
            multiply_half(graph, node, left, h, q[h], first, z);
    }
    for (int h = 0; h < 2 && !in_turn; h++)
        multiply_half(graph, node, left, h, q[h], first, z);
    scope_close(graph, scope);
}

struct view room_for_vectors(struct graph *graph, const struct spectrum *spectrum, int64_t count)
{
    const int64_t n = spectrum->tree ? spectrum->tree->rows.end : spectrum->values.rows;
    if (n * count * entry_size(spectrum->precision) >= WORTH_A_WAIT)
        await_workspace(graph);
    return vector_workspace(graph, spectrum->precision, n, count, count, 0);
}

struct view vectors_in(struct graph *graph, const struct spectrum *spectrum, bool left,
                       struct span wanted, struct view z)
{
    const struct merge_node *tree = spectrum->tree;
    const int64_t n = z.rows, count = z.cols;
    const struct scope scope = scope_open(graph);
    const struct view real =
        is_complex(spectrum->precision)
            ? vector_workspace(graph, real_precision(spectrum->precision), n, count, count, 0)
            : z;
    if (tree && tree->halves[0])
        merge_vectors(graph, tree, left, n, wanted.start, real);
    else if (tree)
        lacpy(graph, GENERAL, cols_at(tree->vectors[left], wanted), real);
    put_back(graph, real, z);
    scope_close(graph, scope);
    return rows_at(z, span(0, spectrum->values.rows));
}

struct view vectors_of(struct graph *graph, const struct spectrum *spectrum, bool left,
                       struct span wanted)
{
    return vectors_in(graph, spectrum, left, wanted,
                      room_for_vectors(graph, spectrum, length_of(wanted)));
}
