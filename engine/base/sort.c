#include "base/sort.h"

#include "base/memory.h"

#include <string.h>

typedef struct sorting {
    size_t size;
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *context);
    void *context;
    char *spare; /* room for half of the items */
} sorting;

static bool is_after(const sorting *s, const char *a, const char *b) {
    return (s->compare ? s->compare(a, b) : s->compare_with(a, b, s->context)) > 0;
}

/* The common sizes are copied without a call. */
static void copy_item(char *to, const char *from, size_t size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
}

static void merge_sort(const sorting *s, char *items, size_t count) {
    if (count < 2)
        return;
    size_t size = s->size, half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(s, items, half);
    merge_sort(s, right, count - half);
    if (!is_after(s, right - size, right))
        return;
    char *left = memcpy(s->spare, items, half * size), *to = items;
    for (; to < right && right < end; to += size) {
        bool takes_right = is_after(s, left, right);
        copy_item(to, takes_right ? right : left, size);
        right += takes_right ? size : 0;
        left += takes_right ? 0 : size;
    }
    memcpy(to, left, (size_t)(right - to));
}

static void sort(sorting s, void *items, size_t count) {
    _Alignas(max_align_t) char small[1024];
    s.spare = count / 2 * s.size <= sizeof small ? small : dio_reallocate(NULL, count / 2, s.size);
    merge_sort(&s, items, count);
    if (s.spare != small)
        free(s.spare);
}

void dio_stable_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    sort((sorting){size, .compare = compare}, items, count);
}

void dio_stable_sort_with(void *items, size_t count, size_t size,
                          int (*compare)(const void *, const void *, void *context), void *context) {
    sort((sorting){size, .compare_with = compare, .context = context}, items, count);
}
