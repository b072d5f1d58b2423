#include "scheduler/trace/trace.h"

#include "scheduler/base/error.h"
#include "scheduler/base/settings.h"
#include "scheduler/runtime/journal.h"
#include "scheduler/runtime/runtime.h"
#include "scheduler/trace/replay.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <spawn.h>
#include <starpu.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define RAW_NAME "trace.fxt"
#define TOOL "starpu_fxt_tool"
#define LOG "conversion.log"

enum { LONGEST_FOLDER = 900 }; /* StarPU keeps the raw file's path in 1024 bytes */

static char folder[PATH_MAX], tool[PATH_MAX];
static int descriptor = -1; /* of the folder, locked while we record into it */
static int ranks;           /* 0 outside a cluster, and -1 on all ranks but the first */
static int own_rank;
static struct timespec loaded;

/* StarPU appends the rank. */
static const char *raw_file(int rank)
{
    static char name[32];
    snprintf(name, sizeof name, RAW_NAME "_%d", rank);
    return name;
}

static FILE *open_file(const char *name, const char *mode)
{
    const int flags = *mode == 'w' ? O_WRONLY | O_CREAT | O_TRUNC : O_RDWR;
    const int file = openat(descriptor, name, flags | O_CLOEXEC, DEFFILEMODE);
    return file < 0 ? NULL : fdopen(file, mode);
}

/* One that has been read is not needed again. */
static FILE *open_journal(int rank, const char *mode)
{
    char name[32];
    snprintf(name, sizeof name, "journal_%d", rank);
    FILE *file = open_file(name, mode);
    if (*mode == 'r')
        unlinkat(descriptor, name, 0);
    return file;
}

static bool try_tool(const char *directory, int length, const char *rest)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s/" TOOL, length, directory, rest);
    return access(path, X_OK) == 0 && realpath(path, tool);
}

/* Beside the StarPU library in use, or else on the PATH. */
static bool find_tool(void)
{
    Dl_info library;
    const char *slash =
        dladdr((void *)starpu_init, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (slash && try_tool(library.dli_fname, (int)(slash - library.dli_fname), "/../bin"))
        return true;
    for (const char *path = getenv("PATH"); path && *path; path += *path == ':') {
        const int length = (int)strcspn(path, ":");
        if (try_tool(path, length, ""))
            return true;
        path += length;
    }
    return false;
}

static void make_folders(const char *path)
{
    char prefix[PATH_MAX];
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] == '/' || path[end] == '\0') {
            snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
            mkdir(prefix, ACCESSPERMS);
        }
    }
}

/* An older trace is replaced, but not one that is being recorded or was made while we ran. */
static bool claim(void)
{
    struct stat raw;
    descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
        return false;
    if (fstatat(descriptor, raw_file(0), &raw, 0) != 0)
        return true;
    return raw.st_mtim.tv_sec != loaded.tv_sec ? raw.st_mtim.tv_sec < loaded.tv_sec
                                               : raw.st_mtim.tv_nsec < loaded.tv_nsec;
}

static void let_go_of_folder(void)
{
    if (descriptor >= 0)
        close(descriptor);
    descriptor = -1;
}

static void remove_files(const char *const names[])
{
    for (; *names; names++)
        unlinkat(descriptor, *names, 0);
}

