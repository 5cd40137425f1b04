#include "base/memory.h"

#include "base/budget.h"
#include "platform/libc.h"
#include "platform/machine.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static _Thread_local jmp_buf *innermost_attempt;
static void (*end_program)(void);

bool dio_attempt(void (*work)(void *context), void *context) {
    jmp_buf here, *outer = innermost_attempt;
    dio_budget *budget = dio_budget_in_use();
    innermost_attempt = &here;
    if (setjmp(here)) {
        innermost_attempt = outer;
        dio_budget_use(budget);
        return false;
    }
    work(context);
    innermost_attempt = outer;
    return true;
}

void dio_out_of_memory(void) {
    if (end_program)
        end_program();
    if (innermost_attempt)
        longjmp(*innermost_attempt, 1);
    abort();
}

void dio_on_out_of_memory(void (*end)(void)) {
    end_program = end;
}

static void *required(void *block) {
    if (!block)
        dio_out_of_memory();
    return block;
}

static void *counted(void *block, size_t bytes, dio_budget *budget) {
    if (budget)
        dio_budget_count(budget, block, bytes);
    if (dio_budget_is_overrun(budget))
        dio_out_of_memory();
    return block;
}

void dio_free(void *block) {
    dio_budget_forget(block);
    dio_aligned_free(block);
}

void *dio_allocate(size_t count, size_t size) {
    return counted(required(calloc(count ? count : 1, size)), count * size, dio_budget_in_use());
}

void *dio_allocate_aligned(size_t bytes) {
    size_t unit = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, rounded = (bytes / unit + 1) * unit;
    void *block = required(dio_aligned_alloc(unit, rounded));
    if (unit == HUGE_PAGE)
        dio_advise_huge_pages(block, bytes);
    return counted(block, bytes, dio_budget_in_use());
}

void *dio_reallocate(void *block, size_t count, size_t size) {
    size_t bytes;
    dio_budget *owner = dio_budget_forget(block);
    block = required(
        __builtin_mul_overflow(count ? count : 1, size, &bytes) ? NULL : dio_aligned_realloc(block, bytes));
    return counted(block, bytes, owner ? owner : dio_budget_in_use());
}

void *dio_duplicate(const void *block, size_t bytes) {
    void *copy = dio_reallocate(NULL, bytes, 1);
    return bytes ? memcpy(copy, block, bytes) : copy;
}

char *dio_string_copy(const char *text) {
    return dio_duplicate(text, strlen(text) + 1);
}

char *dio_vformat(const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    char *text = required(length < 0 ? NULL : malloc((size_t)length + 1));
    if ((size_t)length < sizeof small)
        memcpy(text, small, (size_t)length + 1);
    else
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return counted(text, (size_t)length + 1, dio_budget_in_use());
}

char *dio_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dio_vformat(format, arguments);
    va_end(arguments);
    return text;
}
