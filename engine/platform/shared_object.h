/* shared_object.h: a shared library as a file, to be carried to a machine that lacks it.
 *
 * A program that is built with DIO_LINKED_LIBRARIES has none of this. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { DIO_MAX_NEEDED_OBJECTS = 64 };

/* The strings last as long as the program. */
typedef struct dio_shared_object {
    const char *path;
    const char *needs[DIO_MAX_NEEDED_OBJECTS + 1]; /* ends in NULL, and leaves out the C and C++ runtimes */
} dio_shared_object;

/* Loads the library, to learn what it is made of. False if it is not installed. */
bool dio_shared_object_examine(const char *name, dio_shared_object *object);

/* A handle, or NULL. It is the system's library if there is one, which suits the system's drivers and sound
 * server. Otherwise it is whatever the fall-back gives. */
void *dio_shared_object_open(const char *name);
void dio_shared_object_set_fallback(void *(*open)(const char *name));
/* What it needs must have been opened first. */
void *dio_shared_object_open_bytes(const void *data, size_t size);