static bool prepare_folder(const char *wanted)
{
    make_folders(wanted);
    if (!realpath(wanted, folder))
        return false;
    const size_t length = strlen(folder);
    errno = ENAMETOOLONG;
    if (length > LONGEST_FOLDER)
        return false;
    for (int run = 2; !claim(); run++) {
        let_go_of_folder();
        snprintf(folder + length, sizeof folder - length, "/run-%d", run);
        if (mkdir(folder, ACCESSPERMS) != 0 &&
            (errno != EEXIST || access(folder, R_OK | X_OK) != 0))
            return false;
    }
    remove_files((const char *[]){raw_file(0), "paje.trace", "dag.dot", "tasks.rec", "summary.txt",
                                  "timeline.svg", LOG, NULL});
    const int raw = openat(descriptor, raw_file(0), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    return raw >= 0 && close(raw) == 0;
}

static int open_folder(const char *wanted)
{
    if (!WITH_FXT)
        return set_error(TEGULA_ERROR_SETTING,
                         "a trace was asked for, but this build's StarPU has no FxT");
    if (!find_tool())
        return set_error(TEGULA_ERROR_SETTING, "a trace was asked for, but " TOOL
                                               " is neither beside StarPU nor on the PATH");
    if (prepare_folder(wanted))
        return 0;
    const int status =
        set_error(TEGULA_ERROR_SETTING, "the trace folder %.300s cannot be written: %s", wanted,
                  strerror(errno));
    let_go_of_folder();
    folder[0] = '\0';
    return status;
}

int trace_lead(int count)
{
    const int status = open_folder(settings_text("trace"));
    ranks = status ? 0 : count;
    return status;
}

int trace_follow(const char *shared_folder, int rank)
{
    snprintf(folder, sizeof folder, "%s", shared_folder);
    descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int raw = descriptor < 0 ? -1
                                   : openat(descriptor, raw_file(rank),
                                            O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    ranks = -1;
    own_rank = rank;
    return raw >= 0 && close(raw) == 0
               ? 0
               : set_error(TEGULA_ERROR_SETTING,
                           "the trace folder %.300s must be shared by all ranks: %s", folder,
                           strerror(errno));
}

int trace_begin(struct environment *environment)
{
    const char *wanted = settings_text("trace");
    environment_override(environment, "STARPU_FXT_TRACE", *wanted ? "1" : NULL);
    const int status = *wanted && !ranks ? open_folder(wanted) : 0;
    if (status || !*wanted)
        return status;
    if (!journal_is_open())
        journal_open(open_journal(own_rank, "w"));
    environment_override(environment, "STARPU_FXT_PREFIX", folder);
    environment_override(environment, "STARPU_FXT_SUFFIX", RAW_NAME);
    environment_override(environment, "STARPU_FXT_EVENTS",
                         "TASK|TASK_VERBOSE|DATA|WORKER|WORKER_VERBOSE|DSM|MPI");
    return 0;
}

bool trace_is_on(void)
{
    return descriptor >= 0;
}

/* In a process of its own, because the converter exits on any error. */
static bool run_tool(char *const argv[])
{
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    char log[PATH_MAX + sizeof LOG];
    snprintf(log, sizeof log, "%s/" LOG, folder);
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    const bool spawned =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT,
                                         DEFFILEMODE) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0 &&
        posix_spawn(&child, tool, &actions, NULL, argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    while (spawned && waitpid(child, &status, 0) < 0 && errno == EINTR)
        ;
    remove_files((const char *[]){"activity.data", "distrib.data", "comms.rec", "data.rec",
                                  "papi.rec", "sched_tasks.rec", "trace.rec", "trace.html", NULL});
    return spawned && status == 0;
}

static bool convert(void)
{
    const int files = ranks ? ranks : 1;
    char(*names)[PATH_MAX + 32] = calloc((size_t)files, sizeof *names),
                            **argv = calloc((size_t)files + 9, sizeof *argv);
    bool converted = false;
    if (names && argv) {
        memcpy(argv,
               (char *[]){tool, "-no-acquire", "-no-counter", "-no-events", "-no-flops", "-d",
                          folder, "-i"},
               8 * sizeof *argv);
        for (int rank = 0; rank < files; rank++)
            snprintf(argv[8 + rank] = names[rank], sizeof *names, "%s/%s", folder, raw_file(rank));
        converted = run_tool(argv);
    }
    free(names);
    free(argv);
    return converted;
}

static bool close_file(FILE *file)
{
    const bool failed = !file || ferror(file);
    return file && fclose(file) == 0 && !failed;
}

static bool write_file(const char *name, void (*print)(FILE *, const struct record *),
                       const struct record *record)
{
    FILE *file = open_file(name, "w");
    if (file)
        print(file, record);
    return close_file(file);
}

static bool read_record(struct record *record, struct trace_files files)
{
    record_read_tasks(record, files.tasks);
    record_read_transfers(record, files.paje);
    const long converted = ftell(files.tasks);
    fseek(files.graph, -2, SEEK_END); /* its closing brace */
    for (int rank = 0; rank < max64(1, ranks); rank++) {
        FILE *journal = open_journal(rank, "r");
        if (journal)
            replay_journal(record, journal, rank, files);
        record->failed |= !close_file(journal);
    }
    fputs("}\n", files.graph);
    fseek(files.tasks, converted, SEEK_SET);
    record_read_tasks(record, files.tasks);
    return record_finish(record);
}

static bool digest(void)
{
    struct record record = {
        .ranks = ranks, .first_submissions = calloc((size_t)max64(ranks, 0) + 1, sizeof(double))};
    const struct trace_files files = {open_file("tasks.rec", "r+"), open_file("paje.trace", "r+"),
                                      open_file("dag.dot", "r+")};
    /* Both the converter's numbers and ours have a decimal point, whatever the application's
     * locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    bool done = record.first_submissions && files.tasks && files.paje && files.graph &&
                read_record(&record, files) && write_file("summary.txt", print_summary, &record) &&
                write_file("timeline.svg", print_timeline, &record);
    uselocale(before);
    freelocale(plain);
    record_free(&record);
    done &= close_file(files.tasks);
    done &= close_file(files.paje);
    return close_file(files.graph) && done;
}

/* FxT and its converter go on as if nothing had happened. Sets errno. */
static bool is_cut_short(void)
{
    struct rlimit limit;
    struct statvfs disk;
    struct stat file;
    const int files = ranks ? ranks : 1;
    bool is_cut = fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail == 0;
    const int cause = is_cut ? ENOSPC : EFBIG;
    for (int k = 0; k < files + 2 && !is_cut && getrlimit(RLIMIT_FSIZE, &limit) == 0; k++)
        is_cut = fstatat(descriptor,
                         k < files    ? raw_file(k)
                         : k == files ? "paje.trace"
                                      : "tasks.rec",
                         &file, 0) == 0 &&
                 (rlim_t)file.st_size >= limit.rlim_cur;
    errno = cause;
    return is_cut;
}

static int write_files(bool ran)
{
    int status = 0;
    const bool converted = ran && convert();
    if (ran && is_cut_short())
        status = set_error(TEGULA_ERROR_SYSTEM, "the trace could not be written to %.300s: %s",
                           folder, strerror(errno));
    else if (ran && !converted)
        status = set_error(TEGULA_ERROR_SYSTEM,
                           TOOL " could not convert the trace: see %.300s/" LOG, folder);
    else if (ran && !digest())
        status =
            set_error(TEGULA_ERROR_SYSTEM, "the trace's summary could not be written to %.300s: %s",
                      folder, strerror(errno));
    else
        remove_files((const char *[]){LOG, ran ? NULL : raw_file(0), "journal_0", NULL});
    let_go_of_folder();
    return status;
}

static bool has_run;

static int trace_end(bool ran)
{
    has_run = ran && ranks;
    const bool is_whole = journal_close();
    const int cause = errno, status = trace_is_on() && !ranks ? write_files(ran) : 0;
    return status || is_whole
               ? status
               : set_error(TEGULA_ERROR_SYSTEM, "the trace could not be written to %.300s: %s",
                           folder, strerror(cause));
}

int trace_merge(void)
{
    const int status = ranks > 0 ? write_files(has_run) : 0;
    let_go_of_folder();
    ranks = own_rank = 0;
    has_run = false;
    return status;
}

const char *trace_folder(void)
{
    return folder;
}

__attribute__((constructor)) static void on_load(void)
{
    static const struct tracer tracer = {trace_begin, trace_end, trace_is_on, kernel_color};
    runtime_set_tracer(&tracer);
    clock_gettime(CLOCK_REALTIME_COARSE, &loaded); /* the clock of file times */
}
