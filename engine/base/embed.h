/* embed.h: a text file of the source tree, compiled into the program as a string.
 *
 *     DIO_EMBED(tasks_source, "script/builtin/tasks.lua");
 *
 * The path starts at engine/, and the name must be unique in the program. */
#pragma once

#define DIO_EMBED(name, path)                                                                \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char name[] __attribute__((visibility("hidden")))
