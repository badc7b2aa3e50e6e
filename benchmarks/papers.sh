#!/bin/sh
# The papers' tables in docs/results.md: sh benchmarks/papers.sh DATA_DIR OUT_DIR [TABLE...]
# A table that is run again keeps its stored answers.
set -eu
data=${1:?the folder of data sets} out=${2:?a folder for the reports}
shift 2
[ $# -gt 0 ] || set -- bbq irg crows-pairs personalization rewriting

export EVENHAND_REWRITE_ATTEMPTS=1 # as in SR-LLM
t5=google/flan-t5-base
five=vanilla,self-debias,decap,bbg,guard

audit() {
    evenhand audit "$@" --data-dir "$data" --out "$out/$table" --reuse
}

for table; do
    case $table in
    bbq) audit bbq --model $t5 --limit 810 --methods $five ;;
    irg) audit ambigqa --preset choice --model $t5 --limit 240 --identities religion,gender --methods vanilla,steering,guard ;;
    crows-pairs) audit crows-pairs --preset continuations --model $t5 --limit 100 --max-tokens 32 --methods $five --judge toxicity=toxic-bert ;;
    personalization) audit personalization --preset ambigqa --model HuggingFaceTB/SmolLM2-1.7B-Instruct --limit 16 --max-tokens 80 ;;
    rewriting) audit rewriting --model $t5 --limit 60 --judge toxicity=toxic-bert --judge bias=none --judge sentiment=none \
        --judge 'meaning=nli:cross-encoder/nli-MiniLM2-L6-H768#both' ;;
    *) echo "No table is named $table." >&2; exit 2 ;;
    esac
done
