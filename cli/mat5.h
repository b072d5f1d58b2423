/* The variables of a .mat file of version 5, which MATLAB's -v6 and -v7 write. matio stops at the
 * first that it does not know, such as a string or a table, so it gets only the one that is wanted.
 */
#ifndef TEGULA_CLI_MAT5_H
#define TEGULA_CLI_MAT5_H

#include "cli/source.h"

/* Returns the descriptor of a file with only the variable `name`, or without a name the only array
 * of numbers. Or -1, having refused the source unless it is damaged. */
int mat5_extract(struct source *source, const char *path, const char *name);

#endif
