/* Operations in which each tile stands alone. */
#include "algorithms/algorithms.h"

void lacpy(tegula_sequence *seq, enum uplo uplo, struct view a, struct view b)
{
    const struct axis rows = merge(rows_of(a), rows_of(b)), cols = merge(cols_of(a), cols_of(b));
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            if (reaches(uplo, i, j))
                task_copy(seq, uplo, i.start, j.start, at(a, i, j), at(b, i, j));
}

void map(tegula_sequence *seq, enum uplo uplo, enum access access, struct view a,
         struct tile_functions functions)
{
    struct tile_functions *kept = sequence_allocate(seq, sizeof *kept);
    if (!kept)
        return;
    *kept = functions;
    const struct axis rows = rows_of(a), cols = cols_of(a);
    FOR_SPANS(j, cols)
        FOR_SPANS(i, rows)
            if (reaches(uplo, i, j))
                task_map(seq, kept, access, i.start, j.start, at(a, i, j));
}
