# Completion for diorama. Commands and options come from its --help, so they are always current.
# shellcheck shell=bash
_diorama() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} commands choices command=view
    commands=$("$1" --help | sed -n 's/^  diorama \[\?\([a-z]\+\).*/\1/p')
    if grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then command=${COMP_WORDS[1]}; fi
    if [[ $word == -* ]]; then
        choices=$("$1" "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        choices=$("$1" "$command" --help | sed -n "s/^  $previous \([^ ]*|[^ ]*\).*/\1/p" | tr '|' ' ')
    elif ((COMP_CWORD == 1)); then
        choices=$commands
        mapfile -t COMPREPLY < <(compgen -f -- "$word")
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -o filenames -F _diorama diorama
