#!/bin/sh
# Makes project.tar.xz. Run it in an empty folder, where `classdict` is the release of format 1
# (commit ba9fd2c), with the folder of the package's sample as its argument.
set -e
mkdir project && cd project
small="--embedding_size=8 --filters=4 --epochs=3 --frames_per_class=20 --tuning_rounds=1"
printf 'class,ja,en\nplace,駅,station\nplace,ボストン,Boston\nperson,トム,Tom\nfood,ピザ,pizza\n' > classes.csv

# The sample, with a names file added and then edited by a person.
classdict run --work_dir=sample --classes=classes.csv --examples_per_name=1 $small
printf 'ja,en,class,memo\nケニア,Kenya,,new route\nぬるぽ,Nurupo,food,\n清水,Shimizu,,\n' > names.csv
classdict build_dictionary --work_dir=sample --names=names.csv
awk -F '\t' -v OFS='\t' '
    $1 == "星のや" { $2 = "HOSHINOYA Kyoto" }
    $1 == "ケニア" { $3 = $4 == "food" ? "person" : "food" }
    $1 == "美ら海水族館" { $11 = "no" }
    $1 == "ホテルグランヴィア" { $9 = "plural" }
    1' sample/dictionary.tsv > edited && mv edited sample/dictionary.tsv
classdict build_dictionary --work_dir=sample --output=review.csv
classdict build_dictionary --work_dir=sample --format=tbx --output=names.tbx
classdict word_train --work_dir=sample

# A user's own files, in Shift_JIS, and a command as the engine.
head -n 400 "$1/corpus.tsv" | iconv -t cp932 > corpus.tsv
iconv -t cp932 "$1/known_names.tsv" > known.tsv
printf 'ja,en\n山田,Yamada\n桜旅館,Sakura Inn\n' | iconv -t cp932 > own_names.csv
classdict run --work_dir=own --corpus=corpus.tsv --known_names=known.tsv --names=own_names.csv \
    --classes= --encoding=cp932 --examples_per_name=1 --max_examples=20 --model=paper $small \
    --translate_command="sed -e s/トム/Tom/g -e s/ホテル/hotel/g -e s/田中/Tanaka/g"

# What that release answers.
printf '星のやに泊まっています。\nケニアから来ました。\n美ら海水族館はどこですか。\n' > lines.ja
classdict translate --work_dir=sample < lines.ja > lines.en
sed -i "s#$PWD#/home/user/project#g; s#$1#/home/user/lib/classdict_tf/sample#g" */classdict.json
cd .. && tar --owner=0 --group=0 --numeric-owner -cJf project.tar.xz project
