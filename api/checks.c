#include "api/checks.h"

#include <inttypes.h>
#include <string.h>

int check_flag(struct call *call, int position, const char *name, int flag, const char *letters)
{
    const int letter = flag >= 'a' && flag <= 'z' ? flag - 'a' + 'A' : flag;
    const bool printable = letter > ' ' && letter <= '~';
    if (printable && strchr(letters, letter))
        return letter;
    if (printable)
        call_require(call, false, position, "%s is '%c', but must be one of the letters %s", name,
                     flag, letters);
    else
        call_require(call, false, position, "%s is %d, but must be one of the letters %s", name,
                     flag, letters);
    return letters[0];
}

enum uplo check_uplo(struct call *call, int position, tegula_uplo uplo)
{
    return check_flag(call, position, "uplo", (int)uplo, "LU");
}

enum precision check_precision(struct call *call, int position, tegula_precision precision)
{
    static const char letters[] = "SDCZ";
    return (enum precision)(
        strchr(letters, check_flag(call, position, "precision", (int)precision, letters)) -
        letters);
}

enum access check_access(struct call *call, int position, tegula_access access)
{
    const int letter = check_flag(call, position, "access", (int)access, "RWB");
    return letter == TEGULA_READ ? READ : letter == TEGULA_WRITE ? WRITE : READ_WRITE;
}

void check_size(struct call *call, int position, const char *name, int64_t size)
{
    call_require(call, size >= 0, position, "%s is %" PRId64 ", but may not be negative", name,
                 size);
}

void check_shape(struct call *call, int position, const char *name, struct view a, int64_t rows,
                 int64_t cols)
{
    call_require(call, a.rows == rows && a.cols == cols, position,
                 "%s is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x %" PRId64, name,
                 a.rows, a.cols, rows, cols);
}

void check_square(struct call *call, int position, const char *name, struct view a)
{
    call_require(call, a.rows == a.cols, position,
                 "%s is %" PRId64 " x %" PRId64 ", but must be square", name, a.rows, a.cols);
}

void check_array(struct call *call, int position, const char *name, const void *array, int64_t rows,
                 int64_t cols, int64_t ld)
{
    const int64_t size = entry_size(call->precision);
    const int64_t alignment = is_complex(call->precision) ? size / 2 : size;
    if (rows > 0 && cols > 0) {
        call_require(call, array, position, "%s is NULL", name);
        call_require(call, (uintptr_t)array % (uintptr_t)alignment == 0, position,
                     "%s is not aligned for its type", name);
    }
    call_require(call, ld >= max64(1, rows), position + 1,
                 "ld%s is %" PRId64 ", but must be at least %" PRId64, name, ld, max64(1, rows));
    call_require(call, rows == 0 || (double)ld * (double)cols * (double)size < 0x1p62, position + 1,
                 "ld%s is %" PRId64 ", and no memory is that large", name, ld);
}
