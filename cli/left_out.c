/* The formats whose libraries this build lacks. */
#include "cli/formats.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

#define LEFT_OUT_ARCHIVE(format, cause)                                                            \
    bool format##_read(struct source *source, const char *name, struct matrix *a)                  \
    {                                                                                              \
        return source_refuse(source, cause);                                                       \
    }                                                                                              \
    bool format##_write(const char *draft, struct archive_entry entry, const struct matrix *a,     \
                        struct problem *problem)                                                   \
    {                                                                                              \
        return refuse(problem, BAD_INPUT, cause);                                                  \
    }

#ifndef HAVE_MATIO
LEFT_OUT_ARCHIVE(mat, "this build has no matio, which MATLAB's files need")
#endif

#ifndef HAVE_LIBZIP
LEFT_OUT_ARCHIVE(npz, "this build has no libzip, which .npz files need")
#endif

#ifndef HAVE_LIBCSV
bool table_read(struct source *source, struct table_options given, struct dense *a)
{
    return source_refuse(
        source,
        "it is neither Matrix Market nor .npy, and this build has no libcsv, which tables need");
}
#endif

// NOLINTEND(misc-unused-parameters)
