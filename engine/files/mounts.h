/* mounts.h: the inside of a dio_files: a stack of volumes. Private to files/. */
#pragma once
#include "files/volume.h"

/* Higher lies over lower, and among equals the later over the earlier. So a patch given on the
 * command line also overrides what a scene mounts for itself. */
typedef enum { DIO_UNSEARCHED, DIO_ROOT, DIO_SCENE_MOUNT, DIO_USER_MOUNT } dio_rank;

typedef struct dio_mount {
    dio_volume *volume;
    char *folder; /* the part of the volume that is mounted */
    char *name;   /* of that part, for messages */
    dio_rank rank;
    dio_names known; /* paths in the volume, to places in dio_files.known */
} dio_mount;

typedef struct dio_known_file {
    dio_file file;
    dio_mount *mount;
    const char *volume_path;
    bool was_read;
    uint64_t stamp;    /* when last read or refreshed */
    uint64_t checksum; /* of its path and of the bytes last read */
} dio_known_file;

struct dio_files {
    DIO_ARRAY(dio_volume *) volumes; /* each after the one that holds it */
    dio_mount_stack mounts;          /* topmost first */
    dio_mount_stack every_mount;     /* in use or not, oldest first */
    DIO_ARRAY(dio_known_file *) known;
    dio_names scene_mounts; /* to places in every_mount */
    uint64_t checksum;
    bool (*is_model)(const char *name); /* may be NULL */

    dio_find_observer *observer;
    void *observer_context;
};

/* Takes over a new volume and mounts all of it. */
dio_mount *dio_mount_volume(dio_files *files, dio_volume *volume, const char *name, dio_rank rank);
/* Mounts one folder of a volume that the files already hold. */
dio_mount *dio_mount_add(dio_files *files, dio_volume *volume, const char *folder, const char *name,
                         dio_rank rank);
/* Puts a mount on the stack, unless it is there. */
dio_mount *dio_mount_raise(dio_files *files, dio_mount *mount);
/* The part of a path in the volume that lies below the mount's folder. */
const char *dio_mount_inner_path(const dio_mount *mount, const char *volume_path);
/* Has dio_files_changed look at this file from now on. */
void dio_files_watch(dio_files *files, const dio_file *file);
/* The file at this path in the mount's volume. */
const dio_file *dio_mount_file(dio_files *files, dio_mount *mount, const char *volume_path);

/* ---- finding.c ---- */

/* The topmost mount that has the tidy path, and in `volume_path`, to free, what it has. */
dio_mount *dio_mount_search(dio_files *files, const char *path, bool is_folder, char **volume_path);
/* The tidy paths at which a name is looked for, in order. */
dio_paths dio_search_paths(const dio_file *user, const char *name);

/* ---- inner_mounts.c ---- */

/* Mounts an archive or folder from the mounts. False with no error if there is no such thing. */
bool dio_mount_found(dio_files *files, const dio_file *user, const char *name, dio_rank rank,
                     dio_report *report);
