/* Chooses and vets the directory, reads and writes its entries, and keeps it within its cap. */
#include "runtime/disk_cache.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Temporary storage is often memory. The cap holds a thousand plans or more. */
enum { DIRECTORY_BYTES = 256 << 20, MOST_ENTRY_BYTES = 64 << 20 };
enum { NAME_CAPACITY = 80, HASH_DIGITS = 16, HEADER_BYTES = 16 };

static const int64_t MAGIC = 0x0a31207466666577; /* "wefft 1\n", on a little-endian machine */
static const char SUFFIX[] = ".wefft", READ_ONLY[] = "read-only";

/* ---- The directory ---- */

static bool is_in_home(const char *path) {
    const char *home = getenv("HOME");
    size_t length = home ? strlen(home) : 0;
    while (length > 0 && home[length - 1] == '/')
        length--;
    return length > 0 && strncmp(path, home, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

static bool set_default_path(wf_disk *disk) {
    const char *root = getenv("TMPDIR");
    if (!root || root[0] != '/' || is_in_home(root))
        root = "/tmp";
    return snprintf(disk->path, sizeof disk->path, "%s/wefft-%lu", root, (unsigned long)geteuid()) <
           WF_PATH_CAPACITY;
}

/* Absolute, since the program may change its directory. */
static bool set_named_path(const char *path, wf_disk *disk) {
    disk->named = true;
    if (!path[0] || (path[0] != '/' && !getcwd(disk->path, sizeof disk->path)))
        return false;
    size_t used = strlen(disk->path), room = sizeof disk->path - used;
    return (size_t)snprintf(disk->path + used, room, "%s%s", used ? "/" : "", path) < room;
}

void wf_disk_from_setting(const char *setting, wf_disk *disk) {
    *disk = (wf_disk){.mode = WF_DISK_READ_WRITE, .most_bytes = DIRECTORY_BYTES};
    const char *path = setting ? setting : "";
    size_t word = strcspn(path, ":");
    if (word == strlen(READ_ONLY) && strncmp(path, READ_ONLY, word) == 0) {
        disk->mode = WF_DISK_READ_ONLY;
        path += word + (path[word] == ':');
    }
    bool off = setting && strcmp(setting, "off") == 0;
    if (off || !(path[0] ? set_named_path(path, disk) : set_default_path(disk)))
        *disk = (wf_disk){.mode = WF_DISK_OFF};
}

bool wf_same_disk(const wf_disk *a, const wf_disk *b) {
    return a->mode == b->mode && a->named == b->named && strcmp(a->path, b->path) == 0;
}

/* Others may read a named directory, so that a site can share it. Failures show on opening it. */
static void make_directory(const wf_disk *disk) {
    char parent[WF_PATH_CAPACITY];
    memcpy(parent, disk->path, sizeof parent);
    for (char *end = parent; disk->named && (end = strchr(end + 1, '/')); *end = '/') {
        *end = '\0';
        (void)mkdir(parent, 0755);
    }
    (void)mkdir(disk->path, disk->named ? 0755 : 0700);
}

/* Entries are code. Unless the user vouches for a directory, nobody else may be able to fill it. */
static bool is_trusted(const wf_disk *disk, int directory) {
    struct stat facts;
    if (disk->named && disk->mode != WF_DISK_READ_WRITE)
        return true;
    return fstat(directory, &facts) == 0 && facts.st_uid == geteuid() &&
           !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

/* -1 on failure. All else goes through the descriptor, so the directory cannot be swapped. */
static int open_directory(const wf_disk *disk) {
    int directory =
        open(disk->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (disk->named ? 0 : O_NOFOLLOW));
    if (directory < 0 || is_trusted(disk, directory))
        return directory;
    (void)close(directory);
    return -1;
}

static wefft_status refuse_directory(const char *path, int error) {
    char reason[128] = "";
    (void)strerror_r(error, reason, sizeof reason);
    return WF_INVALID("cannot write to the directory \"%s\": %s", path, reason);
}

wefft_status wf_disk_for_precompiling(const char *directory, wf_disk *disk) {
    *disk = (wf_disk){.mode = WF_DISK_PRECOMPILE};
    if (!set_named_path(directory, disk))
        return refuse_directory(directory, directory[0] ? ENAMETOOLONG : ENOENT);
    make_directory(disk);
    int opened = open_directory(disk);
    if (opened < 0)
        return refuse_directory(directory, errno);
    (void)close(opened);
    return WEFFT_OK;
}

/* ---- The cap ---- */

typedef struct listed_file {
    char name[NAME_CAPACITY];
    int64_t bytes;
    double used;
} listed_file;

/* An entry, or the draft of one. A named directory may hold other files. */
static bool is_ours(const char *name) {
    return strspn(name, "0123456789abcdef") == HASH_DIGITS && strlen(name) < NAME_CAPACITY &&
           strncmp(name + HASH_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static size_t list_files(DIR *listing, listed_file **files) {
    size_t count = 0, capacity = 0;
    struct stat facts;
    for (const struct dirent *found; (found = readdir(listing));) {
        if (!is_ours(found->d_name) ||
            fstatat(dirfd(listing), found->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (count == capacity) {
            capacity = 2 * capacity + 256;
            listed_file *more = realloc(*files, capacity * sizeof *more);
            if (!more)
                break;
            *files = more;
        }
        listed_file *file = &(*files)[count++];
        memcpy(file->name, found->d_name, strlen(found->d_name) + 1);
        file->bytes = facts.st_size;
        file->used = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
    }
    return count;
}

static int latest_first(const void *a, const void *b) {
    double left = ((const listed_file *)a)->used, right = ((const listed_file *)b)->used;
    return (left < right) - (left > right);
}

static void trim(int directory, int64_t kept_bytes) {
    int own = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = own < 0 ? NULL : fdopendir(own);
    if (!listing) {
        if (own >= 0)
            (void)close(own);
        return;
    }
    listed_file *files = NULL;
    size_t count = list_files(listing, &files);
    (void)closedir(listing);
    if (count > 0)
        qsort(files, count, sizeof *files, latest_first);
    for (size_t i = 0; i < count; i++) {
        kept_bytes -= files[i].bytes;
        if (kept_bytes < 0)
            (void)unlinkat(directory, files[i].name, 0);
    }
    free(files);
}

/* Adding up the files takes milliseconds, so each time it leaves room for many more writes. */
static void respect_cap(wf_disk *disk, int directory, int64_t written) {
    if (disk->mode == WF_DISK_PRECOMPILE ||
        atomic_fetch_sub(&disk->unchecked_room, written) >= written)
        return;
    int64_t room = disk->most_bytes / 32;
    atomic_store(&disk->unchecked_room, room);
    trim(directory, disk->most_bytes - room);
}

/* ---- Entries ---- */

static void name_entry(wf_slice key, char name[NAME_CAPACITY]) {
    (void)snprintf(name, NAME_CAPACITY, "%016" PRIx64 "%s", wf_checksum(key), SUFFIX);
}

static bool read_whole(int file, wf_bytes *whole) {
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size < HEADER_BYTES ||
        facts.st_size > MOST_ENTRY_BYTES)
        return false;
    whole->capacity = (size_t)facts.st_size;
    whole->data = malloc(whole->capacity);
    while (whole->data && whole->size < whole->capacity) {
        ssize_t got = read(file, whole->data + whole->size, whole->capacity - whole->size);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        whole->size += got > 0 ? (size_t)got : 0;
    }
    return whole->data;
}

/* Leaves only the contents, at the start, where they are aligned. */
static bool unwrap(wf_bytes *entry, wf_slice key, const char *compiler) {
    wf_reader in = {.rest = wf_slice_of(entry)};
    wf_get_number(&in, MAGIC, MAGIC);
    uint64_t checksum = (uint64_t)wf_get_number(&in, INT64_MIN, INT64_MAX);
    if (checksum != wf_checksum(in.rest) || !wf_same_slice(wf_get_block(&in), key))
        return false;
    const char *maker = wf_get_text(&in);
    wf_slice contents = wf_get_block(&in);
    if (!wf_read_to_end(&in) || contents.size == 0 || (compiler[0] && strcmp(compiler, maker) != 0))
        return false;
    memmove(entry->data, contents.data, contents.size);
    entry->size = contents.size;
    return true;
}

bool wf_disk_read(const wf_disk *disk, wf_slice key, const char *compiler, wf_bytes *contents) {
    *contents = (wf_bytes){0};
    int directory = disk->mode == WF_DISK_OFF ? -1 : open_directory(disk);
    if (directory < 0)
        return false;
    char name[NAME_CAPACITY];
    name_entry(key, name);
    int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* it may be a pipe */
    (void)close(directory);
    if (file < 0)
        return false;
    bool hit = read_whole(file, contents) && unwrap(contents, key, compiler);
    if (hit && disk->mode == WF_DISK_READ_WRITE)
        (void)futimens(file, NULL);
    (void)close(file);
    if (!hit) {
        free(contents->data);
        *contents = (wf_bytes){0};
    }
    return hit;
}

static wf_bytes wrap(wf_slice key, const char *compiler, wf_slice contents) {
    wf_bytes entry = {0};
    wf_put_number(&entry, MAGIC);
    wf_put_number(&entry, 0);
    wf_put_block(&entry, key);
    wf_put_text(&entry, compiler);
    wf_put_block(&entry, contents);
    if (!entry.failed) {
        uint64_t sum =
            wf_checksum((wf_slice){entry.data + HEADER_BYTES, entry.size - HEADER_BYTES});
        memcpy(entry.data + sizeof MAGIC, &sum, sizeof sum);
    }
    return entry;
}

/* This and the next return 0 or an errno. */
static int write_whole(int file, wf_slice whole) {
    /* Writing past the limit would raise a signal. */
    struct rlimit limit;
    if (whole.size > MOST_ENTRY_BYTES ||
        (getrlimit(RLIMIT_FSIZE, &limit) == 0 && whole.size > limit.rlim_cur))
        return EFBIG;
    for (size_t done = 0; done < whole.size;) {
        ssize_t put = write(file, whole.data + done, whole.size - done);
        if (put < 0 && errno != EINTR)
            return errno;
        done += put > 0 ? (size_t)put : 0;
    }
    return 0;
}

/* Readers see a whole file or none. After a crash, the checksum stands in for an fsync. */
static int publish(int directory, const char *name, wf_slice entry) {
    static atomic_uint drafts;
    struct timespec now; /* for processes on other nodes */
    (void)clock_gettime(CLOCK_REALTIME, &now);
    char draft[NAME_CAPACITY];
    (void)snprintf(draft, sizeof draft, "%.24s.%x.%x.%lx", name, (unsigned)getpid(),
                   atomic_fetch_add(&drafts, 1), (unsigned long)now.tv_nsec);
    int file = openat(directory, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (file < 0)
        return errno;
    int error = write_whole(file, entry);
    if (close(file) != 0 && !error)
        error = errno;
    if (!error && renameat(directory, draft, directory, name) != 0)
        error = errno;
    if (error)
        (void)unlinkat(directory, draft, 0);
    return error;
}

wefft_status wf_disk_write(wf_disk *disk, wf_slice key, const char *compiler, wf_slice contents) {
    if (!wf_disk_is_written(disk))
        return WEFFT_OK;
    bool must_succeed = disk->mode == WF_DISK_PRECOMPILE;
    wf_bytes entry = wrap(key, compiler, contents);
    if (entry.failed) {
        free(entry.data);
        return must_succeed ? WF_OUT_OF_HOST_MEMORY() : WEFFT_OK;
    }
    char name[NAME_CAPACITY];
    name_entry(key, name);
    make_directory(disk);
    int directory = open_directory(disk);
    int error = directory < 0 ? errno : publish(directory, name, wf_slice_of(&entry));
    if (directory >= 0) {
        respect_cap(disk, directory, (int64_t)entry.size);
        (void)close(directory);
    }
    free(entry.data);
    return must_succeed && error ? refuse_directory(disk->path, error) : WEFFT_OK;
}
