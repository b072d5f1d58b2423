/* The pictures that the commands add to a trace's folder. Each returns an exit status. */
#ifndef TEGULA_CLI_PICTURES_H
#define TEGULA_CLI_PICTURES_H

#include "cli/dense.h"

#include <stdio.h>

/* Writes NAME.svg if there is a trace. `draw` prints what lies inside it. */
int write_picture(const char *name, int width, int height, void (*draw)(FILE *, const void *),
                  const void *what);

/* spectrum.svg: a column of eigenvalues in the complex plane. */
int plot_spectrum(const struct dense *values);

#endif
