/* posix_names.h: the functions that tests may call, though Windows' C library lacks them. */
#pragma once
#include "platform/disk.h"
#include "platform/libc.h"

#define memmem dio_memmem
#define strcasestr dio_strcasestr
#define strsep dio_strsep
#define rename(from, to) (dio_disk_rename(from, to) ? 0 : -1)
#define realpath(path, unused) dio_disk_real_path(path)
#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
