/* editor.h: opens a line of a file in the user's editor. */
#pragma once
#include "base/report.h"

/* The editor is the first that is set of $DIORAMA_EDITOR, $VISUAL and $EDITOR, or else a well-known one that
 * is installed. No shell is involved, and this does not wait. */
bool dio_editor_open(const char *path, int line, dio_report *report);
