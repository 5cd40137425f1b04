# Turns the output of `diorama --help` into the man page, so that the two cannot differ.
function text(line) {
    gsub(/\\/, "\\\\e", line)
    gsub(/-/, "\\-", line)
    return "\\&" line
}
BEGIN {
    print ".TH DIORAMA 1 \"\" \"Diorama " ENVIRON["version"] "\""
    print ".SH NAME\ndiorama \\- show, render and ship 3D scenes, with no GPU"
}
/^Usage:$/ { print ".SH SYNOPSIS"; next }
/^[A-Z].*:$/ { print ".SH " toupper(substr($0, 1, length($0) - 1)); next }
/^Exit status: / { print ".SH EXIT STATUS\n" text(substr($0, 14)); next }
/^  [^ ]/ {
    $0 = substr($0, 3)
    match($0, /  +|$/)
    print ".TP\n\\fB" text(substr($0, 1, RSTART - 1)) "\\fR\n" text(substr($0, RSTART + RLENGTH))
    next
}
/^ / { sub(/^ +/, ""); print text($0); next }
/./ { print ".PP\n" text($0) }
END {
    print ".SH FILES"
    print ".TP\n" text(ENVIRON["prefix"] "/share/diorama") "\nThe showcase and the tutorials."
    print ".TP\n" text(ENVIRON["prefix"] "/share/doc/diorama") "\nThe manual: scene files, Lua, formats and keys."
}
