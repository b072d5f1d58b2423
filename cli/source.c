#include "cli/source.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wctype.h>

enum { CHUNK = 1 << 18, LONGEST_LINE = 1 << 28 };
static const char STANDARD_INPUT[] = "the standard input";
static const double REPORT_INTERVAL = 0.5; /* seconds */

static size_t read_file(struct source *source, char *buffer, size_t count)
{
    const int got = gzread(source->file, buffer, (unsigned)count), cause = errno;
    int error = Z_OK;
    gzerror(source->file, &error);
    if (error == Z_MEM_ERROR)
        source_lacks_memory(source);
    else if (error != Z_OK)
        source_refuse(source, "%s",
                      error == Z_ERRNO       ? strerror(cause)
                      : error == Z_BUF_ERROR ? "the gzip data is cut short"
                                             : "the gzip data is damaged");
    return error == Z_OK ? (size_t)got : 0;
}

bool source_open(struct source *source, const char *path, struct problem *problem)
{
    static bool input_is_used;
    struct stat status;
    const bool is_input = strcmp(path, "-") == 0;
    if (is_input && input_is_used)
        return refuse(problem, BAD_INPUT, "only one file can be -, the standard input");
    input_is_used |= is_input;
    *source = (struct source){is_input ? STANDARD_INPUT : path, problem,
                              is_input ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe"),
                              .read = read_file};
    if (!source->file)
        return refuse(problem, errno == ENOMEM || errno == EMFILE ? NO_RESOURCES : BAD_INPUT,
                      "%s: %s", path, strerror(errno));
    if (isatty(STDERR_FILENO) && stat(path, &status) == 0)
        source->size = (double)status.st_size;
    source->next_report = wall_seconds() + REPORT_INTERVAL;
    return true;
}

static void erase_progress(struct source *source)
{
    if (source->reported)
        fputs("\r\033[K", stderr);
}

void source_close(struct source *source)
{
    erase_progress(source);
    gzclose(source->file);
    if (source->copy > 0)
        close(source->copy);
    free(source->buffer);
}

static void show_progress(struct source *source)
{
    if (source->size == 0 || wall_seconds() < source->next_report)
        return;
    erase_progress(source);
    fprintf(stderr, "reading %s: %.0f%%", source->path,
            100 * (double)gzoffset(source->file) / source->size);
    source->reported = true;
    source->next_report = wall_seconds() + REPORT_INTERVAL;
}

static bool make_room(struct source *source)
{
    const size_t kept = source->end - source->start;
    if (source->start > 0)
        memmove(source->buffer, source->buffer + source->start, kept);
    source->start = 0;
    source->end = kept;
    if (kept + CHUNK < source->capacity)
        return true;
    const size_t capacity = 2 * (kept + CHUNK);
    char *larger = kept < LONGEST_LINE ? realloc(source->buffer, capacity) : NULL;
    if (!larger)
        return kept < LONGEST_LINE
                   ? source_lacks_memory(source)
                   : source_refuse(source, "the next line is too long to hold in memory");
    source->buffer = larger;
    source->capacity = capacity;
    return true;
}

/* Reads on, and always leaves room for a terminator. False if nothing more came. */
static bool fill(struct source *source)
{
    if (source->ended || source->problem->status || !make_room(source))
        return false;
    const size_t count = source->read(source, source->buffer + source->end, CHUNK);
    source->end += count;
    source->ended = count == 0;
    show_progress(source);
    return !source->ended;
}

static bool has(struct source *source, size_t count)
{
    while (source->end - source->start < count)
        if (!fill(source))
            return false;
    return true;
}

const char *source_preview(struct source *source)
{
    has(source, CHUNK);
    if (!source->buffer)
        return "";
    source->buffer[source->end] = '\0';
    return source->buffer + source->start;
}

