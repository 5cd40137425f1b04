/* snapshot.h: the scene at one moment, which is what gets solved.
 *
 * It shares nothing with the scene, so another thread may build and solve it. Snapshots are counted: taking
 * one gives the first reference. Only the main thread takes, retains and releases them. */
#pragma once
#include "light/bounce/solution.h"

/* No object may reach farther from the origin, or the squares of areas would overflow. */
#define DIO_FARTHEST_BOUNCE 1e9f

typedef struct dio_snapshot {
    dio_shape_library *library;
    dio_light_objects objects; /* the instances that were still, in the order of drawing */
    dio_illumination lighting;
    vec3s eye;
    float area, detailed_area;              /* of the objects' boxes: all, and all but plain sheets */
    uint64_t hash;                          /* of the objects and the lighting */
    DIO_ARRAY(uint32_t) object_of_instance; /* or DIO_NO_ITEM */
    DIO_ARRAY(dio_box) boxes;               /* of every instance, hidden ones too */
    bool has_lamps, is_built;
    int references;
} dio_snapshot;

dio_snapshot *dio_snapshot_take(const dio_frame *frame);
/* Both accept NULL. */
dio_snapshot *dio_snapshot_retain(dio_snapshot *snapshot);
void dio_snapshot_release(dio_snapshot *snapshot);

/* Whether so much has been added, or has come to rest somewhere new, that another should be taken. It reads
 * only each instance's box, pose and stillness. */
bool dio_snapshot_is_outgrown(const dio_snapshot *snapshot, const dio_instance *instances, size_t count);

/* Makes it ready for rays, unless it is. Returns a hash that also covers which objects are hollow. */
uint64_t dio_snapshot_build(dio_snapshot *snapshot);
/* The state in which nothing has changed. */
dio_light_state dio_snapshot_state(const dio_snapshot *snapshot, dio_simd simd);

bool dio_counts_as_lamp(const dio_snapshot *snapshot, const dio_light_object *object);
/* Sorts the numbers of instances into the order of drawing, which unlike them is the same in every run. */
void dio_sort_instances(const dio_frame *frame, uint32_t *numbers, size_t count);
