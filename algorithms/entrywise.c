/* Operations in which each tile stands alone. */
#include "algorithms/algorithms.h"
#include "tiles/blocks.h"

#include <float.h>

static struct entry_rule placed_at(struct entry_rule rule, struct span i, struct span j)
{
    rule.region.row = i.start;
    rule.region.col = j.start;
    return rule;
}

void entrywise(struct graph *graph, struct entry_rule rule, struct view a, struct view b)
{
    const bool alike = rule.operation <= ENTRY_ADD;
    const bool by_rows = alike || (is_scaling(rule.operation) && a.rows > 1),
               by_cols = alike || (is_scaling(rule.operation) && a.cols > 1);
    const struct axis rows = by_rows ? merge(rows_of(a), rows_of(b)) : rows_of(b);
    const struct axis cols = by_cols ? merge(cols_of(a), cols_of(b)) : cols_of(b);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows)
            if (reaches(rule.region, i, j))
                task_entrywise(graph, placed_at(rule, i, j),
                               at(a, by_rows ? i : span(0, a.rows), by_cols ? j : span(0, a.cols)),
                               at(b, i, j));
        if (alike &&
            rows.length > rows.grid[0].period) /* a single tile is part of some larger step */
            end_step(graph);
    }
}

void apply(struct graph *graph, enum entry_operation operation, struct view a, struct view b)
{
    entrywise(graph, (struct entry_rule){operation, .region.uplo = GENERAL}, a, b);
}

void lacpy(struct graph *graph, enum uplo uplo, struct view a, struct view b)
{
    entrywise(graph, (struct entry_rule){ENTRY_COPY, .region.uplo = uplo}, a, b);
}

void laset(struct graph *graph, enum uplo uplo, double complex off_diagonal,
           double complex diagonal, struct view a)
{
    entrywise(graph,
              (struct entry_rule){
                  ENTRY_SET, {.uplo = uplo}, number_of(off_diagonal), number_of(diagonal), 0},
              NO_INPUT, a);
}

/* Adding -0 changes nothing, not even the sign of a zero. */
void scale(struct graph *graph, struct region region, double complex alpha, struct view a)
{
    if (alpha != 1)
        entrywise(graph,
                  (struct entry_rule){alpha == 0 ? ENTRY_SET : ENTRY_AFFINE, region,
                                      number_of(alpha),
                                      alpha == 0 ? number(0, 0) : number(-0.0, -0.0), 0},
                  NO_INPUT, a);
}

void geadd(struct graph *graph, struct region region, double complex alpha, struct view a,
           double complex beta, struct view b)
{
    const enum entry_operation operation = alpha == 1 && beta == 0 ? ENTRY_COPY : ENTRY_ADD;
    entrywise(graph, (struct entry_rule){operation, region, number_of(alpha), number_of(beta), 0},
              a, b);
}

void reverse(struct graph *graph, struct view a, struct view b)
{
    const struct axis from = rows_of(a), to = rows_of(b), cols = merge(cols_of(a), cols_of(b));
    const struct entry_rule rule = {ENTRY_REVERSE, .region.uplo = GENERAL};
    FOR_SPANS(j, cols)
        FOR_SPANS(i, to)
            FOR_SPANS_IN(k, from, a.rows - i.end, a.rows - i.start)
                task_entrywise(graph, rule, at(a, k, j),
                               at(b, span(a.rows - k.end, a.rows - k.start), j));
}

void check_diagonal(struct graph *graph, enum singularity meaning, struct view a)
{
    const struct axis d = diagonal_of(a);
    FOR_SPANS(k, d)
        task_check_diagonal(graph, meaning, at(a, k, k), k.start);
}

struct gate if_regular(struct graph *graph, enum singularity meaning, struct view a)
{
    struct gate gate = gate_open(graph, STRICT);
    check_diagonal(graph, meaning, a);
    gate_branch(graph, &gate, IF_PASSED);
    return gate;
}

void check_bound(struct graph *graph, struct entry_rule rule, struct view a)
{
    const struct axis rows = rows_of(a), cols = cols_of(a);
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            if (reaches(rule.region, i, j))
                task_check_bound(graph, placed_at(rule, i, j), at(a, i, j));
}

void convert(struct graph *graph, struct view a, struct view b)
{
    if (is_single(precision_of(b)) && !is_single(precision_of(a)))
        check_bound(graph,
                    (struct entry_rule){ENTRY_FLAG_BEYOND, {.uplo = GENERAL}, .alpha.re = FLT_MAX},
                    a);
    lacpy(graph, GENERAL, a, b);
}

void symmetrize(struct graph *graph, bool hermitian, enum uplo given, struct view a)
{
    entrywise(graph,
              (struct entry_rule){ENTRY_COPY, .region = region_of(flip(given), WITHOUT_DIAGONAL)},
              mirrored(hermitian, a), a);
    if (hermitian && is_complex(precision_of(a)))
        entrywise(graph,
                  (struct entry_rule){ENTRY_AFFINE, region_of(given, REAL_DIAGONAL), number(1, 0),
                                      number(-0.0, -0.0), 0},
                  NO_INPUT, a);
}

static void map_block(struct graph *graph, struct tile_functions functions, enum access access,
                      struct view a, struct span i, struct span j)
{
    const struct scope scope = scope_open(graph);
    const struct view own = block_in_place(graph, a.storage, span(a.row + i.start, a.row + i.end),
                                           span(a.col + j.start, a.col + j.end));
    HINT(graph, .is_local = true);
    if (own.storage)
        task_map(graph, functions, access, i.start, j.start, own);
    scope_close(graph, scope);
}

static struct axis with_blocks(struct axis tiles, int64_t block, int64_t offset)
{
    return merge(tiles, (struct axis){tiles.length, 1, {{block, offset % block}}});
}

void map(struct graph *graph, enum uplo uplo, enum access access, struct view a,
         struct tile_functions functions)
{
    const struct block_cyclic *blocks = blocks_layout(a.storage);
    const struct axis rows = blocks ? with_blocks(rows_of(a), blocks->mb, a.row) : rows_of(a),
                      cols = blocks ? with_blocks(cols_of(a), blocks->nb, a.col) : cols_of(a);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            /* The function may leave the other triangle of a tile as it is. */
            const bool partly =
                uplo != GENERAL && reaches(region_of(flip(uplo), WITHOUT_DIAGONAL), i, j);
            if (!reaches(region_of(uplo, WITH_DIAGONAL), i, j))
                continue;
            if (blocks)
                map_block(graph, functions, access | (partly ? READ : 0), a, i, j);
            else
                task_map(graph, functions, access | (partly ? READ : 0), i.start, j.start,
                         at(a, i, j));
        }
    }
}

/* It also stands for all routines that no family names. */
FAMILY(entrywise, "lacpy laset lascal geadd symmetrize lange lansy lanhe lantr argmax", ENTRYWISE,
       .flops = m * n, .lapack_passes = 1);
