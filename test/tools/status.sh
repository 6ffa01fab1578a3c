# status.sh STATUS COMMAND... runs the command, and fails unless it exits with exactly that status.
expected=$1
shift
"$@"
actual=$?
[ "$actual" = "$expected" ] || { echo "exit status $actual, not $expected: $*" >&2; exit 1; }
