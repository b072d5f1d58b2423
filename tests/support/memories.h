/* Arrays in the kinds of memory that need a GPU. */
#ifndef TEGULA_TESTS_SUPPORT_MEMORIES_H
#define TEGULA_TESTS_SUPPORT_MEMORIES_H

#include "tests/support/arrays.h"

/* A copy in 'P' pinned, 'M' managed, 'G' GPU or 'H' ordinary host memory, until the test ends. */
struct array placed(char memory, struct array a);

/* With any entries. It skips the test unless the GPU has room for four such. */
struct array large_gpu_array(char precision, int64_t rows, int64_t cols);

/* A copy in ordinary host memory. */
struct array fetched(struct array a);

/* The letters of the kinds that this test can use. */
const char *memories(void);

/* Starts a kernel that dawdles, then copies one GPU array to another, and does not wait for it. */
void copy_slowly(struct array from, struct array to);

/* Starts a kernel that dawdles on nearly all of the GPU, and does not wait for it. */
void occupy_gpu(void);

/* Takes all but `left` bytes of the GPU's free memory until the test ends. */
void fill_gpu(int64_t left);

#endif
