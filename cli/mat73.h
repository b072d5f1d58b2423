/* A .mat file of version 7.3, which is an HDF5 file. matio stops at the first function handle or
 * enumeration in one, so HDF5 itself reads it. */
#ifndef TEGULA_CLI_MAT73_H
#define TEGULA_CLI_MAT73_H

#include "cli/coordinates.h"

/* Reads the variable `name`, or without a name the only array of numbers. Where it fails without
 * refusing the source, the file is damaged or memory is short. */
bool mat73_read(struct source *source, const char *path, const char *name, struct matrix *a);

#endif
