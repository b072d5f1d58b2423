/* The calling thread's last failure. */
#ifndef TEGULA_SCHEDULER_BASE_ERROR_H
#define TEGULA_SCHEDULER_BASE_ERROR_H

#include "tegula.h"

enum { MESSAGE_SIZE = 512 };

/* Stores the sentence and returns `status`. */
int set_error(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *last_error(void);

#endif
