#include "platform/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

void dio_disk_tidy_path(char *path) { // NOLINT(readability-non-const-parameter)
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

dio_disk_status dio_disk_examine(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (dio_disk_status){0};
    return (dio_disk_status){
        .kind = S_ISREG(status.st_mode)   ? DIO_DISK_FILE
                : S_ISDIR(status.st_mode) ? DIO_DISK_FOLDER
                                          : DIO_DISK_STREAM,
        .size = (uint64_t)status.st_size,
        .device = status.st_dev,
        .number = status.st_ino,
        .modified_ns = nanoseconds(status.st_mtim),
        .changed_ns = nanoseconds(status.st_ctim),
    };
}

bool dio_disk_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool dio_disk_is_exact(const char *path, size_t known) {
    return true;
}

static bool leads_to(const char *path, const struct stat *file) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

bool dio_disk_is_same(const char *path, const char *other) {
    struct stat status;
    return stat(other, &status) == 0 && leads_to(path, &status);
}

bool dio_disk_is_standard_output(const char *path) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && leads_to(path, &status);
}

char *dio_disk_real_path(const char *path) {
    return realpath(path, NULL);
}

static bool is_at_or_above(const char *folder, const char *path) {
    char *real = path ? realpath(path, NULL) : NULL;
    bool found = false;
    for (char *slash = real; slash && !found;) {
        found = dio_disk_is_same(folder, real);
        if ((slash = strrchr(real, '/')))
            *slash = 0;
    }
    free(real);
    return found;
}

/* Other people's homes are known by where systems put them: the list of users may be a server's. */
static bool is_in_usual_place_for_homes(const char *real_path) {
    static const char *const places[] = {
        "/",        "/root",     "/home",       "/home/*",      "/Users",
        "/Users/*", "/var/home", "/var/home/*", "/mnt/?/Users", "/mnt/?/Users/*"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (fnmatch(places[i], real_path, FNM_PATHNAME) == 0)
            return true;
    return false;
}

bool dio_disk_is_home_or_above(const char *real_path) {
    struct passwd entry, *user = NULL;
    char strings[4096];
    getpwuid_r(getuid(), &entry, strings, sizeof strings, &user);
    return is_in_usual_place_for_homes(real_path) || is_at_or_above(real_path, getenv("HOME")) ||
           (user && is_at_or_above(real_path, user->pw_dir));
}

void dio_disk_list(const char *folder, void (*visit)(void *context, const char *name), void *context) {
    DIR *directory = opendir(folder);
    if (!directory)
        return;
    for (const struct dirent *item; (item = readdir(directory));)
        if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0)
            visit(context, item->d_name);
    closedir(directory);
}

bool dio_disk_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool dio_disk_remove(const char *path) {
    return unlink(path) == 0 || rmdir(path) == 0;
}

bool dio_disk_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void dio_disk_set_mark(const char *path, const char *name, uint64_t mark) {
    setxattr(path, name, &mark, sizeof mark, 0);
}

uint64_t dio_disk_mark(const char *path, const char *name) {
    uint64_t mark;
    return getxattr(path, name, &mark, sizeof mark) == sizeof mark ? mark : 0;
}

int dio_disk_open(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

uint64_t dio_disk_length(int file) {
    struct stat status;
    return fstat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

int64_t dio_disk_read_at(int file, void *to, size_t size, uint64_t offset) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(file, (char *)to + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return -1;
    }
    return (int64_t)done;
}

void dio_disk_rewind(int file) {
    lseek(file, 0, SEEK_SET);
}

int dio_disk_open_bytes(const void *data, size_t size) {
    dio_disk_writer writer = {memfd_create("diorama", MFD_CLOEXEC), 0};
    if (writer.file >= 0)
        dio_disk_write(&writer, data, size);
    if (!writer.failure)
        return writer.file;
    close(writer.file);
    errno = writer.failure;
    return -1;
}

int dio_disk_open_stream(const char *path) {
    return path ? open(path, O_WRONLY | O_CLOEXEC) : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

int dio_disk_create(const char *path, const char *replaced) {
    struct stat old;
    if (replaced && (access(replaced, W_OK) != 0 || stat(replaced, &old) != 0))
        return -1;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (replaced && file >= 0)
        fchmod(file, old.st_mode & 0777);
    return file;
}

void dio_disk_make_executable(int file) {
    struct stat status;
    if (fstat(file, &status) == 0)
        fchmod(file, status.st_mode | (status.st_mode & 0444) >> 2);
}

bool dio_disk_close(int file) {
    return close(file) == 0;
}

void dio_disk_write(dio_disk_writer *writer, const void *data, size_t size) {
    for (size_t done = 0; done < size && !writer->failure;) {
        ssize_t count = write(writer->file, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            writer->failure = errno;
    }
}

static ssize_t write_from_stream(void *cookie, const char *data, size_t size) {
    dio_disk_writer *writer = cookie;
    dio_disk_write(writer, data, size);
    return writer->failure ? 0 : (ssize_t)size;
}

FILE *dio_disk_writer_stream(dio_disk_writer *writer) {
    return fopencookie(writer, "w", (cookie_io_functions_t){.write = write_from_stream});
}

void dio_disk_writer_close_stream(dio_disk_writer *writer, FILE *stream) {
    fclose(stream);
}

void dio_disk_widen_pipe(FILE *stream) {
    fcntl(fileno(stream), F_SETPIPE_SZ, 1 << 20);
}
