/* The CUDA adapter's operations that take more than a few launches. */
#ifndef TEGULA_CODELETS_CUDA_OPERATIONS_H
#define TEGULA_CODELETS_CUDA_OPERATIONS_H

#include "codelets/adapter.h"
#include "codelets/cuda/split.h"

OPERATION(potrf) cuda_potrf;
OPERATION(potrf_panel) cuda_potrf_panel;
OPERATION(getrf) cuda_getrf;
OPERATION(signed_lu) cuda_signed_lu;
OPERATION(geqrt) cuda_geqrt;
OPERATION(residues) cuda_residues;
OPERATION(residue_product) cuda_residue_product;
OPERATION(chase) cuda_chase;
OPERATION(apply_sweeps) cuda_apply_sweeps;
OPERATION(solve_leaves) cuda_solve_leaves;
OPERATION(merge_rows) cuda_merge_rows;
OPERATION(merge_matrix) cuda_merge_matrix;
OPERATION(bisect) cuda_bisect;
OPERATION(hessenberg) cuda_hessenberg;
OPERATION(bulges) cuda_bulges;
OPERATION(transform) cuda_transform;
OPERATION(schur_step) cuda_schur_step;
OPERATION(taylor_sums) cuda_taylor_sums;
OPERATION(pivoted_panel) cuda_pivoted_panel;
OPERATION(column_step) cuda_column_step;
OPERATION(spmv) cuda_spmv;
OPERATION(sptrsv) cuda_sptrsv;
OPERATION(copy_indexed) cuda_copy_indexed;
OPERATION(vector_pass) cuda_vector_pass;
OPERATION(scalar_work) cuda_scalar_work;
OPERATION(fronts) cuda_fronts;
OPERATION(front_sweep) cuda_front_sweep;

/* False, with nothing done, if the product is better left to floating point. Its region begins at
 * the matrix's corner. */
bool split_if_wise(const struct device *dev, struct split_product p);

#endif
