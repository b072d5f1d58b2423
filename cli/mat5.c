#include "cli/mat5.h"

#include <matio.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER = 128, TAG = 8, FLAGS = 16, HEAD = 1024, CHUNK = 1 << 16 };

/* One at the top of the file, whose bytes come out inflated, its own tag first. */
struct element {
    FILE *file;
    bool is_big_endian, is_compressed, has_ended;
    int64_t left;
    z_stream stream;
    unsigned char input[CHUNK];
};

static uint32_t word_at(const struct element *e, const unsigned char *bytes)
{
    uint32_t word = 0;
    for (int k = 0; k < 4; k++)
        word = word << 8 | bytes[e->is_big_endian ? k : 3 - k];
    return word;
}

/* Returns where the next one begins, or 0 if there is none here. */
static int64_t open_element(struct element *e, int64_t start)
{
    unsigned char tag[TAG];
    if (fseeko(e->file, start, SEEK_SET) != 0 || fread(tag, TAG, 1, e->file) != 1)
        return 0;
    const int64_t length = word_at(e, tag + 4);
    e->is_compressed = word_at(e, tag) == MAT_T_COMPRESSED;
    e->has_ended = false;
    e->left = e->is_compressed ? length : TAG + length;
    e->stream.avail_in = 0;
    const bool opened =
        e->is_compressed ? inflateReset(&e->stream) == Z_OK
                         : word_at(e, tag) == MAT_T_MATRIX && fseeko(e->file, start, SEEK_SET) == 0;
    return opened ? start + TAG + length : 0;
}

static size_t take_input(struct element *e, unsigned char *bytes, size_t count)
{
    count = fread(bytes, 1, (int64_t)count < e->left ? count : (size_t)e->left, e->file);
    e->left -= (int64_t)count;
    return count;
}

static size_t read_element(struct element *e, unsigned char *bytes, size_t count)
{
    if (!e->is_compressed) {
        count = take_input(e, bytes, count);
        e->has_ended = e->left == 0;
        return count;
    }
    e->stream.next_out = bytes;
    e->stream.avail_out = (uInt)count;
    for (int status = Z_OK; status == Z_OK && !e->has_ended && e->stream.avail_out > 0;) {
        if (e->stream.avail_in == 0)
            e->stream.avail_in = (uInt)take_input(e, e->stream.next_in = e->input, CHUNK);
        e->has_ended = (status = inflate(&e->stream, Z_NO_FLUSH)) == Z_STREAM_END;
    }
    e->stream.next_out = NULL;
    return count - e->stream.avail_out;
}

struct head {
    unsigned char bytes[HEAD + 64];
    size_t count;
    bool holds_numbers;
    char name[64];
};

/* An object has no sizes before its name. Some programs give those two another type than MATLAB. */
static bool read_head(struct element *e, struct head *h)
{
    *h = (struct head){0};
    h->count = read_element(e, h->bytes, HEAD);
    const uint32_t class = word_at(e, h->bytes + TAG + TAG) & 0xFF;
    const int low = e->is_big_endian ? 3 : 0;
    unsigned char *sizes = h->bytes + TAG + FLAGS;
    const size_t at =
        TAG + FLAGS +
        (class == MAT_C_OPAQUE ? 0 : TAG + ((size_t)word_at(e, sizes + 4) + 7) / 8 * 8);
    if (at + TAG > h->count)
        return word_at(e, h->bytes + 4) == 0;
    const uint32_t short_length = word_at(e, h->bytes + at) >> 16,
                   length = short_length ? short_length : word_at(e, h->bytes + at + 4);
    snprintf(h->name, sizeof h->name, "%.*s",
             (int)(length < sizeof h->name ? length : sizeof h->name),
             (char *)h->bytes + at + (short_length ? 4 : TAG));
    h->holds_numbers = class >= MAT_C_SPARSE && class <= MAT_C_UINT64 && *h->name;
    sizes[low] = MAT_T_INT32;
    h->bytes[at + low] = MAT_T_INT8;
    return true;
}

static bool copy_element(struct source *source, struct element *e,
                         const unsigned char header[HEADER], int copy)
{
    static unsigned char bytes[CHUNK];
    struct head h;
    if (!read_head(e, &h))
        return false;
    if (!h.holds_numbers)
        return source_refuse(source, "\"%s\" is not an array of numbers", h.name);
    int64_t left = TAG + (int64_t)word_at(e, h.bytes + 4) - (int64_t)h.count;
    bool copied = (double)left < available_memory() && write(copy, header, HEADER) == HEADER &&
                  write(copy, h.bytes, h.count) == (ssize_t)h.count;
    for (size_t count = 0; copied && left >= 0 && (count = read_element(e, bytes, CHUNK));
         left -= (int64_t)count)
        copied = write(copy, bytes, count) == (ssize_t)count;
    return copied ? e->has_ended : source_lacks_memory(source);
}

/* Returns where it begins, or 0. */
static int64_t find_element(struct source *source, struct element *e, const char *name)
{
    char list[LIST_SIZE] = "";
    struct stat file;
    struct head h;
    int64_t found = 0, count = 0, start = HEADER;
    for (int64_t next = 0; (next = open_element(e, start)) && read_head(e, &h); start = next) {
        if (name && strcmp(h.name, name) == 0)
            return start;
        if (h.holds_numbers) {
            add_to_list(list, h.name, strlen(h.name));
            found = count++ == 0 && !name ? start : 0;
        }
    }
    if (fstat(fileno(e->file), &file) != 0 || start > file.st_size || start + TAG <= file.st_size)
        return 0;
    return found ? found : source_refuse_name(source, name, list);
}

int mat5_extract(struct source *source, const char *path, const char *name)
{
    struct element e = {.file = fopen(path, "re")};
    unsigned char header[HEADER];
    int copy = -1;
    if (e.file && fread(header, HEADER, 1, e.file) == 1 && inflateInit(&e.stream) == Z_OK) {
        e.is_big_endian = header[HEADER - 2] == 'M';
        const int64_t start = find_element(source, &e, name);
        if (start && open_element(&e, start) && (copy = memfd_create("tegula", MFD_CLOEXEC)) >= 0 &&
            !copy_element(source, &e, header, copy)) {
            close(copy);
            copy = -1;
        }
        inflateEnd(&e.stream);
    }
    if (e.file)
        fclose(e.file);
    return copy;
}
