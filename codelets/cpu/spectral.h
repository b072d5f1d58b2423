/* The CPU adapter's entries for the eigensolver */
#ifndef TEGULA_CODELETS_CPU_SPECTRAL_H
#define TEGULA_CODELETS_CPU_SPECTRAL_H

#include "codelets/adapter.h"

/* chase.c and apply_sweeps.c */
void cpu_chase(const struct device *dev, const struct chase *chase);
void cpu_apply_sweeps(const struct device *dev, bool adjoint, struct block v, struct block c);

/* spectral.c */
void cpu_solve_leaves(const struct device *dev, const struct leaves *leaves);
void cpu_merge_rows(const struct device *dev, const struct merge *merge, enum merge_phase phase,
                    int64_t first, int64_t count);
void cpu_merge_matrix(const struct device *dev, const struct merge *merge, int64_t row, int64_t col,
                      struct block part);
void cpu_bisect(const struct device *dev, const struct bisection *b);
struct block cpu_heevd(const struct device *dev, bool vectors, struct block a, struct block w);

#endif
