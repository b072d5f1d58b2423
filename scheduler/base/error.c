#include "scheduler/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_SIZE];

int set_error(int status, const char *format, ...)
{
    char next[MESSAGE_SIZE]; /* the arguments may quote the current message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, sizeof message);
    return status;
}

const char *last_error(void)
{
    return message;
}
