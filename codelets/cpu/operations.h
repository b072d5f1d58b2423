/* The CPU adapter's operations that are not calls of OpenBLAS. */
#ifndef TEGULA_CODELETS_CPU_OPERATIONS_H
#define TEGULA_CODELETS_CPU_OPERATIONS_H

#include "codelets/adapter.h"

OPERATION(entrywise) cpu_entrywise;
OPERATION(entrywise_batch) cpu_entrywise_batch;
OPERATION(reduce) cpu_reduce;
OPERATION(interchange) cpu_interchange;
OPERATION(check_diagonal) cpu_check_diagonal;
OPERATION(residues) cpu_residues;
OPERATION(residue_product) cpu_residue_product;
OPERATION(chase) cpu_chase;
OPERATION(apply_sweeps) cpu_apply_sweeps;
OPERATION(solve_leaves) cpu_solve_leaves;
OPERATION(merge_rows) cpu_merge_rows;
OPERATION(merge_matrix) cpu_merge_matrix;
OPERATION(bisect) cpu_bisect;
OPERATION(batch) cpu_batch;
OPERATION(hessenberg) cpu_hessenberg;
OPERATION(bulges) cpu_bulges;
OPERATION(schur_step) cpu_schur_step;
OPERATION(taylor_sums) cpu_taylor_sums;
OPERATION(pivoted_panel) cpu_pivoted_panel;
OPERATION(column_step) cpu_column_step;
OPERATION(spmv) cpu_spmv;
OPERATION(sptrsv) cpu_sptrsv;
OPERATION(copy_indexed) cpu_copy_indexed;
OPERATION(vector_pass) cpu_vector_pass;
OPERATION(scalar_work) cpu_scalar_work;
OPERATION(fronts) cpu_fronts;

#endif
