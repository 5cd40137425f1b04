/* embed.h: a file of the source tree, compiled into the program as a string.
 *
 *     DIO_EMBED(tasks_source, "script/builtin/tasks.lua");
 *
 * The path starts at engine/, and the name must be unique in the program. NAME_end is its closing zero, for a
 * file that is not text. */
#pragma once

#ifdef _WIN32 /* whose assembler keeps no stack of sections */
#define DIO_READ_ONLY(lines) ".section .rdata,\"dr\"\n" lines "\n.text"
#else
#define DIO_READ_ONLY(lines) ".pushsection .rodata\n" lines "\n.popsection"
#endif

#define DIO_EMBED(name, path)                                                         \
    __asm__(DIO_READ_ONLY(#name ":\n.incbin \"" path "\"\n" #name "_end:\n.byte 0")); \
    extern __attribute__((visibility("hidden"))) const char name[], name##_end[]