const char *source_as_file(struct source *source)
{
    static char name[32];
    struct stat status;
    if (source->path != STANDARD_INPUT && gzdirect(source->file) &&
        stat(source->path, &status) == 0 && S_ISREG(status.st_mode))
        return source->path;
    bool copied = (source->copy = memfd_create("tegula", MFD_CLOEXEC)) > 0;
    for (double room = available_memory() / 2; copied && has(source, 1);
         source->start = source->end) {
        const size_t count = source->end - source->start;
        copied = (room -= (double)count) > 0 &&
                 write(source->copy, source->buffer + source->start, count) == (ssize_t)count;
    }
    snprintf(name, sizeof name, "/proc/self/fd/%d", source->copy);
    return (copied || source_lacks_memory(source)) && !source->problem->status ? name : NULL;
}

bool source_begin_text(struct source *source)
{
    if (source_skip(source, "\xFF\xFE") || source_skip(source, "\xFE\xFF"))
        return source_refuse(source, "the text is UTF-16: save it as UTF-8 or ASCII");
    source_skip(source, "\xEF\xBB\xBF");
    return true;
}

bool source_skip(struct source *source, const char *bytes)
{
    const size_t count = strlen(bytes);
    return has(source, count) && memcmp(source->buffer + source->start, bytes, count) == 0 &&
           source_bytes(source, count);
}

const char *source_bytes(struct source *source, size_t count)
{
    if (!has(source, count))
        return NULL;
    source->start += count;
    return source->buffer + source->start - count;
}

char *source_line(struct source *source)
{
    size_t length = 0;
    bool terminated = false;
    while (!terminated && has(source, length + 1)) {
        source->buffer[source->end] = '\0';
        length += strcspn(source->buffer + source->start + length, "\r\n");
        terminated = source->start + length < source->end;
    }
    const char last = (char)(terminated ? source->buffer[source->start + length] : 0);
    const bool crlf = terminated && last == '\r' && has(source, length + 2) &&
                      source->buffer[source->start + length + 1] == '\n';
    if (source->problem->status || (!terminated && length == 0))
        return NULL;
    source->line++;
    if (terminated && !last) {
        source_refuse(source, "a zero byte: this is not plain text");
        return NULL;
    }
    char *line = source->buffer + source->start;
    line[length] = '\0';
    source->start += length + terminated + crlf;
    return line;
}

static bool refuse_here(struct source *source, int status, const char *cause)
{
    if (source->line == 0)
        return refuse(source->problem, status, "%s: %s", source->path, cause);
    return refuse(source->problem, status, "%s: line %" PRId64 ": %s", source->path, source->line,
                  cause);
}

/* A cause may quote the file, and goes to a terminal. */
static void make_printable(char *text)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), own = uselocale(utf8);
    for (int length = 0; *text; text += length) {
        wchar_t letter = 0;
        if ((length = mbtowc(&letter, text, MB_CUR_MAX)) < 1 || !iswprint((wint_t)letter))
            memset(text, '?', (size_t)(length = 1));
    }
    if (utf8)
        freelocale(uselocale(own));
}

bool source_refuse(struct source *source, const char *format, ...)
{
    if (source->problem->status)
        return false;
    char cause[384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    make_printable(cause);
    return refuse_here(source, BAD_INPUT, cause);
}

void add_to_list(char list[LIST_SIZE], const char *name, size_t length)
{
    const size_t used = strlen(list);
    if (used + length + sizeof ", , ..." <= LIST_SIZE)
        snprintf(list + used, LIST_SIZE - used, "%s%.*s", used ? ", " : "", (int)length, name);
    else if (!strstr(list, ", ..."))
        snprintf(list + used, LIST_SIZE - used, ", ...");
}

bool source_refuse_name(struct source *source, const char *name, const char *list)
{
    if (!*list)
        return source_refuse(source, "it holds no array");
    return name ? source_refuse(source, "it has no array \"%.64s\", only: %s", name, list)
                : source_refuse(source, "it holds several arrays, so pick one with FILE:NAME: %s",
                                list);
}

bool source_lacks_memory(struct source *source)
{
    return refuse(source->problem, NO_RESOURCES, "%s: there is no memory to read it", source->path);
}

bool source_allocate(struct source *source, struct dense *a)
{
    struct problem problem = {0};
    return dense_allocate(a, &problem) || refuse_here(source, problem.status, problem.text);
}
