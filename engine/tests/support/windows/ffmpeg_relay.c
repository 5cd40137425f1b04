/* An ffmpeg.exe for Wine, which passes its words and its input to Linux's ffmpeg. dev builds it by itself. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { MOST_WORDS = 128, LONGEST_WORD = 4096 };

static char *linux_word(const wchar_t *wide) {
    char *word = calloc(LONGEST_WORD, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, word, LONGEST_WORD, NULL, NULL);
    char *drive = strstr(word, "Z:");
    if (drive)
        memmove(drive, drive + 2, strlen(drive + 2) + 1);
    for (char *slash = word; drive && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return word;
}

static void copy(FILE *from, FILE *to) {
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, from));)
        fwrite(block, 1, size, to);
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **given) {
    char input[64], messages[64];
    snprintf(input, sizeof input, "/tmp/diorama-relay-%lu-%lu.in", GetCurrentProcessId(), GetTickCount());
    snprintf(messages, sizeof messages, "%s.err", input);
    const char *script = "cd \"$1\" && exec <\"$2\" 2>\"$3\" && shift 3 && exec ffmpeg \"$@\"";
    const char *words[MOST_WORDS] = {"/bin/sh", "-c",    script, "sh", linux_word(_wgetcwd(NULL, 0)),
                                     input,     messages};
    for (int i = 1; i < count && i < MOST_WORDS - 7; i++)
        words[6 + i] = linux_word(given[i]);
    _setmode(_fileno(stdin), O_BINARY);
    copy(stdin, fopen(input, "wb"));
    LONG(WINAPI * spawn)
    (const char *const *, int waits) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    int status = spawn(words, 1);
    copy(fopen(messages, "rb"), stderr);
    remove(input);
    remove(messages);
    return status;
}
