#!/usr/bin/env bash
# Prints the manual page, from the help of the program that is named.
set -euo pipefail
billow=$1

# Lines of a term, two spaces and its meaning.
as_list() { sed -nE 's/-/\\-/g; s/^ +(([^ ]| [^ ])+) +(.*)/.TP\n.B \1\n\3/p'; }
part() { "$billow" "${@:2}" --help | sed -n "/^$1:/,/^\$/p"; }

cat <<END
.TH BILLOW 1 "" "$("$billow" --version)"
.SH NAME
billow \- simulate and render 3D smoke and fire
.SH SYNOPSIS
.B billow
COMMAND [OPTIONS]
END
for command in $(part Commands | awk '/^ /{print $1}'); do
    "$billow" "$command" --help | sed -nE '1s/^Usage: (.*)/.SH "\1"/p; 3s/^ +(.*)/\1./p'
    part Options "$command" | as_list
done
echo '.SH EXIT STATUS'
part 'Exit codes' | as_list
echo '.SH SEE ALSO'
echo 'The manual, in share/doc/billow under the same prefix.'
