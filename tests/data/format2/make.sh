#!/bin/sh
# Makes project.tar.xz. Run it in an empty folder, where `python` has the release of format 2
# (commit 292584c), with the folder of the package's sample as its argument.
set -e
# To keep the archive small, the classifier gets only a few of UniDic's nouns and of the seeds.
cat > thinned.py <<'END'
import runpy
from classdict_tf.classifier import seeds, unidic

all_seeds, all_nouns = seeds.seeds_for, unidic.noun_codes()
for tag, _ in seeds._DRAWN.values():
    unidic.nouns_likeliest(tag)
unidic.noun_codes = lambda: dict(list(all_nouns.items())[::200])
seeds.seeds_for = lambda *given: seeds.Seeds(*(part[::30] for part in all_seeds(*given)))
runpy.run_module("classdict_tf", run_name="__main__")
END
classdict() { python -m classdict_tf "$@"; }
mkdir project && cd project
small="--embedding_size=8 --filters=4 --epochs=3 --frames_per_class=20 --tuning_rounds=1"
printf 'class,ja,en\nplace,駅,station\nplace,ボストン,Boston\nperson,トム,Tom\nfood,ピザ,pizza\n' > classes.csv

# The sample, with a names file added and then edited by a person. The text has a card's number.
python ../thinned.py run --work_dir=sample --classes=classes.csv --examples_per_name=1 $small
printf 'ja,en,class,memo\nケニア,Kenya,,new route\nぬるぽ,Nurupo,food,\n清水,Shimizu,,\n' > names.csv
printf '清水さんのカード番号は4111-1111-1111-1111です。\n' > text.txt
classdict build_dictionary --work_dir=sample --names=names.csv --text=text.txt
awk -F '\t' -v OFS='\t' '
    $1 == "星のや" { $2 = "HOSHINOYA Kyoto" }
    $1 == "ケニア" { $3 = $4 == "food" ? "person" : "food" }
    $1 == "美ら海水族館" { $11 = "no" }
    $1 == "ホテルグランヴィア" { $9 = "plural" }
    1' sample/dictionary.tsv > edited && mv edited sample/dictionary.tsv
classdict build_dictionary --work_dir=sample --output=review.csv
classdict build_dictionary --work_dir=sample --output=review.xlsx
classdict build_dictionary --work_dir=sample --format=tbx --output=names.tbx
classdict word_train --work_dir=sample

# What that release answers.
printf '星のやに泊まっています。\nケニアから来ました。\n美ら海水族館はどこですか。\n' > lines.ja
classdict translate --work_dir=sample < lines.ja > lines.en
ledger=sample/dictionary.tsv.history/ledger.json
gunzip $ledger.gz
sed -i "s#$PWD#/home/user/project#g; s#$1#/home/user/lib/classdict_tf/sample#g" sample/classdict.json $ledger
gzip -n $ledger
find sample/logs -name 'events.*' -delete  # Their names hold the machine's.
cd .. && XZ_OPT=-9e tar --owner=0 --group=0 --numeric-owner -cJf project.tar.xz project
