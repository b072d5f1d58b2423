#include "cli/probes.h"

#include <string.h>

bool allocate_probes(struct dense probes[], int count, const struct dense *a,
                     struct problem *problem)
{
    bool room = true;
    for (int k = 0; k < count; k++) {
        probes[k] =
            (struct dense){.rows = probes[k].rows, .cols = PROBES, .is_complex = a->is_complex};
        room = room && dense_allocate(&probes[k], problem);
    }
    return room;
}

void free_probes(struct dense probes[], int count)
{
    for (int k = 0; k < count; k++)
        dense_free(&probes[k]);
}

void fill_probes(long double norm, const struct dense *values, struct dense *x, struct dense *wx)
{
    const double unit = norm > 0 ? (double)(1 / sqrtl(norm)) : 1;
    uint64_t state = 1;
    for (int64_t j = 0; j < PROBES; j++) {
        for (int64_t i = 0; i < x->rows; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            *dense_at(x, i, j) = state >> 63 ? unit : -unit;
            for (int part = 0; part < dense_parts(values); part++)
                dense_at(wx, i, j)[part] = dense_at(values, i, 0)[part] * *dense_at(x, i, j);
        }
    }
}

double loss_of_orthogonality(const struct dense *z, const struct dense *y, const struct dense *x,
                             struct dense *difference)
{
    memcpy(difference->values, x->values,
           (size_t)(x->rows * x->cols * dense_parts(x)) * sizeof(double));
    dense_add_product(-1, true, z, y, difference);
    return relative(dense_norm(difference), dense_norm(x));
}
