/* Operations in which each tile stands alone. */
#include "algorithms/algorithms.h"

static struct entry_rule placed_at(struct entry_rule rule, struct span i, struct span j)
{
    rule.region.row = i.start;
    rule.region.col = j.start;
    return rule;
}

void entrywise(tegula_sequence *seq, struct entry_rule rule, struct view a, struct view b)
{
    const bool alike = rule.operation <= ENTRY_ADD;
    const struct axis rows = alike ? merge(rows_of(a), rows_of(b)) : rows_of(b);
    const struct axis cols = alike ? merge(cols_of(a), cols_of(b)) : cols_of(b);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows)
            if (reaches(rule.region, i, j))
                task_entrywise(seq, placed_at(rule, i, j), alike ? at(a, i, j) : a, at(b, i, j));
        if (alike &&
            rows.length > rows.grid[0].period) /* a single tile is part of some larger step */
            end_step(seq);
    }
}

void apply(tegula_sequence *seq, enum entry_operation operation, struct view a, struct view b)
{
    entrywise(seq, (struct entry_rule){operation, .region.uplo = GENERAL}, a, b);
}

void lacpy(tegula_sequence *seq, enum uplo uplo, struct view a, struct view b)
{
    entrywise(seq, (struct entry_rule){ENTRY_COPY, .region.uplo = uplo}, a, b);
}

void laset(tegula_sequence *seq, enum uplo uplo, double complex off_diagonal,
           double complex diagonal, struct view a)
{
    entrywise(seq,
              (struct entry_rule){
                  ENTRY_SET, {.uplo = uplo}, number_of(off_diagonal), number_of(diagonal), 0},
              NO_INPUT, a);
}

/* Adding -0 changes nothing, not even the sign of a zero. */
void scale(tegula_sequence *seq, struct region region, double complex alpha, struct view a)
{
    if (alpha != 1)
        entrywise(seq,
                  (struct entry_rule){alpha == 0 ? ENTRY_SET : ENTRY_AFFINE, region,
                                      number_of(alpha),
                                      alpha == 0 ? number(0, 0) : number(-0.0, -0.0), 0},
                  NO_INPUT, a);
}

void geadd(tegula_sequence *seq, struct region region, double complex alpha, struct view a,
           double complex beta, struct view b)
{
    entrywise(seq, (struct entry_rule){ENTRY_ADD, region, number_of(alpha), number_of(beta), 0}, a,
              b);
}

void reverse(tegula_sequence *seq, struct view a, struct view b)
{
    const struct axis from = rows_of(a), to = rows_of(b), cols = merge(cols_of(a), cols_of(b));
    const struct entry_rule rule = {ENTRY_REVERSE, .region.uplo = GENERAL};
    FOR_SPANS(j, cols)
        FOR_SPANS(i, to)
            FOR_SPANS_IN(k, from, a.rows - i.end, a.rows - i.start)
                task_entrywise(seq, rule, at(a, k, j),
                               at(b, span(a.rows - k.end, a.rows - k.start), j));
}

void check_diagonal(tegula_sequence *seq, enum singularity meaning, struct view a)
{
    const struct axis d = diagonal_of(a);
    FOR_SPANS(k, d)
        task_check_diagonal(seq, meaning, at(a, k, k), k.start);
}

void check_bound(tegula_sequence *seq, struct entry_rule rule, struct view a)
{
    const struct axis rows = rows_of(a), cols = cols_of(a);
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            if (reaches(rule.region, i, j))
                task_check_bound(seq, placed_at(rule, i, j), at(a, i, j));
}

void map(tegula_sequence *seq, enum uplo uplo, enum access access, struct view a,
         struct tile_functions functions)
{
    struct tile_functions *kept = sequence_allocate(seq, sizeof *kept);
    if (!kept)
        return;
    *kept = functions;
    const struct axis rows = rows_of(a), cols = cols_of(a);
    FOR_SPANS(j, cols) {
        FOR_SPANS(i, rows) {
            /* The function may leave the other triangle of a tile as it is. */
            const bool partly =
                uplo != GENERAL && reaches(region_of(flip(uplo), WITHOUT_DIAGONAL), i, j);
            if (reaches(region_of(uplo, WITH_DIAGONAL), i, j))
                task_map(seq, kept, access | (partly ? READ : 0), i.start, j.start, at(a, i, j));
        }
    }
}
