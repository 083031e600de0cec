# shellcheck shell=bash
# Completes billow's commands and options from its own help. Anything else is left to be a file.
_billow() {
    local billow=$1 word=$2 before=$3 head='' words=''
    if ((COMP_CWORD == 1)); then
        words=$("$billow" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$billow" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -- ' --[a-z-]*')
    elif [[ $before == --format ]]; then
        words='png exr mp4 flipbook vdb npy none'
    elif [[ $before == --devices ]]; then
        words='auto cuda vulkan gl cpu'
    elif [[ $before == new ]]; then
        words=$("$billow" new | cut -d ' ' -f 1)
    fi
    [[ $word == *,* ]] && head=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${word##*,}")
}
complete -o default -F _billow billow
