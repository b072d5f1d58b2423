#include "api/checks.h"

#include <inttypes.h>
#include <string.h>

int check_flag(struct call *call, int position, const char *name, int flag, const char *letters)
{
    const int letter = flag >= 'a' && flag <= 'z' ? flag - 'a' + 'A' : flag;
    call_sign(call, &letter, sizeof letter);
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
    call_sign(call, &size, sizeof size);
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

void check_array(struct call *call, int position, const char *name, enum precision precision,
                 const void *array, int64_t rows, int64_t cols, int64_t ld)
{
    const int64_t size = entry_size(precision);
    const int64_t alignment = is_complex(precision) ? size / 2 : size;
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

void check_within(struct call *call, int position, const char *name, int64_t value, int64_t most)
{
    call_require(call, value >= 0 && value <= most, position,
                 "%s is %" PRId64 ", but must be from 0 to %" PRId64, name, value, most);
}

void check_sizes(struct call *call, int position, int64_t m, int64_t n)
{
    check_size(call, position, "m", m);
    check_size(call, position + 1, "n", n);
}

enum side check_side(struct call *call, int position, tegula_side side)
{
    return check_flag(call, position, "side", (int)side, "LR");
}

enum diag check_diag(struct call *call, int position, tegula_diag diag)
{
    return check_flag(call, position, "diag", (int)diag, "NU");
}

int check_trans(struct call *call, int position, tegula_trans trans)
{
    return check_flag(call, position, "trans", (int)trans, "NTC");
}

bool check_adjoint(struct call *call, int position, tegula_trans trans)
{
    return check_flag(call, position, "trans", (int)trans,
                      is_complex(call->precision) ? "NC" : "NTC") != 'N';
}

int check_norm(struct call *call, int position, tegula_norm norm, bool for_condition)
{
    const int letter =
        check_flag(call, position, "norm", (int)norm, for_condition ? "O1I" : "MO1IFE");
    return letter == '1' ? 'O' : letter == 'E' ? 'F' : letter;
}

void check_scalar(struct call *call, int position, const char *name, double complex value,
                  bool must_be_real)
{
    call_sign(call, &value, sizeof value);
    call_require(call, cimag(value) == 0 || (is_complex(call->precision) && !must_be_real),
                 position, "%s has an imaginary part, but must be real here", name);
}

void check_host_pointer(struct call *call, int position, const char *name, const void *pointer,
                        int64_t length)
{
    if (length > 0 && call_require(call, pointer, position, "%s is NULL", name))
        call_require(call, memory_of(pointer).kind != GPU_MEMORY, position,
                     "%s lies in GPU memory, but must be on the host", name);
}
