/* embed.h: a file of the source tree, compiled into the program as a string.
 *
 *     DIO_EMBED(tasks_source, "script/builtin/tasks.lua");
 *
 * The path starts at engine/, and the name must be unique in the program. NAME_end is its closing zero, for a
 * file that is not text. */
#pragma once

#define DIO_EMBED(name, path)                                                                                \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n.byte 0\n.popsection"); \
    extern __attribute__((visibility("hidden"))) const char name[], name##_end[]
