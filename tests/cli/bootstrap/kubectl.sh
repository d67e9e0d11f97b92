#!/bin/sh
# Stands in for kubectl and helm. It notes each call in $CLUSTER/calls, and each change with its
# input in $CLUSTER/changes. A call is answered from the file in $CLUSTER that is named after it.
call="${0##*/} $*"
input=$(cat)
printf '%s\n' "$call" >> "$CLUSTER/calls"

if [ -f "$CLUSTER/refuse" ] && printf '%s %s' "$call" "$input" | grep -qF -f "$CLUSTER/refuse"; then
    # As some webhooks do, it repeats what it was sent.
    printf 'Error from server: refused %s\n' "$input" >&2
    exit 1
fi

context=lab
while :; do
    case $1 in
        --context=*) context=${1#*=} ;;
        --kubeconfig=*) ;;
        *) break ;;
    esac
    shift
done

# NAME.1, NAME.2 and so on answer once each, before NAME does.
answer() {
    for file in "$CLUSTER/$1".[0-9]; do
        [ -f "$file" ] && cat "$file" && rm "$file" && return
    done
    [ ! -f "$CLUSTER/$1" ] || cat "$CLUSTER/$1"
}

case "$1 $2" in
    "config get-contexts") printf 'lab\nproduction\n' ;;
    "config view")
        case $context in lab | production) ;; *) echo "error: cannot locate context" >&2; exit 1 ;; esac
        printf '{"contexts": [{"name": "%s"}], "clusters": [{"cluster": {"server": "https://%s.invalid"}}]}' \
            "$context" "$context" ;;
    "get secrets") case $3 in --*) answer repositories ;; *) answer "secret-$3" ;; esac ;;
    get*) answer "$2" ;;
    version*) answer version ;;
    kustomize* | template* | "patch --local") answer install ;;
    apply* | annotate* | patch*) printf '%s\t%s\n' "$call" "$(printf %s "$input" | tr '\n' ' ')" >> "$CLUSTER/changes" ;;
    "auth can-i" | "dependency update" | wait*) ;;
    *) echo "unexpected: $call" >&2; exit 1 ;;
esac
